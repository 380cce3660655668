import { DesktopError } from "../../protocol/errors.ts";
import { selfCommand } from "../../system/platform.ts";
import { coloursFor, print, STDOUT } from "../../terminal/streams.ts";
import { shellWord } from "../../terminal/text.ts";

const SHOWN_LINES = 12;

/** Says what comes next, runs `desktop ARGS`, and shows and returns its output. Throws if it fails. */
export async function step(says: string, args: string[], stdin?: string): Promise<string> {
  const { bold, dim } = coloursFor(STDOUT);
  const typed = `${stdin === undefined ? "" : "… | "}desktop ${args.map(shellWord).join(" ")}`;
  print([...(says ? ["", dim(`# ${says}`)] : []), bold(`$ ${typed}`)]);
  const child = Bun.spawn(selfCommand(...args), {
    // A demo may have pointed it at an allow list of its own, and Bun would pass on the original.
    env: process.env,
    stdio: [stdin === undefined ? "ignore" : Buffer.from(stdin), "pipe", "inherit"],
  });
  const [output, code] = await Promise.all([child.stdout.text(), child.exited]);
  const lines = output.trimEnd().split("\n");
  print(lines.slice(0, SHOWN_LINES));
  if (lines.length > SHOWN_LINES) print(dim(`… and ${lines.length - SHOWN_LINES} more lines`));
  if (code !== 0) throw new DesktopError("DESKTOP_ERROR", `The demo stopped: that command exited ${code}.`);
  return output;
}

const TIMEOUT_MS = 10_000;

/** Calls `look` until it returns something, and fails with the message `otherwise` if it never does. */
export async function eventually<T>(
  otherwise: string,
  look: () => Promise<T | false | undefined>,
): Promise<T> {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await Bun.sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new DesktopError("DESKTOP_ERROR", otherwise, "Run: desktop doctor");
}
