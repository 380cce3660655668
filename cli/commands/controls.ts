import { defineCommand } from "../framework/command.ts";
import { nonblank, text } from "../framework/values.ts";
import { ACTION, act } from "./shared/act.ts";
import { ACTION_FLAGS, LABEL_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf } from "./shared/where.ts";

const flags = { ...WHERE_FLAGS, ...LABEL_FLAGS, ...ACTION_FLAGS };

// biome-ignore format: a table
const SETTABLE = [
  "checkbox", "switch", "button", "radioButton", "slider", "spinButton", "comboBox", "list",
] as const;

export const set = defineCommand({
  summary: "Set a checkbox, switch, slider, combo box or list",
  details: [
    "If the control already has that value, nothing is sent and it succeeds. On a text field it does what `desktop type` does.",
  ],
  args: {
    target: TARGET_ARGUMENT,
    value: { value: text("VALUE"), help: "on or off, a number, or an option's label" },
  },
  flags,
  ...ACTION,
  examples: [
    { says: "Tick a box, whatever its state", line: "desktop set Subscribe on --app Chromium" },
    { says: "Choose an option", line: `desktop set 'comboBox "Colour"' Green --app Chromium` },
  ],
  async run(input) {
    const target = await targetOf(input, { verb: "set", roles: SETTABLE });
    await act({ op: "set", ...target, value: input.value }, input, (it) => `Set ${it}`);
  },
});

export const perform = defineCommand({
  summary: "Run an action that an element lists, or focus it",
  args: {
    target: TARGET_ARGUMENT,
    action: { value: nonblank("ACTION"), help: "One of the element's actions in observe's JSON, or focus" },
  },
  flags,
  ...ACTION,
  examples: [{ says: "Give a field the focus", line: "desktop perform textField focus --app Mousepad" }],
  async run(input) {
    const { action } = input;
    const target = await targetOf(input, { verb: action });
    await act({ op: "perform", ...target, action }, input, (it) => `Performed ${action} on ${it}`);
  },
});
