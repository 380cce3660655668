import { defineCommand, option, positional } from "../framework/command.ts";
import { oneOf, POINT, SIZE } from "../framework/values.ts";
import { usageError } from "../terminal/exit.ts";
import { ACTION, act } from "./shared/ask.ts";
import { ACTION_FLAGS, APP_ARGUMENT, WINDOW_FLAG } from "./shared/flags.ts";

const VERBS = ["focus", "minimize", "maximize", "restore", "hide", "close", "move", "resize"] as const;
const DONE = {
  focus: "Focused",
  minimize: "Minimized",
  maximize: "Maximized",
  restore: "Restored",
  hide: "Hid",
  close: "Asked to close",
  move: "Moved",
  resize: "Resized",
};

export const window = defineCommand({
  meta: { description: "Focus, minimize, maximize, hide, close, move or resize a window" },
  details: [
    "`close` asks, as the close button does: the app may answer with a dialog. `hide` hides all of the app's windows. `restore` undoes `minimize` and `maximize`.",
  ],
  args: {
    verb: positional(oneOf("VERB", VERBS), "What to do"),
    app: APP_ARGUMENT,
    ...WINDOW_FLAG,
    to: option(POINT, "For move: the screen point of its top left corner"),
    size: option(SIZE, "For resize: its new size"),
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Move a window": "desktop window move Mousepad --to 40,60",
    "On macOS, close one of several": "desktop window close TextEdit --window notes.txt",
    "On Linux, close one of several": "desktop window close Mousepad --window 'Find and Replace'",
  },
  async run({ args }) {
    const { verb, app, window, to, size } = args;
    const done = (): string => `${DONE[verb]} the window${verb === "hide" ? "s" : ""} of ${app}`;
    if (verb === "move" && to && !size) return act({ op: verb, app, window, position: to }, args, done);
    if (verb === "resize" && size && !to) return act({ op: verb, app, window, size }, args, done);
    if (verb !== "move" && verb !== "resize" && !to && !size)
      return act({ op: verb, app, window }, args, done);
    throw usageError(
      "move takes --to X,Y, resize takes --size WxH, and the other verbs take neither.",
      "See: desktop window --help",
    );
  },
});
