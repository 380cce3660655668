import { defineCommand } from "../framework/command.ts";
import { integer, oneOf } from "../framework/values.ts";
import { DESKTOP_CLICKS, DESKTOP_DIRECTIONS } from "../protocol/vocabulary.ts";
import { ACTION, act } from "./shared/act.ts";
import { ACTION_FLAGS, LABEL_FLAGS, POINT_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf } from "./shared/where.ts";

const flags = { ...WHERE_FLAGS, ...LABEL_FLAGS, ...POINT_FLAGS, ...ACTION_FLAGS };

const CLICKED = {
  single: "Clicked",
  double: "Double-clicked",
  right: "Right-clicked",
  middle: "Middle-clicked",
  triple: "Triple-clicked",
};

export const click = defineCommand({
  summary: "Click an element or a point",
  details: [
    "It uses the element's own press action where there is one, which needs neither the focus nor the pointer.",
    "With no TARGET it shows a picker at a terminal. Elsewhere it clicks the one match of a search, or the focused control of a plain snapshot.",
  ],
  args: { target: TARGET_ARGUMENT },
  flags: { kind: { value: oneOf("KIND", DESKTOP_CLICKS), help: "Which click (default: single)" }, ...flags },
  ...ACTION,
  examples: [
    { says: "Wait for a button and click it", line: `desktop click 'button "7"' --app Galculator` },
    { says: "Click an element of a saved snapshot", line: "desktop click e12 --snap snap.json" },
    {
      says: "Take the label from a variable",
      line: `desktop click --label "$name" --role button --app Chromium`,
    },
    {
      says: "Never submit twice, however often the script runs",
      line: "desktop click Submit --app Chromium --once order-1042",
    },
  ],
  async run(input) {
    const { kind } = input;
    const target = await targetOf(input, { verb: "click" });
    await act({ op: "click", ...target, kind }, input, (it) => `${CLICKED[kind ?? "single"]} ${it}`);
  },
});

export const hover = defineCommand({
  summary: "Move the pointer over an element or a point",
  args: { target: TARGET_ARGUMENT },
  flags,
  ...ACTION,
  examples: [
    { says: "Point at a button and see what changes", line: "desktop hover Reload --app Chromium --observe" },
  ],
  async run(input) {
    const target = await targetOf(input, { verb: "point at", roles: "all" });
    await act({ op: "hover", ...target }, input, (it) => `Moved the pointer to ${it}`);
  },
});

export const scroll = defineCommand({
  summary: "Turn the wheel over an element or a point",
  details: ["An action scrolls its own target into view, so this is for content that loads as it scrolls."],
  args: {
    direction: { value: oneOf("DIRECTION", DESKTOP_DIRECTIONS), help: "Which way" },
    target: TARGET_ARGUMENT,
  },
  flags: { amount: { value: integer(1, 20), help: "Notches of the wheel, from 1 to 20" }, ...flags },
  ...ACTION,
  examples: [{ says: "Scroll a page", line: "desktop scroll down document --amount 10 --app Chromium" }],
  async run(input) {
    const { direction, amount } = input;
    const roles = [
      "scrollArea",
      "document",
      "table",
      "list",
      "tree",
      "textField",
      "terminal",
      "canvas",
    ] as const;
    const target = await targetOf(input, { verb: "scroll", roles });
    await act(
      { op: "scroll", ...target, direction, amount },
      input,
      (it) => `Scrolled ${direction} over ${it}`,
    );
  },
});
