import { defineCommand, option, positional } from "../framework/command.ts";
import { integer, oneOf } from "../framework/values.ts";
import { DESKTOP_CLICKS, DESKTOP_DIRECTIONS } from "../protocol/vocabulary.ts";
import { ACTION, act } from "./shared/ask.ts";
import { ACTION_FLAGS, LABEL_FLAGS, POINT_FLAGS, TARGET_ARGUMENT, WHERE_FLAGS } from "./shared/flags.ts";
import { targetOf } from "./shared/where.ts";

const flags = { ...WHERE_FLAGS, ...LABEL_FLAGS, ...POINT_FLAGS, ...ACTION_FLAGS };

// biome-ignore format: a table
const SCROLLABLE = ["scrollArea", "document", "table", "list", "tree", "textField", "terminal", "canvas"] as const;

const CLICKED = {
  single: "Clicked",
  double: "Double-clicked",
  right: "Right-clicked",
  middle: "Middle-clicked",
  triple: "Triple-clicked",
};

export const click = defineCommand({
  meta: { description: "Click an element or a point" },
  details: [
    "It uses the element's own press action where there is one, which needs neither the focus nor the pointer.",
    "With no TARGET it shows a picker at a terminal. Elsewhere it clicks the one match of a search, or the focused control of a plain snapshot.",
  ],
  args: {
    target: TARGET_ARGUMENT,
    kind: option(oneOf("KIND", DESKTOP_CLICKS), "Which click (default: single)"),
    ...flags,
  },
  ...ACTION,
  examples: {
    "Wait for a button and click it": `desktop click 'button "7"' --app Galculator`,
    "Click an element of a saved snapshot": "desktop click e12 --snap snap.json",
    "Take the label from a variable": `desktop click --label "$name" --role button --app Chromium`,
    "Never submit twice, however often the script runs":
      "desktop click Submit --app Chromium --once order-1042",
  },
  async run({ args }) {
    const { kind } = args;
    const target = await targetOf(args, { verb: "click" });
    await act({ op: "click", ...target, kind }, args, (it) => `${CLICKED[kind ?? "single"]} ${it}`);
  },
});

export const hover = defineCommand({
  meta: { description: "Move the pointer over an element or a point" },
  args: { target: TARGET_ARGUMENT, ...flags },
  ...ACTION,
  examples: {
    "Point at a button and see what changes": "desktop hover Reload --app Chromium --observe",
  },
  async run({ args }) {
    const target = await targetOf(args, { verb: "point at", roles: "all" });
    await act({ op: "hover", ...target }, args, (it) => `Moved the pointer to ${it}`);
  },
});

export const scroll = defineCommand({
  meta: { description: "Turn the wheel over an element or a point" },
  details: ["An action scrolls its own target into view, so this is for content that loads as it scrolls."],
  args: {
    direction: positional(oneOf("DIRECTION", DESKTOP_DIRECTIONS), "Which way"),
    target: TARGET_ARGUMENT,
    amount: option(integer(1, 20), "Notches of the wheel, from 1 to 20"),
    ...flags,
  },
  ...ACTION,
  examples: {
    "Scroll a page": "desktop scroll down document --amount 10 --app Chromium",
  },
  async run({ args }) {
    const { direction, amount } = args;
    const target = await targetOf(args, { verb: "scroll", roles: SCROLLABLE });
    await act(
      { op: "scroll", ...target, direction, amount },
      args,
      (it) => `Scrolled ${direction} over ${it}`,
    );
  },
});
