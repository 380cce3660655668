import { defineCommand, option, type Value } from "../framework/command.ts";
import { duration, integer } from "../framework/values.ts";
import type { JournalEntry } from "../protocol/results.ts";
import { isTerminal, note, printJson, STDOUT } from "../terminal/streams.ts";
import { printTable } from "../terminal/table.ts";
import { localTime } from "../terminal/text.ts";
import { ask } from "./shared/ask.ts";
import { APP } from "./shared/flags.ts";

/** In Unix milliseconds. Without a zone, a date or time is local. */
const SINCE: Value<number> = {
  name: "WHEN",
  expected: "a duration such as 10m or 2d, or a date such as 2026-03-14 or 2026-03-14T09:30",
  parse(given) {
    const ago = duration().parse(given);
    if (ago !== undefined) return Math.max(0, Date.now() - ago);
    const [, date, time = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:.+))?$/.exec(given) ?? [];
    const moment = Date.parse(`${date}T${time}`);
    return date && moment >= 0 ? moment : undefined;
  },
};

export const log = defineCommand({
  meta: { description: "Show the journal of actions" },
  details: [
    "The oldest comes first. Typed text is never stored. An action that was cut short reads as `unknown`.",
    "`--json` gives `entries`, each with `id`, `time`, `op` and `outcome`, and where they apply `app`, `bundle_id`, `pid`, `target`, `once`, `delivery` and `error_code`.",
  ],
  args: {
    app: option(APP, "Only this app's"),
    since: option(SINCE, "Only since this long ago (10m, 2d) or this date (2026-03-14T09:30)"),
    limit: option(integer(1, 100_000), "Only the newest N"),
  },
  examples: {
    "See what was done to an editor in the last hour": "desktop log --app Mousepad --since 1h",
    "List the actions whose outcome is in doubt": `desktop log --json | jq '.entries[] | select(.outcome == "unknown")'`,
  },
  async run({ args: { app, since, limit, json } }) {
    const result = await ask({ op: "log", app, since_ms: since, limit });
    if (json) return printJson(result);
    const header = ["TIME", "OUTCOME", "ACTION", "APP", "TARGET", "ERROR", "ONCE"];
    printTable(header, result.entries.map(cellsOf), ["APP", "TARGET", "ONCE"]);
    if (result.entries.length === 0) note(app || since ? "No action fits." : "The journal is empty.");
    if (result.truncated && !limit) note("There are older entries. Raise --limit to see them.");
  },
});

function cellsOf({
  time,
  outcome,
  op,
  app = "",
  target = "",
  error_code = "",
  once = "",
}: JournalEntry): string[] {
  return [
    isTerminal(STDOUT) ? localTime(time).slice("2026-".length) : time,
    outcome,
    op,
    app,
    target,
    error_code,
    once,
  ];
}
