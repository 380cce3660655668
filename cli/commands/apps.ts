import { defineCommand, positional } from "../framework/command.ts";
import { notify } from "../terminal/notice.ts";
import { printJson } from "../terminal/streams.ts";
import { ask } from "./shared/ask.ts";
import { APP } from "./shared/flags.ts";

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
    const { printTable } = await import("../terminal/table.ts");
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
