import { defineCommand, option, positional } from "../framework/command.ts";
import { duration, nonblank, oneOf, POINT, WINDOW } from "../framework/values.ts";
import type { Place } from "../protocol/requests.ts";
import { DESKTOP_BUTTONS } from "../protocol/vocabulary.ts";
import { ACTION, act } from "./shared/ask.ts";
import type { Where } from "./shared/choose-target.ts";
import { ACTION_FLAGS, APP, WHERE_FLAGS } from "./shared/flags.ts";
import { placeNamed, whereOf } from "./shared/where.ts";

export const drag = defineCommand({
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
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Move a card on a board": `desktop drag 'listItem "Pay rent"' 'list "Done"' --app Chromium`,
    "Drag between two points": "desktop drag 200,150 420,150 --app Mousepad",
  },
  async run({ args }) {
    const { "to-app": to_app, "to-window": to_window, button, duration: duration_ms } = args;
    const where = await whereOf(args);
    const ends = {
      from: endNamed(args.from, where),
      to: endNamed(args.to, to_app || to_window ? {} : where),
    };
    const request = { op: "drag", ...where, ...ends, to_app, to_window, button, duration_ms } as const;
    await act(request, args, (it) => `Dragged ${it} to ${args.to}`);
  },
});

function endNamed(word: string, where: Where): Place {
  const at = POINT.parse(word);
  return at ? { at } : placeNamed(word, where);
}
