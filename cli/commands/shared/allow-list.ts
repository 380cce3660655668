import { call } from "../../client/call.ts";
import { foreignHome } from "../../client/dial.ts";
import { isExcluded } from "../../policy/floor.ts";
import { editOwnGroup, ownGroupFile } from "../../policy/own-group.ts";
import { CLIPBOARD_RULE, denialOf, describeDenial, type Rule, readRules } from "../../policy/rules.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { platform } from "../../system/platform.ts";
import type { Notice } from "../../terminal/notice.ts";
import { closest } from "../../tree/labels.ts";
import { quote } from "../../tree/spelling.ts";
import { knownApps, type NamedApp } from "./known-apps.ts";

interface Report {
  file: string;
  warnings: string[];
  notices: Notice[];
}

const CLIPBOARD: NamedApp = { name: "the clipboard", bundle_id: CLIPBOARD_RULE };

const warning = (text: string): Notice => ({ kind: "warn", text });
const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
const titleOf = (app: NamedApp): string =>
  app === CLIPBOARD || app.name === app.bundle_id ? app.name : `${app.name} (${app.bundle_id})`;

const onePerId = (apps: NamedApp[]): NamedApp[] =>
  apps.filter((app, index) => index === apps.findIndex((other) => same(other.bundle_id, app.bundle_id)));

function rulesAllowing({ bundle_id }: NamedApp, rules: Rule[]): Rule[] {
  return rules.filter((rule) => rule.effect === "allow" && same(rule.id, bundle_id));
}

/** Gives a function that finds an app's denial under any of the names that it is installed with. */
export async function denialFinder(rules: Rule[]): Promise<(app: NamedApp) => Rule | undefined> {
  const mayNeedNames = platform() === "linux" && rules.some(({ effect }) => effect === "deny");
  const installed = mayNeedNames ? (await import("../../system/xdg/installed.ts")).installedApps() : [];
  return ({ name, bundle_id }) =>
    denialOf(rules, installed.find((app) => same(app.bundleId, bundle_id)) ?? { name, bundleId: bundle_id });
}

function reportOf(notices: Notice[]): Report {
  const warnings = notices.flatMap(({ kind, text }) => (kind === "warn" ? [text] : []));
  return { file: ownGroupFile(), warnings, notices };
}

/** Adds all of them to our own group file, or throws and adds none. */
export async function allowApps(
  names: string[],
  { clipboard = false } = {},
): Promise<Report & { allowed: NamedApp[] }> {
  const notices: Notice[] = [];
  const apps = clipboard ? [CLIPBOARD] : [];
  for (const name of names) apps.push((await appNamed(name)) ?? (await unknownApp(name, notices)));
  const { rules, faults } = readRules();
  const [fault] = faults;
  if (fault) {
    throw new DesktopError(
      "POLICY_UNREADABLE",
      `Everything is denied while ${fault.file} cannot be read: ${fault.message}.`,
      "Correct or remove that file, then run this again.",
    );
  }
  const findDenial = await denialFinder(rules);
  for (const app of apps) checkAllowable(app, findDenial(app));

  await editOwnGroup({ add: apps.map((app) => app.bundle_id), remove: [] });
  const results = apps.map((app): Notice => {
    const earlier = rulesAllowing(app, rules);
    const elsewhere = earlier.find(({ file }) => file !== ownGroupFile());
    if (elsewhere)
      return { kind: "success", text: `Allowed ${titleOf(app)}. A rule in ${elsewhere.file} allows it too.` };
    return earlier.length > 0
      ? { kind: "info", text: `Already allowed: ${titleOf(app)}` }
      : { kind: "success", text: `Allowed ${titleOf(app)}` };
  });
  const reply = await call({ op: "reload" }, { start: false });
  if ("error" in reply && reply.error.code !== "HOST_UNAVAILABLE" && reply.error.code !== "NO_DISPLAY") {
    notices.push(
      warning(`The running host has not loaded this: ${reply.error.message} Run: desktop host reload`),
    );
  }
  const hostsHome = foreignHome();
  if (hostsHome) {
    const text = `The host on DESKTOP_SOCKET follows another allow list. To change that one, set DESKTOP_HOME=${hostsHome}`;
    notices.push(warning(text));
  }
  return {
    allowed: apps.map(({ name, bundle_id }) => ({ name, bundle_id })),
    ...reportOf([...results, ...notices]),
  };
}

async function appNamed(name: string): Promise<NamedApp | undefined> {
  const fits = await knownApps(name, { start: true });
  const byId = fits.find((app) => same(app.bundle_id, name));
  const distinct = onePerId(fits);
  if (byId || distinct.length < 2) return byId ?? distinct[0];
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    `${quote(name)} fits ${distinct.length} apps: ${distinct.map(titleOf).join(", ")}.`,
    "Give the id of the one you mean.",
  );
}

/** A program that is neither installed nor running can be allowed by the id that it will have. */
async function unknownApp(name: string, notices: Notice[]): Promise<NamedApp> {
  const app = { name, bundle_id: name };
  if (isExcluded({ bundleId: name })) return app;
  const known = await knownApps(undefined, { start: false });
  const names = known.flatMap(({ name, bundle_id }) => [name, bundle_id]);
  const meant = closest(name, names);
  const suggestion = meant && `Did you mean ${quote(meant)}?`;
  if (/[\s/]|^\d+$/.test(name)) {
    throw new DesktopError(
      "APP_NOT_FOUND",
      `No running or installed app is called ${quote(name)}.`,
      suggestion ?? "Start it, then see: desktop apps",
    );
  }
  const next = suggestion ?? "The rule holds once one does.";
  notices.push(warning(`No running or installed app has the id ${quote(name)}. ${next}`));
  return app;
}

function checkAllowable(app: NamedApp, denial?: Rule): void {
  if (app.excluded || isExcluded({ bundleId: app.bundle_id })) {
    throw new DesktopError(
      "TARGET_EXCLUDED",
      `${titleOf(app)} asks for passwords or grants permissions, and can never be allowed.`,
      "Do that step yourself.",
    );
  }
  if (denial) {
    throw new DesktopError(
      app === CLIPBOARD ? "CLIPBOARD_NOT_ALLOWED" : "APP_NOT_ALLOWED",
      `Nothing was changed, because ${titleOf(app)} is denied in ${describeDenial(denial, app.bundle_id)}`,
      "A denial wins over any rule that allows. Remove it first.",
    );
  }
}

/** Takes every app that a name fits out of our own group file. */
export async function revokeApps(
  names: string[],
  { clipboard = false } = {},
): Promise<Report & { revoked: string[]; still_allowed: Rule[] }> {
  const hostsHome = foreignHome();
  const hostsRules = hostsHome ? readRules(hostsHome).rules : [];
  const rules = [...readRules().rules, ...hostsRules];
  const apps = clipboard ? [CLIPBOARD] : [];
  const notices: Notice[] = [];
  for (const name of names) {
    const fits = [...(await knownApps(name, { start: true })), { name, bundle_id: name }];
    const listed = fits.filter((app) => rulesAllowing(app, rules).length > 0);
    if (listed.length === 0 && fits.length === 1) notices.push(notListed(name, rules));
    else apps.push(...(listed.length > 0 ? listed : fits.slice(0, 1)));
  }
  await editOwnGroup({ add: [], remove: apps.map((app) => app.bundle_id) });

  const remaining = [readRules().rules, hostsRules];
  const revoked: string[] = [];
  const still_allowed: Rule[] = [];
  for (const app of onePerId(apps)) {
    const allowing = rulesAllowing(app, rules);
    const identity = { name: app.name, bundleId: app.bundle_id };
    const elsewhere = remaining.flatMap((list) => (denialOf(list, identity) ? [] : rulesAllowing(app, list)));
    still_allowed.push(...elsewhere);
    const next = "Remove it there: desktop edits only its own file.";
    notices.push(
      ...elsewhere.map(({ file }) => warning(`A rule in ${file} still allows ${titleOf(app)}. ${next}`)),
    );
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
  const ids = rules.map(({ id }) => id);
  const meant = closest(name, ids);
  const next = meant ? `Did you mean ${meant}?` : "See: desktop policy";
  return warning(`No rule and no app has the name ${quote(name)}. ${next}`);
}
