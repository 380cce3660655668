import { defineCommand } from "../framework/command.ts";
import { notify } from "../terminal/notice.ts";
import { isTerminal, print, printJson, STDOUT, write } from "../terminal/streams.ts";
import { aligned, tsv } from "../terminal/table.ts";
import { rawText } from "../terminal/text.ts";
import { ask } from "./shared/ask.ts";
import { LABEL_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf } from "./shared/where.ts";

export const read = defineCommand({
  meta: { description: "Print the whole text of an element, or a table's rows" },
  details: [
    "Text is printed as it is, with no newline added. The selector `window` reads the whole window. Reading does not spend a snapshot.",
    "A table is TSV, in which a backslash, tab or line break inside a cell is written `\\\\`, `\\t`, `\\n` or `\\r`, and any other control character like `\\u001b`. With `--json` it is `rows`.",
  ],
  args: { target: TARGET_ARGUMENT, ...WHERE_FLAGS, ...LABEL_FLAGS },
  examples: {
    "Keep a document's text in a variable": "text=$(desktop read textField --app Mousepad)",
    "Take the second column of a table": "desktop read table --app Chromium | cut -f2",
  },
  async run({ args }) {
    const target = await targetOf(args, { verb: "read", roles: "all", reads: true });
    const result = await ask({ op: "read", ...target }, { activity: "Reading" });
    if (args.json) return printJson(result);
    const forPerson = isTerminal(STDOUT);
    if (result.rows) print(forPerson ? aligned(result.rows, Infinity) : tsv(result.rows));
    else write(STDOUT, rawText(result.text, forPerson));
    if (result.truncated) await notify("warn", `This is not all of it. ${result.truncation_hint ?? ""}`);
  },
});
