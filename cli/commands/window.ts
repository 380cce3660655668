import { defineCommand } from "../framework/command.ts";
import { oneOf, POINT, SIZE } from "../framework/values.ts";
import { usageError } from "../terminal/exit.ts";
import { ACTION, act } from "./shared/act.ts";
import { ACTION_FLAGS, APP_ARGUMENT, WINDOW_FLAG } from "./shared/flags.ts";

const VERBS = ["focus", "minimize", "restore", "close", "move", "resize"] as const;
const DONE = {
  focus: "Focused",
  minimize: "Minimized",
  restore: "Restored",
  close: "Asked to close",
  move: "Moved",
  resize: "Resized",
};

export const window = defineCommand({
  summary: "Focus, minimize, restore, close, move or resize a window",
  details: ["`close` asks, as the close button does: the app may answer with a dialog."],
  args: { verb: { value: oneOf("VERB", VERBS), help: "What to do" }, app: APP_ARGUMENT },
  flags: {
    ...WINDOW_FLAG,
    to: { value: POINT, help: "For move: the screen point of its top left corner" },
    size: { value: SIZE, help: "For resize: its new size" },
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: [
    { says: "Move a window", line: "desktop window move Mousepad --to 40,60" },
    { says: "Close one of several", line: "desktop window close Mousepad --window 'Find and Replace'" },
  ],
  async run(input) {
    const { verb, app, window, to, size } = input;
    const done = (): string => `${DONE[verb]} the window of ${app}`;
    if (verb === "move" && to && !size) return act({ op: verb, app, window, position: to }, input, done);
    if (verb === "resize" && size && !to) return act({ op: verb, app, window, size }, input, done);
    if (verb !== "move" && verb !== "resize" && !to && !size)
      return act({ op: verb, app, window }, input, done);
    throw usageError(
      "move takes --to X,Y, resize takes --size WxH, and the other verbs take neither.",
      "See: desktop window --help",
    );
  },
});
