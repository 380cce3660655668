import { call } from "../../client/call.ts";
import { isExcluded } from "../../policy/floor.ts";
import { editOwnGroup, ownGroupFile } from "../../policy/own-group.ts";
import { CLIPBOARD_RULE, type Rule, readRules } from "../../policy/rules.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Notice } from "../../terminal/notice.ts";
import { closest } from "../../tree/closest.ts";
import { quote } from "../../tree/spelling.ts";
import { knownApps, type NamedApp } from "./known-apps.ts";

interface Options {
  clipboard?: boolean;
}

interface Report {
  file: string;
  warnings: string[];
  notices: Notice[];
}

const CLIPBOARD: NamedApp = { name: "the clipboard", bundle_id: CLIPBOARD_RULE };

const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
const titleOf = (app: NamedApp): string =>
  app === CLIPBOARD || app.name === app.bundle_id ? app.name : `${app.name} (${app.bundle_id})`;

function rulesFor({ bundle_id }: NamedApp, effect: Rule["effect"], rules: Rule[]): Rule[] {
  return rules.filter((rule) => rule.effect === effect && same(rule.id, bundle_id));
}

function reportOf(notices: Notice[]): Report {
  return {
    file: ownGroupFile(),
    warnings: notices.flatMap(({ kind, text }) => (kind === "warn" ? [text] : [])),
    notices,
  };
}

/** Adds all of them to our own group file, or throws and adds none. */
export async function allowApps(
  names: string[],
  { clipboard }: Options = {},
): Promise<Report & { allowed: NamedApp[] }> {
  const notices: Notice[] = [];
  const apps = clipboard ? [CLIPBOARD] : [];
  for (const name of names) apps.push((await appNamed(name)) ?? (await unseenApp(name, notices)));
  const { rules, faults } = readRules();
  const [fault] = faults;
  if (fault) {
    throw new DesktopError(
      "POLICY_UNREADABLE",
      `Everything is denied while ${fault.file} cannot be read: ${fault.message}.`,
      "Correct or remove that file, then run this again.",
    );
  }
  for (const app of apps) checkAllowable(app, rules);

  await editOwnGroup({ add: apps.map((app) => app.bundle_id), remove: [] });
  const results = apps.map((app): Notice => {
    const earlier = rulesFor(app, "allow", rules);
    const elsewhere = earlier.find(({ file }) => file !== ownGroupFile());
    if (elsewhere)
      return { kind: "success", text: `Allowed ${titleOf(app)}. A rule in ${elsewhere.file} allows it too.` };
    return earlier.length > 0
      ? { kind: "info", text: `Already allowed: ${titleOf(app)}` }
      : { kind: "success", text: `Allowed ${titleOf(app)}` };
  });
  const reply = await call({ op: "reload" }, { start: false });
  if ("error" in reply && reply.error.code !== "HOST_UNAVAILABLE" && reply.error.code !== "NO_DISPLAY") {
    notices.push({
      kind: "warn",
      text: `The running host has not taken this in: ${reply.error.message} Run: desktop host reload`,
    });
  }
  return {
    allowed: apps.map(({ name, bundle_id }) => ({ name, bundle_id })),
    ...reportOf([...results, ...notices]),
  };
}

async function appNamed(name: string): Promise<NamedApp | undefined> {
  const fits = await knownApps(name, { start: true });
  const byId = fits.find((app) => same(app.bundle_id, name));
  const distinct = [...new Map(fits.map((app) => [app.bundle_id.toLowerCase(), app])).values()];
  if (byId || distinct.length < 2) return byId ?? distinct[0];
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    `${quote(name)} fits ${distinct.length} apps: ${distinct.map(titleOf).join(", ")}.`,
    "Give the id of the one you mean.",
  );
}

/** A program that is neither installed nor running can be allowed by the id that it will have. */
async function unseenApp(name: string, notices: Notice[]): Promise<NamedApp> {
  const app = { name, bundle_id: name };
  if (isExcluded({ bundleId: name })) return app;
  const known = await knownApps(undefined, { start: false });
  const meant = closest(
    name,
    known.flatMap(({ name, bundle_id }) => [name, bundle_id]),
  );
  const suggestion = meant && `Did you mean ${quote(meant)}?`;
  if (/[\s/]|^\d+$/.test(name)) {
    throw new DesktopError(
      "APP_NOT_FOUND",
      `No running or installed app is called ${quote(name)}.`,
      suggestion ?? "Start it, then see: desktop apps",
    );
  }
  notices.push({
    kind: "warn",
    text: `No running or installed app has the id ${quote(name)}. ${suggestion ?? "The rule holds once one does."}`,
  });
  return app;
}

function checkAllowable(app: NamedApp, rules: Rule[]): void {
  if (app.excluded || isExcluded({ bundleId: app.bundle_id })) {
    throw new DesktopError(
      "TARGET_EXCLUDED",
      `${titleOf(app)} asks for passwords or grants permissions, and can never be allowed.`,
      "Do that step yourself.",
    );
  }
  const [denial] = rulesFor(app, "deny", rules);
  if (denial) {
    throw new DesktopError(
      app === CLIPBOARD ? "CLIPBOARD_NOT_ALLOWED" : "APP_NOT_ALLOWED",
      `A deny rule in ${denial.file} wins over any rule that allows ${titleOf(app)}. Nothing was changed.`,
      `Remove Computer(${denial.id}) from deny: in that file.`,
    );
  }
}

/** Takes every app that a name fits out of our own group file. */
export async function revokeApps(
  names: string[],
  { clipboard }: Options = {},
): Promise<Report & { revoked: string[]; still_allowed: Rule[] }> {
  const { rules } = readRules();
  const apps = clipboard ? [CLIPBOARD] : [];
  const notices: Notice[] = [];
  for (const name of names) {
    const fits = [...(await knownApps(name, { start: true })), { name, bundle_id: name }];
    const listed = fits.filter((app) => rulesFor(app, "allow", rules).length > 0);
    if (listed.length === 0 && fits.length === 1) notices.push(notListed(name, rules));
    else apps.push(...(listed.length > 0 ? listed : fits.slice(0, 1)));
  }
  await editOwnGroup({ add: [], remove: apps.map((app) => app.bundle_id) });

  const revoked: string[] = [];
  const still_allowed: Rule[] = [];
  for (const app of apps.filter(
    (app, index) => apps.findIndex((other) => same(other.bundle_id, app.bundle_id)) === index,
  )) {
    const allowing = rulesFor(app, "allow", rules);
    const denied = rulesFor(app, "deny", rules).length > 0;
    const elsewhere = denied ? [] : allowing.filter(({ file }) => file !== ownGroupFile());
    still_allowed.push(...elsewhere);
    for (const { file } of elsewhere) {
      notices.push({
        kind: "warn",
        text: `A rule in ${file} still allows ${titleOf(app)}. Remove it there: desktop edits only its own file.`,
      });
    }
    if (elsewhere.length > 0) continue;
    if (allowing.length > 0) revoked.push(app.bundle_id);
    notices.push(
      allowing.length > 0
        ? { kind: "success", text: `Revoked ${titleOf(app)}` }
        : { kind: "info", text: `Was not allowed: ${titleOf(app)}` },
    );
  }
  return { revoked, still_allowed, ...reportOf(notices) };
}

function notListed(name: string, rules: Rule[]): Notice {
  const meant = closest(
    name,
    rules.map(({ id }) => id),
  );
  return {
    kind: "warn",
    text: `No rule and no app has the name ${quote(name)}. ${meant ? `Did you mean ${meant}?` : "See: desktop policy"}`,
  };
}
