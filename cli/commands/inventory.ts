import { defineCommand, positional } from "../framework/command.ts";
import type { WindowRow } from "../protocol/results.ts";
import { notify } from "../terminal/notice.ts";
import { printJson } from "../terminal/streams.ts";
import { printTable } from "../terminal/table.ts";
import { ask } from "./shared/ask.ts";
import { APP, APP_ARGUMENT } from "./shared/flags.ts";

export const apps = defineCommand({
  meta: { description: "List running apps, and whether each is allowed" },
  details: ["It never shows the window titles or content of an app that is not allowed."],
  args: {
    query: positional({ ...APP, name: "QUERY" }, "Keep the apps whose name or id has this text", {
      required: false,
    }),
  },
  examples: {
    "See what is running": "desktop apps",
    "Print the names of the allowed apps": "desktop apps --json | jq -r '.apps[] | select(.allowed).name'",
  },
  async run({ args: { query, json } }) {
    const result = await ask({ op: "apps", query });
    if (json) return printJson(result);
    printTable(
      ["NAME", "ID", "PID", "ALLOWED"],
      result.apps.map((app) => [
        app.name,
        app.bundle_id,
        `${app.pid}`,
        app.excluded ? "never" : app.allowed ? "yes" : "no",
      ]),
      ["NAME", "ID"],
    );
    if (result.apps.length === 0)
      await notify("info", query ? "No running app matches." : "No apps are running.");
    for (const warning of result.inventory_warnings) await notify("warn", warning);
  },
});

export const windows = defineCommand({
  meta: { description: "List an app's windows" },
  details: ["Give a window's id or title to `--window` in other commands."],
  args: { app: APP_ARGUMENT },
  examples: {
    "See the windows of an editor": "desktop windows Mousepad",
  },
  async run({ args: { app, json } }) {
    const result = await ask({ op: "windows", app });
    if (json) return printJson(result);
    printTable(["ID", "TITLE", "KIND", "AT", "SIZE", "STATE"], result.windows.map(cellsOf), ["TITLE"]);
    if (result.windows.length === 0) await notify("info", `${result.application_name} has no windows.`);
    for (const warning of result.inventory_warnings) await notify("warn", warning);
  },
});

function cellsOf(window: WindowRow): string[] {
  const { x, y, width, height } = window.bounds;
  const states = [
    window.is_key && "focused",
    window.is_modal && "modal",
    window.is_minimized ? "minimized" : !window.is_on_screen && "offscreen",
  ];
  return [
    `${window.window_id}`,
    window.window_title,
    window.kind,
    `${x},${y}`,
    `${width}x${height}`,
    states.filter(Boolean).join(","),
  ];
}
