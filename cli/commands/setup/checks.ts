import { call } from "../../client/call.ts";
import { allowedIds, CLIPBOARD_RULE, denialOf, describeDenial, readRules } from "../../policy/rules.ts";
import type { ErrorBody, ErrorCode } from "../../protocol/errors.ts";
import type { AppRow, Check, KnownApp } from "../../protocol/results.ts";
import { bundlePath, platform } from "../../system/platform.ts";
import { counted } from "../../terminal/text.ts";
import { closest } from "../../tree/labels.ts";
import { runTool } from "./grants.ts";

/** The name of the check that fails when the host cannot start for this reason. */
const FAILED_PART: Partial<Record<ErrorCode, string>> = {
  NO_DISPLAY: "display",
  NO_ACCESSIBILITY_BUS: "accessibility bus",
  JOURNAL_UNAVAILABLE: "journal",
};

const AD_HOC = /^Signature=adhoc$/m;

export const isProblem = (check: Check): boolean => !check.ok && !check.optional;

function failed(name: string, { message, hint }: ErrorBody): Check {
  const fix = hint && hint !== "Run: desktop doctor" ? hint : "To get a new host, run: desktop host stop";
  return { name, ok: false, detail: message, fix };
}

/** Starts the host and has it check what it needs, or says why there is none. */
export async function hostChecks(): Promise<Check[]> {
  const status = await call({ op: "status" });
  if ("error" in status) return [failed(FAILED_PART[status.error.code] ?? "host", status.error)];
  const detail = `Version ${status.version}, pid ${status.pid}, on ${status.socket}`;
  const reply = await call({ op: "checks" });
  return [
    { name: "host", ok: true, detail },
    ...("error" in reply ? [failed(FAILED_PART[reply.error.code] ?? "driver", reply.error)] : reply.checks),
  ];
}

/** The checks that need no host. */
export async function localChecks(): Promise<Check[]> {
  return [...(platform() === "macos" ? await signatureChecks() : []), ...policyChecks()];
}

function policyChecks(): Check[] {
  const name = "allow list";
  const rules = readRules();
  if (rules.faults.length > 0) {
    return rules.faults.map(({ file, message }) => ({
      name,
      ok: false,
      detail: `Every app is denied, because ${file} cannot be read: ${message}`,
      fix: "Correct or remove that file, then run: desktop host reload",
    }));
  }
  const apps = [...allowedIds(rules)].filter((id) => id !== CLIPBOARD_RULE).length;
  if (apps > 0) return [{ name, ok: true, detail: `${counted(apps, "app")} allowed.` }];
  return [
    { name, ok: false, optional: true, detail: "No app is allowed yet.", fix: "Run: desktop allow APP" },
  ];
}

async function signatureOf(bundle: string): Promise<string> {
  return (await runTool(["/usr/bin/codesign", "--display", "--verbose=2", bundle])).output;
}

export async function isSignedAdHoc(): Promise<boolean> {
  const bundle = bundlePath();
  return bundle !== undefined && AD_HOC.test(await signatureOf(bundle));
}

async function signatureChecks(): Promise<Check[]> {
  const name = "signature";
  const bundle = bundlePath();
  // The host's row then says that there is no app.
  if (!bundle) return [];
  const [verified, signature] = await Promise.all([
    runTool(["/usr/bin/codesign", "--verify", "--strict", "--deep", bundle]),
    signatureOf(bundle),
  ]);
  if (!verified.ok) return [{ name, ok: false, detail: verified.output, fix: "Install Desktop.app again." }];
  const team = /^TeamIdentifier=(\w+)$/m.exec(signature)?.[1];
  if (team) return [{ name, ok: true, detail: `${bundle} is signed by team ${team}.` }];
  const admits = "It admits only the client in its own bundle";
  if (!AD_HOC.test(signature))
    return [{ name, ok: true, detail: `${bundle} is signed without a team. ${admits}.` }];
  const detail = `${bundle} is signed ad hoc, as a build from source is. ${admits}. After each upgrade or rebuild it loses its permissions, though System Settings still shows them as on.`;
  const fix =
    "After an upgrade, run: desktop doctor --repair; desktop setup. A notarised release, or a build with DESKTOP_SIGN_IDENTITY set, keeps them.";
  return [{ name, ok: false, optional: true, detail, fix }];
}

/** Rules that are not loaded, are misspelt or match no app, and why a running app that is allowed cannot be read. */
export async function appChecks(): Promise<Check[]> {
  const [known, running] = await Promise.all([call({ op: "identify" }), call({ op: "apps" })]);
  const allowed = "apps" in running ? running.apps.filter((app) => app.allowed) : [];
  return [
    ...("apps" in known ? [...unloadedRuleChecks(known.apps), ...ruleChecks(known.apps)] : []),
    ...(await Promise.all(allowed.map(readingChecks))).flat(),
  ];
}

/** A rule that was added by hand holds only once the host has loaded it. */
function unloadedRuleChecks(apps: KnownApp[]): Check[] {
  const read = readRules();
  const ids = allowedIds(read);
  const refused = apps.filter(
    ({ name, bundle_id: bundleId, allowed, excluded }) =>
      !allowed && !excluded && ids.has(bundleId.toLowerCase()) && !denialOf(read.rules, { name, bundleId }),
  );
  return refused.map(({ name }) => ({
    name: "rule",
    ok: false,
    detail: `${name} is refused, because the host has not loaded its rule.`,
    fix: "Run: desktop host reload",
  }));
}

function ruleChecks(apps: KnownApp[]): Check[] {
  const identities = [...apps, { name: "", bundle_id: CLIPBOARD_RULE }].map(({ name, bundle_id }) => ({
    name,
    bundleId: bundle_id,
  }));
  return readRules().rules.flatMap((rule): Check[] => {
    const { id, effect, file, misspelt, bare } = rule;
    const app = identities.find((each) =>
      effect === "deny" ? denialOf([rule], each) : each.bundleId.toLowerCase() === id.toLowerCase(),
    );
    const note = { name: "rule", ok: false, optional: true };
    if (app && misspelt) {
      const detail = `${id} is denied, by a rule that other tools may not understand.`;
      return [{ ...note, detail, fix: `Correct ${describeDenial(rule, app.bundleId)}` }];
    }
    if (app || bare) return [];
    const nearest = closest(
      id.replace(/\.desktop$/, ""),
      apps.flatMap(({ name, bundle_id }) => [bundle_id, name]),
    );
    const meant = apps.find(({ name, bundle_id }) => nearest === name || nearest === bundle_id);
    const detail = `The ${effect} rule for ${id} in ${file} matches no running or installed app.`;
    const fix = meant
      ? `For ${meant.name}, write Computer(${meant.bundle_id}).`
      : "Start the app and look up its id: desktop apps";
    return [{ ...note, detail, fix }];
  });
}

async function readingChecks({ name: app, pid }: AppRow): Promise<Check[]> {
  const listed = await call({ op: "windows", pid });
  if ("windows" in listed && !listed.windows.some((window) => window.is_on_screen)) return [];
  const reply = await call({ op: "observe", app: String(pid), keep: false });
  const cause = "error" in reply ? reply.error.message : reply.note;
  const fix = "error" in reply ? reply.error.hint : undefined;
  return cause ? [{ name: "app", ok: false, optional: true, detail: `${app}: ${cause}`, fix }] : [];
}

/** Reads a window of one allowed app, `preferred` ids first. Undefined if no allowed app is running. */
export async function observeOne(preferred: string[] = []): Promise<(Check & { app?: string }) | undefined> {
  const name = "observation";
  const running = await call({ op: "apps" });
  if ("error" in running) return failed(name, running.error);
  const rank = (id: string): number => Number(!preferred.includes(id));
  const apps = running.apps
    .filter((app) => app.allowed)
    .sort((a, b) => rank(a.bundle_id) - rank(b.bundle_id));
  let firstFailure: Check | undefined;
  for (const app of apps) {
    const reply = await call({ op: "observe", app: String(app.pid) });
    if ("error" in reply) {
      firstFailure ??= failed(name, reply.error);
      continue;
    }
    const detail = `Read ${counted(reply.element_count, "element")} in a window of ${app.name}.`;
    return { name, ok: true, detail, app: app.bundle_id };
  }
  return firstFailure;
}
