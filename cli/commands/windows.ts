import { defineCommand } from "../framework/command.ts";
import type { WindowRow } from "../protocol/results.ts";
import { note, printJson } from "../terminal/streams.ts";
import { printTable } from "../terminal/table.ts";
import { inert } from "../terminal/text.ts";
import { ask } from "./shared/ask.ts";
import { APP_ARGUMENT } from "./shared/flags.ts";

export const windows = defineCommand({
  summary: "List an app's windows",
  details: ["Give a window's id or title to `--window` in other commands."],
  args: { app: APP_ARGUMENT },
  examples: [{ says: "See the windows of an editor", line: "desktop windows Mousepad" }],
  async run({ app, json }) {
    const result = await ask({ op: "windows", app });
    if (json) return printJson(result);
    printTable(["ID", "TITLE", "KIND", "AT", "SIZE", "STATE"], result.windows.map(cellsOf), ["TITLE"]);
    if (result.windows.length === 0) note(`${inert(result.application_name)} has no windows.`);
    for (const warning of result.inventory_warnings) note(inert(warning));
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
