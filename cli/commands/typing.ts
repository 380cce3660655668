import { defineCommand, type Input } from "../framework/command.ts";
import { oneOf, text } from "../framework/values.ts";
import { usageError } from "../terminal/exit.ts";
import { ACTION, act } from "./shared/act.ts";
import { isStdin } from "./shared/files.ts";
import { ACTION_FLAGS, LABEL_FLAGS, TARGET_ARGUMENT, TEXT_FILE_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { textOf } from "./shared/typed-text.ts";
import { snapshotIsOnStdin, targetOf, whereOf } from "./shared/where.ts";

const FIELDS = ["textField", "comboBox", "spinButton"] as const;
const TEXT = { value: text("TEXT"), replacedBy: ["text-file"] } as const;
const textFlags = { ...TEXT_FILE_FLAGS, secure: { help: "Needed for a password field" } } as const;

function textToSend(input: Input<{ content: typeof TEXT }, typeof textFlags & typeof WHERE_FLAGS>): string {
  if (isStdin(input["text-file"]) && snapshotIsOnStdin(input)) {
    throw usageError(
      "The snapshot and the text cannot both come from stdin.",
      "Give --app APP or --snap FILE.",
    );
  }
  return textOf(input.content, input);
}

export const type = defineCommand({
  summary: "Replace a field's value",
  details: ["To add to what is there, use `desktop insert`. Put `--` before text that starts with a dash."],
  args: { target: TARGET_ARGUMENT, content: { ...TEXT, help: "The new value; empty clears the field" } },
  flags: { ...textFlags, ...WHERE_FLAGS, ...LABEL_FLAGS, ...ACTION_FLAGS },
  ...ACTION,
  examples: [
    { says: "Replace a document's text", line: "desktop type textField 'Grüße 你好' --app Mousepad" },
    {
      says: "Fill in a password from a file",
      line: "desktop type Password --secure --text-file secret.txt --app Chromium",
    },
    { says: "Type text that may start with a dash", line: `desktop type Name --app Chromium -- "$name"` },
  ],
  async run(input) {
    const text = textToSend(input);
    const target = await targetOf(input, { verb: "type into", roles: FIELDS });
    await act(
      { op: "type", ...target, text, secure: input.secure },
      input,
      (it) => `${text ? "Typed into" : "Cleared"} ${it}`,
    );
  },
});

export const insert = defineCommand({
  summary: "Insert text at the caret",
  details: ["It replaces the selection, if there is one. `desktop select` places the caret."],
  args: { content: { ...TEXT, help: "The text to insert" } },
  flags: {
    ...textFlags,
    method: {
      value: oneOf("METHOD", ["paste", "keys"]),
      help: "How to deliver it (default: what suits the field)",
    },
    ...WHERE_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: [
    { says: "Add to a document", line: "desktop insert 'Kind regards' --app Mousepad" },
    { says: "Insert what a command prints", line: "date | desktop insert --text-file - --app Mousepad" },
  ],
  async run(input) {
    const { secure, method } = input;
    const text = textToSend(input);
    const where = await whereOf(input);
    await act(
      { op: "insert", ...where, text, secure, method },
      input,
      (it) => `Inserted the text into ${it}`,
    );
  },
});

export const select = defineCommand({
  summary: "Select text in a field, or place the caret",
  args: { target: TARGET_ARGUMENT, content: { value: text("TEXT"), help: "Text that the field holds" } },
  flags: {
    prefix: { value: text("TEXT"), help: "What comes just before it, where it occurs more than once" },
    suffix: { value: text("TEXT"), help: "What comes just after it" },
    cursor: { value: oneOf("SIDE", ["before", "after"]), help: "Place the caret there and select nothing" },
    ...WHERE_FLAGS,
    ...LABEL_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: [
    {
      says: "Replace one word",
      line: "desktop select textField Ada --app Mousepad && desktop insert Grace --app Mousepad",
    },
    {
      says: "Put the caret after a word",
      line: "desktop select textField Dear --cursor after --app Mousepad",
    },
  ],
  async run(input) {
    const { content: text, prefix, suffix, cursor } = input;
    const target = await targetOf(input, { verb: "select text in", roles: FIELDS });
    const selection = cursor && (`cursor_${cursor}` as const);
    await act(
      { op: "select", ...target, text, prefix, suffix, selection },
      input,
      (it) => `${cursor ? "Placed the caret" : "Selected the text"} in ${it}`,
    );
  },
});
