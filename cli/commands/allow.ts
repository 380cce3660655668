import { defineCommand, positional, toggle } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { printNotices } from "../terminal/notice.ts";
import { printJson } from "../terminal/streams.ts";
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
