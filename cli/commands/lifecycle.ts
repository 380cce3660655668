import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { defineCommand, option, positional, toggle } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";
import { ACTION, act } from "./shared/ask.ts";
import { ACTION_FLAGS, APP_ARGUMENT, INSTALLED_APP, TIMEOUT } from "./shared/flags.ts";

export const launch = defineCommand({
  meta: { description: "Start an app and wait for its window" },
  details: ["The app must be allowed. The command returns once a window can be observed."],
  args: {
    app: positional(INSTALLED_APP, "An installed app's name or id"),
    background: toggle("Do not ask for the focus. On Linux the window manager may still give it"),
    timeout: option(TIMEOUT, "How long to wait for its window"),
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Start an editor and see its window": "desktop launch Mousepad --observe",
  },
  run: ({ args }) =>
    act(
      { op: "launch", app: args.app, background: args.background, timeout_ms: args.timeout },
      args,
      (it) => `Launched ${it}`,
    ),
});

export const open = defineCommand({
  meta: { description: "Open a file or URL in an allowed app" },
  details: ["The app that would open it must be allowed. It never runs an executable."],
  args: {
    item: positional(nonblank("PATH|URL", "file"), "A file, a folder, or a URL with its scheme"),
    app: option(INSTALLED_APP, "Open it in this app rather than the default one"),
    timeout: option(TIMEOUT, "How long to wait for its window"),
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "Open a file in an editor": "desktop open notes.txt --app Mousepad",
    "Open a page": "desktop open https://example.com --app Chromium",
  },
  run({ args }) {
    const url = existsSync(args.item) ? null : URL.parse(args.item);
    const item = url ? { url: url.href } : { path: resolve(args.item) };
    return act(
      { op: "open", item, app: args.app, timeout_ms: args.timeout },
      args,
      (it) => `Opened ${args.item} in ${it}`,
    );
  },
});

export const activate = defineCommand({
  meta: { description: "Bring an app to the front" },
  args: { app: APP_ARGUMENT, ...ACTION_FLAGS },
  ...ACTION,
  examples: {
    "Switch to an editor": "desktop activate Mousepad",
  },
  run: ({ args }) => act({ op: "activate", app: args.app }, args, (it) => `Activated ${it}`),
});

export const quit = defineCommand({
  meta: { description: "Ask an app to quit" },
  details: [
    "It never forces: an app with unsaved work may ask first. If the app is still running, the outcome is `unknown` (exit 4), and the JSON has `terminated: false`.",
  ],
  args: { app: APP_ARGUMENT, timeout: option(TIMEOUT, "How long to wait for it to end"), ...ACTION_FLAGS },
  ...ACTION,
  examples: {
    "Quit a calculator": "desktop quit Galculator",
  },
  run: ({ args }) => act({ op: "quit", app: args.app, timeout_ms: args.timeout }, args, (it) => `Quit ${it}`),
});
