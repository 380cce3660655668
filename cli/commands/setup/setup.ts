import { autocompleteMultiselect, cancel, intro, outro } from "@clack/prompts";
import { readRules } from "../../policy/rules.ts";
import type { Check, KnownApp } from "../../protocol/results.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import { platform } from "../../system/platform.ts";
import { agrees, Cancelled, choiceLabel, ON_STDERR, say, unlessCancelled } from "../../terminal/prompts.ts";
import { escapeControls } from "../../terminal/text.ts";
import { allowApps, denialFinder } from "../shared/allow-list.ts";
import { ask } from "../shared/ask.ts";
import { hostChecks, isProblem, localChecks, observeOne } from "./checks.ts";
import { obtainPermissions } from "./first-use.ts";
import { GRANTS, whereToGrant } from "./grants.ts";

/** Whether it ran to its end. Each step checks the current state first, so it can be run again at any time. */
export async function guideSetup(): Promise<boolean> {
  intro("desktop setup", ON_STDERR);
  try {
    await checkMachine();
    await (platform() === "macos" ? obtainPermissions() : switchAccessibilityOn());
    const app = await proveItWorks(await chooseApps());
    outro(`Ready. Try: desktop observe ${escapeControls(app)}`, ON_STDERR);
    return true;
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    cancel(`${error.message} To go on, run: desktop setup`, ON_STDERR);
    return false;
  }
}

function sayCheck({ name, ok, optional, detail, fix }: Check): void {
  say(ok ? "success" : optional ? "warn" : "error", `${name}: ${detail}`, ...(!ok && fix ? [fix] : []));
}

/** Shows all but the permissions, which have steps of their own. */
async function checkMachine(): Promise<void> {
  const checks = (await hostChecks()).filter((check) => !check.permission);
  checks.push(
    ...(await localChecks()).filter((check) => isProblem(check) || (!check.ok && check.name === "signature")),
  );
  for (const check of checks) if (check.name !== "host" || !check.ok) sayCheck(check);
  if (checks.some(isProblem)) throw new Cancelled("That must be fixed first.");
}

async function switchAccessibilityOn(): Promise<void> {
  const findOff = async () =>
    (await ask({ op: "checks" })).checks.find((check) => check.permission && !check.ok);
  const off = await findOff();
  if (!off) return say("success", "Accessibility is on.");
  say("info", off.detail);
  if (!(await agrees("Switch accessibility on for this desktop?"))) {
    return say("warn", "Accessibility stays off, so some apps cannot be read.");
  }
  await ask({ op: "permission", permission: "accessibility" });
  const stillOff = await findOff();
  if (stillOff) sayCheck(stillOff);
  else say("success", "Accessibility is on. Restart the apps that were open before now.");
}

/** Gives the allowed apps, those just chosen first. */
async function chooseApps(): Promise<KnownApp[]> {
  const { apps } = await ask({ op: "identify" });
  const before = apps.filter((app) => app.allowed);
  if (before.length > 0) say("success", `Already allowed: ${before.map((app) => app.name).join(", ")}.`);
  const findDenial = await denialFinder(readRules().rules);
  const offered = apps
    .filter((app) => !app.allowed && !app.excluded && !findDenial(app))
    .sort((a, b) => Number(b.running) - Number(a.running) || a.name.localeCompare(b.name));
  if (offered.length === 0) return before;

  say(
    "info",
    "Desktop reads and drives only the apps that you allow.",
    "An allowed terminal can run any command.",
  );
  const add = unlessCancelled<string[]>(
    await autocompleteMultiselect({
      message: "Which apps may it use?",
      options: offered.map(({ name, bundle_id, running }) => ({
        value: bundle_id,
        label: choiceLabel(running ? `${name} (running)` : name),
      })),
      maxItems: 12,
      ...ON_STDERR,
    }),
  );
  if (add.length === 0) return before;
  for (const { kind, text } of (await allowApps(add)).notices) say(kind, text);
  return [...offered.filter((app) => add.includes(app.bundle_id)), ...before];
}

/** Gives the id of the app that was observed. */
async function proveItWorks(allowed: KnownApp[]): Promise<string> {
  const [first] = allowed;
  if (!first) throw new Cancelled("No app is allowed, so there is nothing to observe.");
  const ids = allowed.map((app) => app.bundle_id);
  let observed = await observeOne(ids);
  if (!observed?.ok && (await agrees(`No allowed app has a window to read. Open ${first.name}?`))) {
    await ask({ op: "launch", app: first.bundle_id }, { activity: `Opening ${first.name}` });
    observed = await observeOne(ids);
  }
  if (observed) sayCheck(observed);
  if (!observed?.app) throw new Cancelled("Nothing was observed.");
  return observed.app;
}

/** What `setup` does, for someone who has no terminal to be asked at. */
export function manualSteps(): string[] {
  const grant = (permission: Permission): string =>
    `Switch Desktop on in ${whereToGrant(permission)}, adding Desktop.app with + if need be. ${GRANTS[permission].why}`;
  const prepare =
    platform() === "macos"
      ? [
          `${grant("accessibility")} The same switch lets it send keys and clicks.`,
          grant("screenRecording"),
          "Restart Desktop.app, so that it sees them: desktop host stop",
        ]
      : [
          "Switch accessibility on, then restart your apps: gsettings set org.gnome.desktop.interface toolkit-accessibility true",
        ];
  return [
    ...prepare,
    "Check everything: desktop doctor",
    "Allow each app: desktop allow APP",
    "Observe one: desktop observe APP",
  ];
}
