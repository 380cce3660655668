import { defineCommand } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";
import { note, printJson } from "../terminal/streams.ts";
import { ask } from "./shared/ask.ts";

export const apps = defineCommand({
  summary: "List running apps, and whether each is allowed",
  details: ["It never shows the window titles or content of an app that is not allowed."],
  args: {
    query: {
      value: nonblank("QUERY", "app"),
      optional: true,
      help: "Keep the apps whose name or id has this text",
    },
  },
  examples: [
    { says: "See what is running", line: "desktop apps" },
    {
      says: "Print the names of the allowed apps",
      line: "desktop apps --json | jq -r '.apps[] | select(.allowed).name'",
    },
  ],
  async run({ query, json }) {
    const result = await ask({ op: "apps", query });
    if (json) return printJson(result);
    const [{ printTable }, { inert }] = await Promise.all([
      import("../terminal/table.ts"),
      import("../terminal/text.ts"),
    ]);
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
    if (result.apps.length === 0) note(query ? "No running app fits." : "No apps are running.");
    for (const warning of result.inventory_warnings) note(inert(warning));
  },
});
