import { homedir } from "node:os";
import { defineCommand } from "../framework/command.ts";
import { isExcluded } from "../policy/floor.ts";
import { EXIT } from "../terminal/exit.ts";
import { type Notice, printNotices } from "../terminal/notice.ts";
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
    const { allowedIds, CLIPBOARD_RULE, readRules } = await import("../policy/rules.ts");
    const { ownGroupFile } = await import("../policy/own-group.ts");
    const { rules, faults } = readRules();
    const ids = allowedIds({ rules, faults });
    const holds = (id: string): boolean => ids.has(id.toLowerCase()) && !isExcluded({ bundleId: id });
    if (json) {
      const allowed = [...ids].filter((id) => id !== CLIPBOARD_RULE && holds(id));
      printJson({ allowed, clipboard: holds(CLIPBOARD_RULE), rules, faults, own_file: ownGroupFile() });
    } else {
      const ruleCell = (id: string, effect: string): string =>
        effect === "allow" && !holds(id) ? "overruled" : effect;
      printTable(
        ["RULE", "ID", "FILE"],
        rules.map(({ id, effect, file }) => [ruleCell(id, effect), id, withTilde(file)]),
      );
      if (rules.length + faults.length === 0) note("No app is allowed. To allow one: desktop allow APP");
      await printNotices(
        faults.map(
          ({ file, message }): Notice => ({
            kind: "warn",
            text: `Everything is denied until ${file} is corrected: ${message}.`,
          }),
        ),
      );
    }
    return faults.length > 0 ? EXIT.no : EXIT.done;
  },
});

function withTilde(file: string): string {
  return isTerminal(STDOUT) && file.startsWith(`${homedir()}/`) ? `~${file.slice(homedir().length)}` : file;
}
