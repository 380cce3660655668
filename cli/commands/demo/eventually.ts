import { DesktopError } from "../../protocol/errors.ts";

const PATIENCE_MS = 10_000;

/** Looks until it finds something, for what an app does in its own time. */
export async function eventually<T>(
  otherwise: string,
  look: () => Promise<T | false | undefined>,
): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await Bun.sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new DesktopError("DESKTOP_ERROR", otherwise, "Run: desktop doctor");
}
