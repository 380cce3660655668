import { existsSync } from "node:fs";
import { option, positional, toggle } from "../framework/command.ts";
import { nonblank, oneOf, POINT, SIZE, text } from "../framework/values.ts";
import { usageError } from "../terminal/exit.ts";
import { defineAction } from "./shared/action.ts";
import { APP_ARGUMENT, INSTALLED_APP, TIMEOUT, WINDOW_FLAG } from "./shared/flags.ts";

export const launch = defineAction({
  meta: { description: "Start an app and wait for its window" },
  details: [
    "The app must be allowed. The command returns once a window can be observed.",
    "On Linux an app that is given arguments starts in the current folder.",
    "On macOS give a file by its full path.",
  ],
  args: {
    app: positional(INSTALLED_APP, "An installed app's name or id"),
    args: positional(text("ARG"), "For the app's own command line. Put -- before them", {
      required: false,
      many: true,
    }),
    background: toggle("Do not ask for the focus. On Linux the window manager may still give it"),
    timeout: option(TIMEOUT, "How long to wait for its window"),
  },
  examples: {
    "Start an editor and see its window": "desktop launch Mousepad --observe",
  },
  request: ({ app, args, background, timeout }) => ({
    op: "launch",
    app,
    args: args.length > 0 ? args : undefined,
    background,
    timeout_ms: timeout,
  }),
  done: (it) => `Launched ${it}`,
});

export const open = defineAction({
  meta: { description: "Open a file or URL in an allowed app" },
  details: ["The app that would open it must be allowed. It never runs an executable."],
  args: {
    item: positional(nonblank("PATH|URL", "file"), "A file, a folder, or a URL with its scheme"),
    app: option(INSTALLED_APP, "Open it in this app rather than the default one"),
    timeout: option(TIMEOUT, "How long to wait for its window"),
  },
  examples: {
    "Open a file in an editor": "desktop open notes.txt --app Mousepad",
    "Open a page": "desktop open https://example.com --app Chromium",
  },
  async request({ item, app, timeout }) {
    const { fullPath } = await import("./shared/files.ts");
    const url = existsSync(item) ? null : URL.parse(item);
    return { op: "open", item: url ? { url: url.href } : { path: fullPath(item) }, app, timeout_ms: timeout };
  },
  done: (it, { item }) => `Opened ${item} in ${it}`,
});

export const activate = defineAction({
  meta: { description: "Bring an app to the front" },
  args: { app: APP_ARGUMENT },
  examples: {
    "Switch to an editor": "desktop activate Mousepad",
  },
  request: ({ app }) => ({ op: "activate", app }),
  done: (it) => `Activated ${it}`,
});

export const quit = defineAction({
  meta: { description: "Ask an app to quit" },
  details: [
    "It never forces: an app with unsaved work may ask first. If the app is still running, the outcome is `unknown` (exit 4), and the JSON has `terminated: false`.",
  ],
  args: { app: APP_ARGUMENT, timeout: option(TIMEOUT, "How long to wait for it to end") },
  examples: {
    "Quit a calculator": "desktop quit Galculator",
  },
  request: ({ app, timeout }) => ({ op: "quit", app, timeout_ms: timeout }),
  done: (it) => `Quit ${it}`,
});

const WINDOW_DONE = {
  focus: "Focused",
  minimize: "Minimized",
  maximize: "Maximized",
  restore: "Restored",
  hide: "Hid",
  close: "Asked to close",
  move: "Moved",
  resize: "Resized",
};
const WINDOW_VERBS = Object.keys(WINDOW_DONE) as (keyof typeof WINDOW_DONE)[];

export const window = defineAction({
  meta: { description: "Focus, minimize, maximize, hide, close, move or resize a window" },
  details: [
    "`close` asks, as the close button does: the app may answer with a dialog. `hide` hides all of the app's windows. `restore` undoes `minimize` and `maximize`.",
  ],
  args: {
    verb: positional(oneOf("VERB", WINDOW_VERBS), "What to do"),
    app: APP_ARGUMENT,
    ...WINDOW_FLAG,
    to: option(POINT, "For move: the screen point of its top left corner"),
    size: option(SIZE, "For resize: its new size"),
  },
  examples: {
    "Move a window": "desktop window move Mousepad --to 40,60",
    "On macOS, close one of several": "desktop window close TextEdit --window notes.txt",
    "On Linux, close one of several": "desktop window close Mousepad --window 'Find and Replace'",
  },
  request({ verb, app, window, to, size }) {
    if (verb === "move" && to && !size) return { op: verb, app, window, position: to };
    if (verb === "resize" && size && !to) return { op: verb, app, window, size };
    if (verb !== "move" && verb !== "resize" && !to && !size) return { op: verb, app, window };
    throw usageError(
      "move takes --to X,Y, resize takes --size WxH, and the other verbs take neither.",
      "See: desktop window --help",
    );
  },
  done: (_, { verb, app }) => `${WINDOW_DONE[verb]} the window${verb === "hide" ? "s" : ""} of ${app}`,
});
