import { option, positional } from "../framework/command.ts";
import { duration, integer, nonblank, oneOf, POINT, WINDOW } from "../framework/values.ts";
import type { Place } from "../protocol/requests.ts";
import { DESKTOP_BUTTONS, DESKTOP_CLICKS, DESKTOP_DIRECTIONS } from "../protocol/vocabulary.ts";
import { defineAction } from "./shared/action.ts";
import type { Where } from "./shared/choose-target.ts";
import { APP, OCR_FLAGS, POINT_FLAGS, TARGET_ARGUMENT, TARGET_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { placeNamed, targetOf, whereOf } from "./shared/where.ts";

const flags = { ...TARGET_FLAGS, ...POINT_FLAGS, ...OCR_FLAGS };

// biome-ignore format: a table
const SCROLLABLE = ["scrollArea", "document", "table", "list", "tree", "textField", "terminal", "canvas"] as const;

const CLICKED = {
  single: "Clicked",
  double: "Double-clicked",
  right: "Right-clicked",
  middle: "Middle-clicked",
  triple: "Triple-clicked",
};

export const click = defineAction({
  meta: { description: "Click an element or a point" },
  details: [
    "It uses the element's own press action where there is one, which needs neither the focus nor the pointer.",
    "With no TARGET it shows a picker at a terminal. Elsewhere it clicks the one match of a search, or the focused control of a plain snapshot.",
  ],
  args: {
    target: TARGET_ARGUMENT,
    kind: option(oneOf("KIND", DESKTOP_CLICKS), "Which click (default: single)"),
    modifiers: option(nonblank("KEYS"), "Hold these keys meanwhile, such as shift or mod+alt"),
    ...flags,
  },
  examples: {
    "Wait for a button and click it": `desktop click 'button "7"' --app Galculator`,
    "Click an element of a saved snapshot": "desktop click e12 --snap snap.json",
    "Click with a key held down": "desktop click Ada --modifiers shift --app Chromium",
    "Take the label from a variable": `desktop click --label "$name" --role button --app Chromium`,
    "Never submit twice, however often the script runs":
      "desktop click Submit --app Chromium --once order-1042",
  },
  async request(args) {
    const modifiers = args.modifiers?.split(/[+,]/);
    return { op: "click", ...(await targetOf(args, { verb: "click" })), kind: args.kind, modifiers };
  },
  done: (it, { kind = "single" }) => `${CLICKED[kind]} ${it}`,
});

export const hover = defineAction({
  meta: { description: "Move the pointer over an element or a point" },
  args: { target: TARGET_ARGUMENT, ...flags },
  examples: {
    "Point at a button and see what changes": "desktop hover Reload --app Chromium --observe",
  },
  request: async (args) => ({ op: "hover", ...(await targetOf(args, { verb: "point at", roles: "all" })) }),
  done: (it) => `Moved the pointer to ${it}`,
});

export const scroll = defineAction({
  meta: { description: "Turn the wheel over an element or a point" },
  details: ["An action scrolls its own target into view, so this is for content that loads as it scrolls."],
  args: {
    direction: positional(oneOf("DIRECTION", DESKTOP_DIRECTIONS), "Which way"),
    target: TARGET_ARGUMENT,
    amount: option(integer(1, 20), "Notches of the wheel, from 1 to 20"),
    ...flags,
  },
  examples: {
    "Scroll a page": "desktop scroll down document --amount 10 --app Chromium",
  },
  async request(args) {
    const target = await targetOf(args, { verb: "scroll", roles: SCROLLABLE });
    return { op: "scroll", ...target, direction: args.direction, amount: args.amount };
  },
  done: (it, { direction }) => `Scrolled ${direction} over ${it}`,
});

export const drag = defineAction({
  meta: { description: "Drag from one element or point to another" },
  details: ["The apps at both ends must be allowed."],
  args: {
    from: positional(nonblank("FROM"), "A target, or a screen point as X,Y"),
    to: positional(nonblank("TO"), "The same, for where to let go"),
    "to-app": option(APP, "The app in which TO lies, if it is another"),
    "to-window": option(WINDOW, "The window in which TO lies, if it is another"),
    button: option(oneOf("BUTTON", DESKTOP_BUTTONS), "Which button to hold (default: left)"),
    duration: option(duration(10_000), "How long the move takes"),
    ...WHERE_FLAGS,
    ...OCR_FLAGS,
  },
  examples: {
    "Move a card on a board": `desktop drag 'listItem "Pay rent"' 'list "Done"' --app Chromium`,
    "Drag between two points": "desktop drag 200,150 420,150 --app Mousepad",
  },
  async request(args) {
    const { "to-app": to_app, "to-window": to_window, button, duration: duration_ms } = args;
    const where = await whereOf(args);
    const from = endNamed(args.from, where);
    const to = endNamed(args.to, to_app || to_window ? {} : where);
    return { op: "drag", ...where, from, to, to_app, to_window, button, duration_ms };
  },
  done: (it, { from, to }) => `Dragged ${POINT.parse(from) ? from : it} to ${to}`,
});

function endNamed(word: string, where: Where): Place {
  const at = POINT.parse(word);
  return at ? { at } : placeNamed(word, where);
}
