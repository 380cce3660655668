import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { defineCommand } from "../framework/command.ts";
import { INSTALLED_APP, nonblank } from "../framework/values.ts";
import { ACTION, act } from "./shared/act.ts";
import { ACTION_FLAGS, APP_ARGUMENT } from "./shared/flags.ts";

export const launch = defineCommand({
  summary: "Start an app and wait for its window",
  details: ["The app must be allowed. The command returns once a window can be observed."],
  args: { app: { value: INSTALLED_APP, help: "An installed app's name or id" } },
  flags: {
    background: { help: "Do not ask for the focus; on Linux the window manager may still give it" },
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: [{ says: "Start an editor and see its window", line: "desktop launch Mousepad --observe" }],
  run: (input) =>
    act({ op: "launch", app: input.app, background: input.background }, input, (it) => `Launched ${it}`),
});

export const open = defineCommand({
  summary: "Open a file or URL in an allowed app",
  details: ["The app that would open it must be allowed. It never runs an executable."],
  args: { item: { value: nonblank("PATH|URL", "file"), help: "A file, a folder, or a URL with its scheme" } },
  flags: {
    app: { value: INSTALLED_APP, help: "Open it in this app rather than the default one" },
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: [
    { says: "Open a file in an editor", line: "desktop open notes.txt --app Mousepad" },
    { says: "Open a page", line: "desktop open https://example.com --app Chromium" },
  ],
  run(input) {
    const url = existsSync(input.item) ? null : URL.parse(input.item);
    const item = url ? { url: url.href } : { path: resolve(input.item) };
    return act({ op: "open", item, app: input.app }, input, (it) => `Opened ${input.item} in ${it}`);
  },
});

export const activate = defineCommand({
  summary: "Bring an app to the front",
  args: { app: APP_ARGUMENT },
  flags: ACTION_FLAGS,
  ...ACTION,
  examples: [{ says: "Switch to an editor", line: "desktop activate Mousepad" }],
  run: (input) => act({ op: "activate", app: input.app }, input, (it) => `Activated ${it}`),
});

export const quit = defineCommand({
  summary: "Ask an app to quit",
  details: [
    "It never forces: an app with unsaved work may ask first. If the app is still running, the outcome is `unknown` (exit 4), and the JSON has `terminated: false`.",
  ],
  args: { app: APP_ARGUMENT },
  flags: ACTION_FLAGS,
  ...ACTION,
  examples: [{ says: "Quit a calculator", line: "desktop quit Galculator" }],
  run: (input) => act({ op: "quit", app: input.app }, input, (it) => `Quit ${it}`),
});
