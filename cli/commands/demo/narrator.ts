import { DesktopError } from "../../protocol/errors.ts";
import { selfCommand } from "../../system/platform.ts";
import { coloursFor } from "../../terminal/paint.ts";
import { print, STDOUT } from "../../terminal/streams.ts";

/** Says what comes next, runs `desktop ARGS`, and shows and returns its output. Throws if it fails. */
export type Step = (says: string, args: string[], stdin?: string) => Promise<string>;

const SHOWN_LINES = 12;

export const step: Step = async (says, args, stdin) => {
  const { bold, dim } = coloursFor(STDOUT);
  const typed = `${stdin === undefined ? "" : "… | "}desktop ${args.map(forShell).join(" ")}`;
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
};

function forShell(word: string): string {
  return /^[\w./:+,@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
