import { defineCommand } from "../framework/command.ts";
import { DesktopError } from "../protocol/errors.ts";
import type { Result } from "../protocol/results.ts";
import {
  coloursFor,
  columnsOf,
  isFancy,
  isTerminal,
  note,
  printJsonOr,
  STDERR,
  STDIN,
  write,
} from "../terminal/streams.ts";
import { clip, escapeControls } from "../terminal/text.ts";
import { quote, statesOf } from "../tree/spelling.ts";
import { ask } from "./shared/ask.ts";
import { APP_ARGUMENT } from "./shared/flags.ts";

type Pointed = Result<"pointed">;

const PAUSE_MS = 80;
const ERASE_BELOW = "\r\x1b[J";

export const inspect = defineCommand({
  meta: { description: "Show the selector of the control under the pointer" },
  details: [
    "At a terminal it shows the selector, value and actions as you move the pointer over the app. Enter prints the last selector on stdout, and Ctrl-C prints nothing. Elsewhere it prints at once the selector of what is under the pointer.",
  ],
  args: { app: APP_ARGUMENT },
  examples: {
    "Point at a control, and press Enter": "desktop inspect Mousepad",
  },
  async run({ args: { app, json } }) {
    const look = (): Promise<Pointed> =>
      ask({ op: "pointed", app, offscreen: true }, { activity: "Reading" });
    const chosen = isTerminal(STDIN) && isTerminal(STDERR) ? await choose(app, look) : await look();
    if (!chosen.selector) {
      const message = `The pointer is on no control of ${quote(app)} that a selector can name.`;
      throw new DesktopError("ELEMENT_NOT_FOUND", message, "Move it over the app's window.");
    }
    printJsonOr(json, chosen, escapeControls(chosen.selector));
  },
});

/** Shows what is under the pointer until Enter. The last control stays while the pointer is off the app. */
async function choose(app: string, look: () => Promise<Pointed>): Promise<Pointed> {
  let chosen = await look();
  let isDone = false;
  const done = (): void => {
    isDone = true;
  };
  note(`Point at a control of ${escapeControls(app)}. Enter prints its selector, and Ctrl-C ends.`);
  process.stdin.once("data", done).once("end", done);
  let shown = "";
  try {
    while (!isDone) {
      const lines = linesFor(chosen);
      // The cursor goes back to the first line, so that the next text covers this.
      const text = isFancy(STDERR)
        ? `${ERASE_BELOW}${lines.join("\n")}\n\x1b[${lines.length}A`
        : `${lines.join("\n")}\n`;
      if (text !== shown) write(STDERR, text);
      shown = text;
      const began = performance.now();
      const now = await look();
      if (now.selector && !isDone) chosen = now;
      // A large window is left half of its time.
      await Bun.sleep(Math.max(PAUSE_MS, performance.now() - began));
    }
  } finally {
    process.stdin.destroy();
    if (isFancy(STDERR)) write(STDERR, `${isDone ? "\x1b[A" : ""}${ERASE_BELOW}`);
  }
  return chosen;
}

function linesFor({ selector, element, window_title }: Pointed): string[] {
  const { dim, bold } = coloursFor(STDERR);
  const rows = {
    selector,
    role: element && [element.role, ...statesOf(element)].join(" "),
    value: element?.value === undefined ? undefined : quote(element.value),
    actions: element?.actions?.join(", "),
    window: window_title,
  };
  return Object.entries(rows).map(([name, text = ""]) => {
    const fitted = clip(escapeControls(text), columnsOf(STDERR) - 11);
    return `${dim(name.padEnd(10))}${name === "selector" ? bold(fitted) : fitted}`;
  });
}
