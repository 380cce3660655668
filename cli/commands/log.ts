import { defineCommand, option, type Value } from "../framework/command.ts";
import { duration, integer, nonblank } from "../framework/values.ts";
import type { JournalEntry } from "../protocol/results.ts";
import { EXIT } from "../terminal/exit.ts";
import { isTerminal, note, print, printJson, STDOUT } from "../terminal/streams.ts";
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
    // Date.parse takes February 31 for a day in March.
    return date && moment >= 0 && new Date(date).toJSON().startsWith(date) ? moment : undefined;
  },
};

export const log = defineCommand({
  meta: { description: "Show the journal of actions" },
  details: [
    "The oldest comes first. Typed text is never stored. An action that was cut short reads as `unknown`.",
    "With `--once` the exit code says what became of the key: 0 completed, 1 not sent in the 30 days that the journal holds, 4 unknown. After `--forget` its action is sent again, and its entries stay without the key; it exits 1 if no action was sent with it.",
    "`--json` gives `entries`, each with `id`, `time`, `op` and `outcome`, and where they apply `app`, `bundle_id`, `pid`, `target`, `once`, `delivery` and `error_code`.",
  ],
  args: {
    app: option(APP, "Only this app's"),
    since: option(SINCE, "Only since this long ago (10m, 2d) or this date (2026-03-14T09:30)"),
    limit: option(integer(1, 100_000), "Only the newest N"),
    once: option(nonblank("KEY"), "Only the actions with this key", { excludes: ["app", "since", "limit"] }),
    forget: option(nonblank("KEY"), "Forget this key", { excludes: ["app", "since", "limit", "once"] }),
  },
  examples: {
    "See what was done to an editor in the last hour": "desktop log --app Mousepad --since 1h",
    "List the actions whose outcome is in doubt": `desktop log --json | jq '.entries[] | select(.outcome == "unknown")'`,
    "Let an action be sent again, if it was": "desktop log --forget invoice-42 || echo 'It was never sent'",
  },
  async run({ args: { app, since, limit, once, forget, json } }) {
    if (forget) return forgetKey(forget, json);
    const { entries, truncated } = await ask({ op: "log", app, since_ms: since, limit, once });
    if (json) printJson({ entries, truncated });
    else {
      const header = ["TIME", "OUTCOME", "ACTION", "APP", "TARGET", "ERROR", "ONCE"];
      printTable(header, entries.map(cellsOf), ["APP", "TARGET", "ONCE"]);
      if (entries.length === 0) note(app || since || once ? "No action fits." : "The journal is empty.");
      if (truncated && !limit && !once) note("There are older entries. Raise --limit to see them.");
    }
    if (!once) return EXIT.done;
    const sent = entries.findLast(({ outcome }) => outcome !== "refused");
    if (!sent) return EXIT.no;
    return sent.outcome === "completed" ? EXIT.done : EXIT.unknown;
  },
});

async function forgetKey(once: string, json: boolean): Promise<number> {
  const result = await ask({ op: "forget", once });
  if (json) printJson(result);
  else if (result.forgotten) print("Forgot the key. Its action can be sent again.");
  else note("No action was sent with that key.");
  return result.forgotten ? EXIT.done : EXIT.no;
}

function cellsOf({ time, outcome, op, app, target, error_code, once }: JournalEntry): string[] {
  const when = isTerminal(STDOUT) ? localTime(time).slice("2026-".length) : time;
  return [when, outcome, op, app ?? "", target ?? "", error_code ?? "", once ?? ""];
}
