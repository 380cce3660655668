import { homedir } from "node:os";
import { defineCommand } from "../framework/command.ts";
import { isExcluded } from "../policy/floor.ts";
import { EXIT } from "../terminal/exit.ts";
import { notify } from "../terminal/notice.ts";
import { isTerminal, note, printJson, STDOUT } from "../terminal/streams.ts";
import { printTable } from "../terminal/table.ts";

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
      printJson({
        allowed,
        clipboard: holds(CLIPBOARD_RULE),
        rules,
        faults,
        warnings,
        own_file: ownGroupFile(),
      });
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
