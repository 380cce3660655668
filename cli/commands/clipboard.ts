import { resolve } from "node:path";
import { defineCommand, type Input } from "../framework/command.ts";
import { FILE, oneOf, text } from "../framework/values.ts";
import type { Request } from "../protocol/requests.ts";
import { CLIPBOARD_FORMATS } from "../protocol/vocabulary.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { isTerminal, note, print, printJson, STDOUT, write } from "../terminal/streams.ts";
import { inert, rawText } from "../terminal/text.ts";
import { act } from "./shared/act.ts";
import { ask } from "./shared/ask.ts";
import { ONCE_FLAG, TEXT_FILE_FLAGS } from "./shared/flags.ts";
import { imageOutput } from "./shared/image-file.ts";
import { textOf } from "./shared/typed-text.ts";

const SEE_HELP = "See: desktop clipboard --help";

const args = {
  verb: { value: oneOf("VERB", ["read", "write"]), help: "What to do" },
  items: {
    value: { ...text("TEXT|FILE"), complete: "file" },
    optional: true,
    many: true,
    replacedBy: ["text-file"],
    help: "For write: the text, the image file, or the files",
  },
} as const;

const flags = {
  format: { value: oneOf("FORMAT", CLIPBOARD_FORMATS), help: "What kind of content (default: text)" },
  output: { short: "o", value: FILE, help: "For reading an image: a .png file, or - for stdout" },
  ...TEXT_FILE_FLAGS,
  ...ONCE_FLAG,
} as const;

type ClipboardInput = Input<typeof args, typeof flags>;

export const clipboard = defineCommand({
  summary: "Read or write the clipboard",
  details: [
    "Both are off until `desktop allow --clipboard`. What is written stays after the command ends. Without `--json`, `read` exits 1 if the clipboard has nothing in that format.",
  ],
  args,
  flags,
  acts: true,
  examples: [
    { says: "Print the copied text", line: "desktop clipboard read" },
    { says: "Copy what a command prints", line: "date | desktop clipboard write --text-file -" },
    { says: "Copy two files", line: "desktop clipboard write --format files a.txt b.txt" },
    { says: "Save a copied picture", line: "desktop clipboard read --format image -o copied.png" },
  ],
  run: (input) =>
    input.verb === "read" ? read(input) : act(writing(input), input, () => "Wrote the clipboard"),
});

async function read({
  format = "text",
  output,
  items,
  once,
  json,
  ...input
}: ClipboardInput): Promise<number> {
  if (items.length > 0 || once || input["text-file"])
    throw usageError("clipboard read takes only --format and -o.", SEE_HELP);
  if (format === "image" ? !output && !json : output)
    throw usageError("-o FILE and --format image go together.", SEE_HELP);
  const file = output ? imageOutput(output, json) : undefined;
  const result = await ask({ op: "clipboard-read", format });
  const image = file && result.image ? file.save(result.image) : result.image;
  if (json) printJson({ ...result, image });
  else if (!result.present) {
    note(`The clipboard has no ${format}.`);
    return EXIT.no;
  } else if (result.files) print(result.files.map(({ path }) => inert(path)));
  else if (result.text) write(STDOUT, rawText(result.text, isTerminal(STDOUT)));
  return EXIT.done;
}

function writing(input: ClipboardInput): Request<"clipboard-write"> {
  const { format = "text", items, output } = input;
  const [first] = items;
  const op = "clipboard-write";
  if (output) throw usageError("-o is for clipboard read.", SEE_HELP);
  if (format === "text") {
    if (items.length === 1 || input["text-file"]) return { op, text: textOf(first, input) };
    throw usageError(
      "clipboard write needs one TEXT.",
      "Put quotes around it, or take stdin with --text-file -",
    );
  }
  if (format === "files" && first) return { op, format, paths: items.map((item) => resolve(item)) };
  if (first && items.length === 1) return { op, format, path: resolve(first) };
  throw usageError(
    `--format ${format} needs ${format === "image" ? "one FILE" : "at least one FILE"}.`,
    SEE_HELP,
  );
}
