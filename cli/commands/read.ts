import { defineCommand } from "../framework/command.ts";
import { isTerminal, note, print, printJson, STDOUT, write } from "../terminal/streams.ts";
import { aligned, tsv } from "../terminal/table.ts";
import { inert, rawText } from "../terminal/text.ts";
import { ask } from "./shared/ask.ts";
import { LABEL_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf } from "./shared/where.ts";

export const read = defineCommand({
  summary: "Print the whole text of an element, or a table's rows",
  details: [
    "Text is printed as it is, with no newline added. The selector `window` reads the whole window. Reading does not spend a snapshot.",
    "A table is TSV, in which a backslash, tab or line break inside a cell is written `\\\\`, `\\t`, `\\n` or `\\r`, and any other control character like `\\u001b`. With `--json` it is `rows`.",
  ],
  args: { target: TARGET_ARGUMENT },
  flags: { ...WHERE_FLAGS, ...LABEL_FLAGS },
  examples: [
    { says: "Keep a document's text in a variable", line: "text=$(desktop read textField --app Mousepad)" },
    { says: "Take the second column of a table", line: "desktop read table --app Chromium | cut -f2" },
  ],
  async run(input) {
    const target = await targetOf(input, { verb: "read", roles: "all", reads: true });
    const result = await ask({ op: "read", ...target }, { activity: "Reading" });
    if (input.json) return printJson(result);
    const forPerson = isTerminal(STDOUT);
    if (result.rows) print(forPerson ? aligned(result.rows, Infinity) : tsv(result.rows));
    else write(STDOUT, rawText(result.text, forPerson));
    if (result.truncated)
      note(`warning: This is not all of it. ${inert(result.truncation_hint ?? "")}`.trimEnd());
  },
});
