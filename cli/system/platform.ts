import { version } from "../../package.json" with { type: "json" };
import type { Platform } from "../protocol/vocabulary.ts";

export const VERSION: string = version;

/** The `.app` folder that holds this executable. `process.execPath` has its symlinks resolved. */
export function bundlePath(): string | undefined {
  return /^(.+\.app)\/Contents\//.exec(process.execPath)?.[1];
}

/** An executable in an app bundle takes the macOS paths anywhere, which lets Linux test them. */
export function platform(): Platform {
  return process.platform === "darwin" || bundlePath() ? "macos" : "linux";
}

export function isCompiled(): boolean {
  return Bun.main.startsWith("/$bunfs/");
}

/** The command line that runs this program again, compiled or from source. */
export function selfCommand(...args: string[]): string[] {
  return isCompiled() ? [process.execPath, ...args] : [process.execPath, Bun.main, ...args];
}
