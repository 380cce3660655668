import { positional } from "../framework/command.ts";
import { nonblank, text } from "../framework/values.ts";
import { defineAction } from "./shared/action.ts";
import { fullPath } from "./shared/files.ts";
import { TARGET_ARGUMENT, TARGET_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf, whereOf } from "./shared/where.ts";

// biome-ignore format: a table
const SETTABLE = [
  "checkbox", "switch", "button", "radioButton", "slider", "spinButton", "comboBox", "list", "treeItem", "row",
] as const;

export const set = defineAction({
  meta: { description: "Set a checkbox, slider, date or list, or expand or select a row" },
  details: [
    "If the control already has that value, nothing is sent and it succeeds. On a text field it does what `desktop type` does.",
    "`selected` adds a row to those that are selected already, where the list allows several.",
  ],
  args: {
    target: TARGET_ARGUMENT,
    value: positional(
      text("VALUE"),
      "on or off, a number, a date as 2026-03-14, an option's label, or expanded, collapsed, selected or unselected",
    ),
    ...TARGET_FLAGS,
  },
  examples: {
    "Tick a box, whatever its state": "desktop set Subscribe on --app Chromium",
    "Choose an option": `desktop set 'comboBox "Colour"' Green --app Chromium`,
  },
  async request(args) {
    return { op: "set", ...(await targetOf(args, { verb: "set", roles: SETTABLE })), value: args.value };
  },
  done: (it) => `Set ${it}`,
});

export const perform = defineAction({
  meta: { description: "Run an action that an element lists, or focus it" },
  args: {
    target: TARGET_ARGUMENT,
    action: positional(nonblank("ACTION"), "One of the element's actions in observe's JSON, or focus"),
    ...TARGET_FLAGS,
  },
  examples: {
    "Give a field the focus": "desktop perform textField focus --app Mousepad",
  },
  async request(args) {
    return { op: "perform", ...(await targetOf(args, { verb: args.action })), action: args.action };
  },
  done: (it, { action }) => `Performed ${action} on ${it}`,
});

export const choose = defineAction({
  meta: { description: "Choose a file in an app's Open or Save dialog" },
  details: [
    "The dialog must be open. If the app then asks whether to replace the file, the question stays open for you to answer, and the outcome is `unknown` (exit 4).",
  ],
  args: {
    path: positional(nonblank("PATH", "file"), "The file or folder to open, or the file to save as"),
    ...WHERE_FLAGS,
  },
  examples: {
    "Open a file from inside an editor":
      "desktop menu Mousepad File Open && desktop choose a.txt --app Mousepad",
  },
  request: async (args) => ({ op: "choose", ...(await whereOf(args)), path: fullPath(args.path) }),
  done: (_, { path }) => `Chose ${fullPath(path)}`,
});
