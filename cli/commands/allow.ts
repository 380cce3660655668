import { defineCommand } from "../framework/command.ts";
import { INSTALLED_APP, nonblank } from "../framework/values.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { printNotices } from "../terminal/notice.ts";
import { printJson } from "../terminal/streams.ts";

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
  summary: "Let desktop read and drive these apps",
  details: [
    "Nothing is allowed until you say so. An allowed app can be made to do all that it can do: a terminal runs commands, and an editor saves files.",
    "It writes only `desktop.yaml` among the group files, and needs no display. It changes nothing if a name fits several apps, if a `deny:` rule wins, or if the app asks for passwords or grants permissions.",
  ],
  args: {
    apps: {
      value: INSTALLED_APP,
      optional: true,
      many: true,
      help: "A running or installed app's name, or any id",
    },
  },
  flags: { clipboard: { help: "Allow the clipboard commands" } },
  examples: [
    { says: "Allow two apps", line: "desktop allow Mousepad Galculator" },
    { says: "Allow reading and writing the clipboard", line: "desktop allow --clipboard" },
  ],
  async run({ apps, clipboard, json }) {
    requireSome("allow", apps, clipboard);
    const { allowApps } = await import("./shared/allow-list.ts");
    const { notices, ...report } = await allowApps(apps, { clipboard });
    if (json) printJson(report);
    else await printNotices(notices);
  },
});

export const revoke = defineCommand({
  summary: "Take apps off the allow list",
  details: [
    "It holds from the next request. If another group file still allows the app, it names that file and exits 1.",
  ],
  args: {
    apps: { value: nonblank("APP", allowedNow), optional: true, many: true, help: "An app's name or id" },
  },
  flags: { clipboard: { help: "Turn the clipboard commands off" } },
  examples: [{ says: "Stop driving an editor", line: "desktop revoke Mousepad" }],
  async run({ apps, clipboard, json }) {
    requireSome("revoke", apps, clipboard);
    const { revokeApps } = await import("./shared/allow-list.ts");
    const { notices, ...report } = await revokeApps(apps, { clipboard });
    if (json) printJson(report);
    else await printNotices(notices);
    return report.still_allowed.length > 0 ? EXIT.no : EXIT.done;
  },
});
