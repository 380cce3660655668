/// <reference lib="esnext.disposable" preserve="true" />
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { DesktopError, type ErrorCode } from "../protocol/errors.ts";
import type { Size } from "../protocol/results.ts";
import { Desktop, type WaitOptions } from "./locators.ts";
import { installedDesktop } from "./transports.ts";

export interface SandboxOptions extends WaitOptions {
  /** The apps that may be driven inside, by name or id. */
  allow?: string[];
  /** Of the screen, in pixels. */
  size?: Size;
  /** Stands in for `process.env`. */
  env?: Record<string, string | undefined>;
}

/** The command inside. It prints its environment, ends that with an empty entry, and lasts as long as its stdin. */
const HOLD = ["sh", "-c", "env -0 && printf '\\0' && exec cat"];

/** A private headless desktop, on Linux. It ends with `close`, or else with the program. */
export class Sandbox extends Desktop implements AsyncDisposable {
  constructor(
    /** For starting your own program on this desktop. `env.HOME` ends with the sandbox. */
    readonly env: Record<string, string>,
    /** Ends all that runs inside, and waits for that. */
    readonly close: () => Promise<void>,
    timeout?: number,
  ) {
    super({ env, timeout });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { allow = [], size, env, timeout } = options;
  const flags = [
    ...allow.map((app) => `--allow=${app}`),
    ...(size ? [`--size=${size.width}x${size.height}`] : []),
  ];
  const child = spawn(installedDesktop(env), ["sandbox", ...flags, "--", ...HOLD], { env });
  const ended = new Promise((resolve) => child.once("close", resolve));
  const complaint = text(child.stderr).catch(() => "");
  let printed = "";
  await new Promise<void>((resolve, reject) => {
    const fail = (code: ErrorCode, message: string): void => reject(new DesktopError(code, message));
    child.stdout.setEncoding("utf8").on("data", (more: string) => {
      printed += more;
      if (printed.endsWith("\0\0")) resolve();
    });
    child.on("error", (error) => fail("MISSING_PROGRAM", `Cannot run desktop: ${error.message}.`));
    ended.then(async () => fail("DESKTOP_ERROR", `The sandbox did not start.\n${(await complaint).trim()}`));
  });
  // A sandbox that is never closed must not keep the program alive.
  const handles = [child, child.stdin, child.stdout, child.stderr] as Partial<Socket | ChildProcess>[];
  for (const handle of handles) handle.unref?.();
  const close = async (): Promise<void> => {
    for (const handle of handles) handle.ref?.();
    child.stdin.on("error", () => {}).end();
    await ended;
  };
  const variables = printed.slice(0, -2).split("\0");
  const inside = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2)));
  return new Sandbox(inside, close, timeout);
}
