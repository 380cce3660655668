import { defineCommand, type Input, option, positional } from "../framework/command.ts";
import { FILE, oneOf, text } from "../framework/values.ts";
import type { Request } from "../protocol/requests.ts";
import { CLIPBOARD_FORMATS } from "../protocol/vocabulary.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { notify } from "../terminal/notice.ts";
import { isTerminal, print, printJson, STDOUT, write } from "../terminal/streams.ts";
import { escapeControls, rawText } from "../terminal/text.ts";
import { act } from "./shared/action.ts";
import { ask } from "./shared/ask.ts";
import { fullPath, imageOutput, textOf } from "./shared/files.ts";
import { ONCE_FLAG, TEXT_FILE_FLAGS } from "./shared/flags.ts";

const SEE_HELP = "See: desktop clipboard --help";

const ARGS = {
  verb: positional(oneOf("VERB", ["read", "write"]), "What to do"),
  items: positional(
    { ...text("TEXT|FILE"), complete: "file" },
    "For write: the text, the image file, or the files",
    { required: false, many: true, replacedBy: ["text-file"] },
  ),
  format: option(oneOf("FORMAT", CLIPBOARD_FORMATS), "What kind of content (default: text)"),
  output: option(FILE, "For reading an image: a .png or .jpg file, or - for stdout", { alias: "o" }),
  ...TEXT_FILE_FLAGS,
  ...ONCE_FLAG,
};

type ClipboardInput = Input<typeof ARGS>;

export const clipboard = defineCommand({
  meta: { description: "Read or write the clipboard" },
  details: [
    "Both are off until `desktop allow --clipboard`. What is written stays after the command ends. Without `--json`, `read` exits 1 if the clipboard has nothing in that format.",
  ],
  args: ARGS,
  acts: true,
  examples: {
    "Print the copied text": "desktop clipboard read",
    "Copy what a command prints": "date | desktop clipboard write --text-file -",
    "Copy two files": "desktop clipboard write --format files a.txt b.txt",
    "Save a copied picture": "desktop clipboard read --format image -o copied.png",
  },
  run: ({ args }) =>
    args.verb === "read" ? read(args) : act(writing(args), args, () => "Wrote the clipboard"),
});

async function read(input: ClipboardInput): Promise<number> {
  const { format = "text", output, items, once, json } = input;
  if (items.length > 0 || once || input["text-file"])
    throw usageError("clipboard read takes only --format and -o.", SEE_HELP);
  if (format === "image" ? !output && !json : output)
    throw usageError("-o FILE and --format image go together.", SEE_HELP);
  const file = output ? imageOutput(output, json) : undefined;
  const result = await ask({ op: "clipboard-read", format, whole_as: file?.format });
  const image = file && result.image ? file.save(result.image) : result.image;
  if (json) printJson({ ...result, image });
  else if (!result.present) {
    await notify("info", `The clipboard has no ${format}.`);
    return EXIT.no;
  } else if (result.files) print(result.files.map(({ path }) => escapeControls(path)));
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
  if (format === "files" && first) return { op, format, paths: items.map(fullPath) };
  if (first && items.length === 1) return { op, format, path: fullPath(first) };
  throw usageError(
    `--format ${format} needs ${format === "image" ? "one FILE" : "at least one FILE"}.`,
    SEE_HELP,
  );
}
