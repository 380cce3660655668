import { homedir } from "node:os";
import { defineCommand, positional, toggle } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";
import { isExcluded } from "../policy/floor.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { notify, printNotices } from "../terminal/notice.ts";
import { isTerminal, note, printJson, STDOUT } from "../terminal/streams.ts";
import { printTable } from "../terminal/table.ts";
import { INSTALLED_APP } from "./shared/flags.ts";

async function allowedNow(): Promise<string[]> {
  const { CLIPBOARD_RULE, readRules } = await import("../policy/rules.ts");
  return readRules().rules.flatMap(({ id, effect }) =>
    effect === "allow" && id !== CLIPBOARD_RULE ? [id] : [],
  );
}

function requireSome(verb: string, apps: string[], clipboard?: true): void {
  if (apps.length === 0 && !clipboard)
    throw usageError(`${verb} needs APP or --clipboard.`, "See: desktop apps");
}

export const allow = defineCommand({
  meta: { description: "Let desktop read and drive these apps" },
  details: [
    "Nothing is allowed until you say so. An allowed app can be made to do all that it can do: a terminal runs commands, and an editor saves files.",
    "It writes only `desktop.yaml` among the group files, and needs no display. It changes nothing if a name fits several apps, if a `deny:` rule wins, or if the app asks for passwords or grants permissions.",
  ],
  args: {
    apps: positional(INSTALLED_APP, "A running or installed app's name, or any id", {
      required: false,
      many: true,
    }),
    clipboard: toggle("Allow the clipboard commands"),
  },
  examples: {
    "Allow two apps": "desktop allow Mousepad Galculator",
    "Allow reading and writing the clipboard": "desktop allow --clipboard",
  },
  async run({ args: { apps, clipboard, json } }) {
    requireSome("allow", apps, clipboard);
    const { allowApps } = await import("./shared/allow-list.ts");
    const { notices, ...report } = await allowApps(apps, { clipboard });
    if (json) printJson(report);
    else await printNotices(notices);
  },
});

export const revoke = defineCommand({
  meta: { description: "Take apps off the allow list" },
  details: [
    "It holds from the next request. If another group file still allows the app, it names that file and exits 1.",
  ],
  args: {
    apps: positional(nonblank("APP", allowedNow), "An app's name or id", { required: false, many: true }),
    clipboard: toggle("Turn the clipboard commands off"),
  },
  examples: {
    "Stop driving an editor": "desktop revoke Mousepad",
  },
  async run({ args: { apps, clipboard, json } }) {
    requireSome("revoke", apps, clipboard);
    const { revokeApps } = await import("./shared/allow-list.ts");
    const { notices, ...report } = await revokeApps(apps, { clipboard });
    if (json) printJson(report);
    else await printNotices(notices);
    return report.still_allowed.length > 0 ? EXIT.no : EXIT.done;
  },
});

export const policy = defineCommand({
  meta: { description: "Show the allow list, and the file of each rule" },
  details: [
    "It shows the group files as they are now. A rule added by hand holds from `desktop host reload`; a removed one stops at once.",
    "If a group file cannot be read, everything is denied, and it exits 1.",
  ],
  examples: {
    "List the ids that are allowed": "desktop policy --json | jq -r '.allowed[]'",
  },
  async run({ args: { json } }) {
    const { allowedIds, CLIPBOARD_RULE, describeDenial, readRules } = await import("../policy/rules.ts");
    const { ownGroupFile } = await import("../policy/own-group.ts");
    const { denialFinder } = await import("./shared/allow-list.ts");
    const { rules: all, faults } = readRules();
    const findDenial = await denialFinder(all);
    const overruled = new Map(
      all.flatMap(({ id, effect }) => {
        const denial = effect === "allow" && findDenial({ name: id, bundle_id: id });
        return denial ? [[denial, id] as const] : [];
      }),
    );
    // A lone word that denies no allowed app is taken for another tool's rule.
    const rules = all.filter((rule) => !rule.bare || overruled.has(rule));
    const ids = allowedIds({ rules, faults });
    const holds = (id: string): boolean =>
      ids.has(id.toLowerCase()) && !isExcluded({ bundleId: id }) && !findDenial({ name: id, bundle_id: id });
    const warnings = rules.flatMap((rule) => {
      const id = overruled.get(rule) ?? rule.id;
      const isRight = !rule.misspelt && id.toLowerCase() === rule.id.toLowerCase();
      return isRight ? [] : [`${id} is denied in ${describeDenial(rule, id)}`];
    });
    if (json) {
      const allowed = [...ids].filter((id) => id !== CLIPBOARD_RULE && holds(id));
      const clipboard = holds(CLIPBOARD_RULE);
      printJson({ allowed, clipboard, rules, faults, warnings, own_file: ownGroupFile() });
    } else {
      const ruleCell = (id: string, effect: string): string =>
        effect === "allow" && !holds(id) ? "overruled" : effect;
      printTable(
        ["RULE", "ID", "FILE"],
        rules.map(({ id, effect, file }) => [ruleCell(id, effect), id, withTilde(file)]),
      );
      if (rules.length + faults.length === 0) note("No app is allowed. To allow one: desktop allow APP");
      for (const text of warnings) await notify("warn", text);
      for (const { file, message } of faults) {
        await notify("warn", `Everything is denied until ${file} is corrected: ${message}.`);
      }
    }
    return faults.length > 0 ? EXIT.no : EXIT.done;
  },
});

function withTilde(file: string): string {
  return isTerminal(STDOUT) && file.startsWith(`${homedir()}/`) ? `~${file.slice(homedir().length)}` : file;
}
