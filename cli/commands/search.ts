import { defineCommand, type Input, option, positional, toggle } from "../framework/command.ts";
import { integer, SELECTOR, text } from "../framework/values.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Result, Snapshot } from "../protocol/results.ts";
import { notify } from "../terminal/notice.ts";
import { isTerminal, print, STDOUT, write } from "../terminal/streams.ts";
import { aligned, tsv } from "../terminal/table.ts";
import { rawText } from "../terminal/text.ts";
import { quote } from "../tree/spelling.ts";
import { askForPart, printOutline, printResult } from "./shared/ask.ts";
import {
  APP,
  LABEL_FLAGS,
  OCR_FLAGS,
  ocrOf,
  TARGET_ARGUMENT,
  TARGET_FLAGS,
  TEXT_FLAG,
  TIMEOUT,
  TIMEOUT_FLAG,
  WINDOW_FLAG,
} from "./shared/flags.ts";
import { targetOf, whereOf } from "./shared/where.ts";

const SEARCH_ARGS = {
  selector: positional(SELECTOR, "What to look for", { replacedBy: ["label"] }),
  app: option(APP, "The app to look in", { required: true }),
  ...WINDOW_FLAG,
  ...LABEL_FLAGS,
  ...OCR_FLAGS,
};

function searchOf(args: Input<typeof SEARCH_ARGS & typeof TIMEOUT_FLAG>) {
  const { app, window, selector, label, role, within, timeout } = args;
  return { app, window, selector, label, role, within, timeout_ms: timeout, ...ocrOf(args) };
}

export const find = defineCommand({
  meta: { description: "List every element that a selector matches" },
  details: [
    "It also finds what is scrolled out of view. The output is a snapshot: with exactly one match, an action needs no TARGET. It exits 1 if nothing matches, and 3 if it could not search everywhere.",
  ],
  args: {
    ...SEARCH_ARGS,
    max: option(integer(1, LIMITS.treeNodes), "List at most N matches (default: all)"),
    timeout: option(TIMEOUT, "Wait this long for the app, its window and a slow search"),
    ...TEXT_FLAG,
  },
  pipes: true,
  examples: {
    "List the buttons of a calculator": "desktop find button --app Galculator",
    "Click the one match": `desktop find 'button "7"' --app Galculator | desktop click`,
  },
  async run({ args }) {
    const request = { op: "find", ...searchOf(args), max: args.max ?? LIMITS.treeNodes } as const;
    await printResult(await askForPart(request, `Searching ${args.app}`), args.json, printOutline);
  },
});

export const wait = defineCommand({
  meta: { description: "Wait until an element appears, goes or has a value" },
  details: [
    "It prints the matches as a snapshot. When time runs out it exits 1 and says what it last saw. `--gone` succeeds only if it could look everywhere, and otherwise exits 3.",
  ],
  args: {
    ...SEARCH_ARGS,
    gone: toggle("Wait until nothing matches", { excludes: ["value"] }),
    value: option(text("TEXT"), "Wait until the element has this value"),
    ...TIMEOUT_FLAG,
    text: toggle("Print the outline, as it does by default", { excludes: ["json"] }),
  },
  examples: {
    "Wait for a page to load": `desktop wait 'heading "Thank you"' --app Chromium --timeout 30s`,
    "Wait for a dialog to close": `desktop wait 'dialog "Save As"' --gone --app Mousepad`,
  },
  async run({ args }) {
    const { selector, label, gone, value, json } = args;
    const request = { op: "wait", ...searchOf(args), gone, value } as const;
    const activity = `Waiting for ${selector ?? label}${gone ? " to go" : ""}`;
    await printResult(await askForPart(request, activity), json, (result) =>
      result.snapshot_id ? printOutline(result as Snapshot) : print("Gone."),
    );
  },
});

export const read = defineCommand({
  meta: { description: "Print the whole text of an element, or a table's rows" },
  details: [
    "Text is printed as it is, with no newline added. The selector `window` reads the whole window. The snapshot can still be used for an action afterwards.",
    "A table is TSV, in which a backslash, tab or line break inside a cell is written `\\\\`, `\\t`, `\\n` or `\\r`, and any other control character like `\\u001b`. A cell that a spreadsheet would take for a formula, such as `=A1`, gets an apostrophe in front; `-5` stays a number. `--json` gives the exact cells as `rows`.",
    "A long table comes as it is read. If only a part could be read, it prints that part and exits 3.",
  ],
  args: {
    target: TARGET_ARGUMENT,
    selection: toggle(
      "Only the selected text or rows; with no TARGET, where the focus is. Exit 1 if there are none",
    ),
    ...TARGET_FLAGS,
    ...OCR_FLAGS,
  },
  examples: {
    "Keep a document's text in a variable": "text=$(desktop read textField --app Mousepad)",
    "Read one cell": "desktop read 'cell [row=Tea] [column=Price]' --app Chromium",
    "From a hotkey, print what the user has selected": "desktop read --selection --app frontmost",
    "Take the second column of a table": "desktop read table --app Chromium | cut -f2",
  },
  async run({ args }) {
    const { selection, target: named, label, within } = args;
    const target =
      selection && !(named ?? label ?? within)
        ? await whereOf(args, { acts: false })
        : await targetOf(args, { verb: "read", roles: "all", reads: true });
    const forPerson = isTerminal(STDOUT);
    const earlier: Result<"read">[] = [];
    let part = await askForPart({ op: "read", ...target, selection, rows: { from: 0 } }, "Reading");
    while (part.next) {
      // Columns can be aligned, and JSON printed, only once all rows are there.
      if (forPerson || args.json) earlier.push(part);
      else print(tsv(part.rows ?? []));
      const { from, total } = part.next.rows;
      part = await askForPart({ op: "read", ...part.next }, `Reading row ${from} of ${total}`, {
        showAtOnce: true,
      });
    }
    const parts = [...earlier, part];
    const whole = {
      ...part,
      text: parts.map(({ text }) => text).join("\n"),
      rows: part.rows && parts.flatMap(({ rows = [] }) => rows),
    };
    if (whole.doubtful && !args.json) {
      const some = whole.doubtful.slice(0, 10).map(quote).join(", ");
      await notify("warn", `These may be misread: ${some}${whole.doubtful.length > 10 ? ", …" : ""}`);
    }
    await printResult(whole, args.json, ({ rows, text }) => {
      if (rows) print(forPerson ? aligned(rows, Infinity) : tsv(rows));
      else write(STDOUT, rawText(text, forPerson));
    });
  },
});
