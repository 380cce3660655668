import { type Input, option, positional, toggle } from "../framework/command.ts";
import { oneOf, text } from "../framework/values.ts";
import { defineAction } from "./shared/action.ts";
import { textOf } from "./shared/files.ts";
import { TARGET_ARGUMENT, TARGET_FLAGS, TEXT_FILE_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { assertStdinIsFree, targetOf, whereOf } from "./shared/where.ts";

const FIELDS = ["textField", "comboBox", "spinButton"] as const;
const content = (description: string) => positional(text("TEXT"), description, { replacedBy: ["text-file"] });
const textFlags = { ...TEXT_FILE_FLAGS, secure: toggle("Needed for a password field") };

function textToSend(input: Input<typeof textFlags & typeof WHERE_FLAGS> & { content?: string }): string {
  assertStdinIsFree(input, input["text-file"], "text");
  return textOf(input.content, input);
}

export const type = defineAction({
  meta: { description: "Replace a field's value" },
  details: ["To add to what is there, use `desktop insert`. Put `--` before text that starts with a dash."],
  args: {
    target: TARGET_ARGUMENT,
    content: content("The new value; empty clears the field"),
    ...textFlags,
    ...TARGET_FLAGS,
  },
  examples: {
    "Replace a document's text": "desktop type textField 'Grüße 你好' --app Mousepad",
    "Fill in a password from a file": "desktop type Password --secure --text-file secret.txt --app Chromium",
    "Type text that may start with a dash": `desktop type Name --app Chromium -- "$name"`,
  },
  async request(args) {
    const text = textToSend(args);
    const target = await targetOf(args, { verb: "type into", roles: FIELDS });
    return { op: "type", ...target, text, secure: args.secure };
  },
  done: (it, { content }) => `${content === "" ? "Cleared" : "Typed into"} ${it}`,
});

export const insert = defineAction({
  meta: { description: "Insert text at the caret" },
  details: [
    "It replaces the selection, if there is one. `desktop select` places the caret.",
    "The editor of a table's cell may be in no tree. `--method keys` types into it all the same, and reads nothing back.",
  ],
  args: {
    content: content("The text to insert"),
    ...textFlags,
    method: option(oneOf("METHOD", ["paste", "keys"]), "How to deliver it (default: what suits the field)"),
    ...WHERE_FLAGS,
  },
  examples: {
    "Add to a document": "desktop insert 'Kind regards' --app Mousepad",
    "Insert what a command prints": "date | desktop insert --text-file - --app Mousepad",
  },
  async request(args) {
    const text = textToSend(args);
    return { op: "insert", ...(await whereOf(args)), text, secure: args.secure, method: args.method };
  },
  done: (it) => `Inserted the text into ${it}`,
});

export const select = defineAction({
  meta: { description: "Select text in a field, or place the caret" },
  args: {
    target: TARGET_ARGUMENT,
    content: positional(text("TEXT"), "Text that the field holds"),
    prefix: option(text("TEXT"), "What comes just before it, where it occurs more than once"),
    suffix: option(text("TEXT"), "What comes just after it"),
    cursor: option(oneOf("SIDE", ["before", "after"]), "Place the caret there and select nothing"),
    ...TARGET_FLAGS,
  },
  examples: {
    "Replace one word": "desktop select textField Ada --app Mousepad && desktop insert Grace --app Mousepad",
    "Put the caret after a word": "desktop select textField Dear --cursor after --app Mousepad",
  },
  async request(args) {
    const { content: text, prefix, suffix, cursor } = args;
    const target = await targetOf(args, { verb: "select text in", roles: FIELDS });
    return { op: "select", ...target, text, prefix, suffix, selection: cursor && `cursor_${cursor}` };
  },
  done: (it, { cursor }) => `${cursor ? "Placed the caret" : "Selected the text"} in ${it}`,
});

const namedKeys = async (): Promise<string[]> => [...(await import("../protocol/chords.ts")).NAMED_KEYS];

export const key = defineAction({
  meta: { description: "Press keys and shortcuts" },
  details: [
    "A chord is any of `ctrl`, `alt`, `shift`, `cmd` and `mod`, then one character or a key's name, joined by `+`, in any letter case. `mod` is the usual shortcut key, for scripts that run on both platforms. On macOS that is Cmd. On Linux that is Ctrl.",
    "The window is brought to the front first, and the keys go to its focused control.",
  ],
  args: {
    chords: positional({ ...text("CHORD"), complete: namedKeys }, "Such as mod+s, shift+tab or enter", {
      many: true,
    }),
    ...WHERE_FLAGS,
  },
  examples: {
    "On macOS, go to the address bar": "desktop key cmd+l --app Safari",
    "Save, on any platform": "desktop key mod+s --app Mousepad",
    "Press several in turn": "desktop key down down enter --app Mousepad",
  },
  request: async (args) => ({ op: "key", ...(await whereOf(args)), chords: args.chords }),
  done: (_, { chords }) => `Pressed ${chords.join(" ")}`,
});
