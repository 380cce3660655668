import { defineCommand } from "../framework/command.ts";
import { isTerminal, print, STDOUT, write } from "../terminal/streams.ts";
import { aligned, tsv } from "../terminal/table.ts";
import { rawText } from "../terminal/text.ts";
import { ask, printResult } from "./shared/ask.ts";
import { LABEL_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf } from "./shared/where.ts";

export const read = defineCommand({
  meta: { description: "Print the whole text of an element, or a table's rows" },
  details: [
    "Text is printed as it is, with no newline added. The selector `window` reads the whole window. Reading does not spend a snapshot.",
    "A table is TSV, in which a backslash, tab or line break inside a cell is written `\\\\`, `\\t`, `\\n` or `\\r`, and any other control character like `\\u001b`. A cell that a spreadsheet would take for a formula, such as `=A1`, gets an apostrophe in front; `-5` stays a number. `--json` gives the exact cells as `rows`.",
    "If only a part could be read, it prints that part and exits 3.",
  ],
  args: { target: TARGET_ARGUMENT, ...WHERE_FLAGS, ...LABEL_FLAGS },
  examples: {
    "Keep a document's text in a variable": "text=$(desktop read textField --app Mousepad)",
    "Take the second column of a table": "desktop read table --app Chromium | cut -f2",
  },
  async run({ args }) {
    const target = await targetOf(args, { verb: "read", roles: "all", reads: true });
    await printResult(
      ask({ op: "read", ...target }, { activity: "Reading" }),
      args.json,
      ({ rows, text }) => {
        const forPerson = isTerminal(STDOUT);
        if (rows) print(forPerson ? aligned(rows, Infinity) : tsv(rows));
        else write(STDOUT, rawText(text, forPerson));
      },
    );
  },
});
