import { defineCommand, type Input, option, positional, toggle } from "../framework/command.ts";
import { oneOf, text } from "../framework/values.ts";
import { usageError } from "../terminal/exit.ts";
import { ACTION, act } from "./shared/ask.ts";
import { isStdin, textOf } from "./shared/files.ts";
import { ACTION_FLAGS, LABEL_FLAGS, TARGET_ARGUMENT, TEXT_FILE_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { snapshotIsOnStdin, targetOf, whereOf } from "./shared/where.ts";

const FIELDS = ["textField", "comboBox", "spinButton"] as const;
const content = (description: string) => positional(text("TEXT"), description, { replacedBy: ["text-file"] });
const textFlags = { ...TEXT_FILE_FLAGS, secure: toggle("Needed for a password field") };

function textToSend(input: Input<typeof textFlags & typeof WHERE_FLAGS> & { content?: string }): string {
  if (isStdin(input["text-file"]) && snapshotIsOnStdin(input)) {
    throw usageError(
      "The snapshot and the text cannot both come from stdin.",
      "Give --app APP or --snap FILE.",
    );
  }
  return textOf(input.content, input);
}

export const type = defineCommand({
  meta: { description: "Replace a field's value" },
  details: ["To add to what is there, use `desktop insert`. Put `--` before text that starts with a dash."],
  args: {
    target: TARGET_ARGUMENT,
    content: content("The new value; empty clears the field"),
    ...textFlags,
    ...WHERE_FLAGS,
    ...LABEL_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Replace a document's text": "desktop type textField 'Grüße 你好' --app Mousepad",
    "Fill in a password from a file": "desktop type Password --secure --text-file secret.txt --app Chromium",
    "Type text that may start with a dash": `desktop type Name --app Chromium -- "$name"`,
  },
  async run({ args }) {
    const text = textToSend(args);
    const target = await targetOf(args, { verb: "type into", roles: FIELDS });
    await act(
      { op: "type", ...target, text, secure: args.secure },
      args,
      (it) => `${text ? "Typed into" : "Cleared"} ${it}`,
    );
  },
});

export const insert = defineCommand({
  meta: { description: "Insert text at the caret" },
  details: ["It replaces the selection, if there is one. `desktop select` places the caret."],
  args: {
    content: content("The text to insert"),
    ...textFlags,
    method: option(oneOf("METHOD", ["paste", "keys"]), "How to deliver it (default: what suits the field)"),
    ...WHERE_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Add to a document": "desktop insert 'Kind regards' --app Mousepad",
    "Insert what a command prints": "date | desktop insert --text-file - --app Mousepad",
  },
  async run({ args }) {
    const { secure, method } = args;
    const text = textToSend(args);
    const where = await whereOf(args);
    await act({ op: "insert", ...where, text, secure, method }, args, (it) => `Inserted the text into ${it}`);
  },
});

export const select = defineCommand({
  meta: { description: "Select text in a field, or place the caret" },
  args: {
    target: TARGET_ARGUMENT,
    content: positional(text("TEXT"), "Text that the field holds"),
    prefix: option(text("TEXT"), "What comes just before it, where it occurs more than once"),
    suffix: option(text("TEXT"), "What comes just after it"),
    cursor: option(oneOf("SIDE", ["before", "after"]), "Place the caret there and select nothing"),
    ...WHERE_FLAGS,
    ...LABEL_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Replace one word": "desktop select textField Ada --app Mousepad && desktop insert Grace --app Mousepad",
    "Put the caret after a word": "desktop select textField Dear --cursor after --app Mousepad",
  },
  async run({ args }) {
    const { content: text, prefix, suffix, cursor } = args;
    const target = await targetOf(args, { verb: "select text in", roles: FIELDS });
    const selection = cursor && (`cursor_${cursor}` as const);
    await act(
      { op: "select", ...target, text, prefix, suffix, selection },
      args,
      (it) => `${cursor ? "Placed the caret" : "Selected the text"} in ${it}`,
    );
  },
});
