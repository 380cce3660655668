import { resolve } from "node:path";
import { defineCommand, positional } from "../framework/command.ts";
import { nonblank, text } from "../framework/values.ts";
import { ACTION, act } from "./shared/ask.ts";
import { ACTION_FLAGS, LABEL_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf, whereOf } from "./shared/where.ts";

const flags = { ...WHERE_FLAGS, ...LABEL_FLAGS, ...ACTION_FLAGS };

// biome-ignore format: a table
const SETTABLE = [
  "checkbox", "switch", "button", "radioButton", "slider", "spinButton", "comboBox", "list", "treeItem", "row",
] as const;

export const set = defineCommand({
  meta: { description: "Set a checkbox, slider, date or list, or expand a row" },
  details: [
    "If the control already has that value, nothing is sent and it succeeds. On a text field it does what `desktop type` does.",
  ],
  args: {
    target: TARGET_ARGUMENT,
    value: positional(
      text("VALUE"),
      "on or off, a number, a date as 2026-03-14, an option's label, or expanded or collapsed",
    ),
    ...flags,
  },
  ...ACTION,
  examples: {
    "Tick a box, whatever its state": "desktop set Subscribe on --app Chromium",
    "Choose an option": `desktop set 'comboBox "Colour"' Green --app Chromium`,
  },
  async run({ args }) {
    const target = await targetOf(args, { verb: "set", roles: SETTABLE });
    await act({ op: "set", ...target, value: args.value }, args, (it) => `Set ${it}`);
  },
});

export const perform = defineCommand({
  meta: { description: "Run an action that an element lists, or focus it" },
  args: {
    target: TARGET_ARGUMENT,
    action: positional(nonblank("ACTION"), "One of the element's actions in observe's JSON, or focus"),
    ...flags,
  },
  ...ACTION,
  examples: {
    "Give a field the focus": "desktop perform textField focus --app Mousepad",
  },
  async run({ args }) {
    const { action } = args;
    const target = await targetOf(args, { verb: action });
    await act({ op: "perform", ...target, action }, args, (it) => `Performed ${action} on ${it}`);
  },
});

export const choose = defineCommand({
  meta: { description: "Choose a file in an app's Open or Save dialog" },
  details: [
    "The dialog must be open. If the app then asks whether to replace the file, that is left for you to answer.",
  ],
  args: {
    path: positional(nonblank("PATH", "file"), "The file or folder to open, or the file to save as"),
    ...WHERE_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Open a file from inside an editor":
      "desktop menu Mousepad File Open && desktop choose a.txt --app Mousepad",
  },
  async run({ args }) {
    const path = resolve(args.path);
    await act({ op: "choose", ...(await whereOf(args)), path }, args, () => `Chose ${path}`);
  },
});
