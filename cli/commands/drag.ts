import { defineCommand } from "../framework/command.ts";
import { APP, duration, nonblank, oneOf, POINT, WINDOW } from "../framework/values.ts";
import type { Place } from "../protocol/requests.ts";
import { DESKTOP_BUTTONS } from "../protocol/vocabulary.ts";
import { ACTION, act } from "./shared/act.ts";
import { ACTION_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { placeNamed, type Where, whereOf } from "./shared/where.ts";

export const drag = defineCommand({
  summary: "Drag from one element or point to another",
  details: ["The apps at both ends must be allowed."],
  args: {
    from: { value: nonblank("FROM"), help: "A target, or a screen point as X,Y" },
    to: { value: nonblank("TO"), help: "The same, for where to let go" },
  },
  flags: {
    "to-app": { value: APP, help: "The app in which TO lies, if it is another" },
    "to-window": { value: WINDOW, help: "The window in which TO lies, if it is another" },
    button: { value: oneOf("BUTTON", DESKTOP_BUTTONS), help: "Which button to hold (default: left)" },
    duration: { value: duration(10_000), help: "How long the move takes" },
    ...WHERE_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: [
    {
      says: "Move a card on a board",
      line: `desktop drag 'listItem "Pay rent"' 'list "Done"' --app Chromium`,
    },
    { says: "Drag between two points", line: "desktop drag 200,150 420,150 --app Mousepad" },
  ],
  async run(input) {
    const { "to-app": to_app, "to-window": to_window, button, duration: duration_ms } = input;
    const where = await whereOf(input);
    const ends = {
      from: endNamed(input.from, where),
      to: endNamed(input.to, to_app || to_window ? {} : where),
    };
    const request = { op: "drag", ...where, ...ends, to_app, to_window, button, duration_ms } as const;
    await act(request, input, (it) => `Dragged ${it} to ${input.to}`);
  },
});

function endNamed(word: string, where: Where): Place {
  const at = POINT.parse(word);
  return at ? { at } : placeNamed(word, where);
}
