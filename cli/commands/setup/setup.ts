import { autocompleteMultiselect, cancel, intro, outro } from "@clack/prompts";
import { readRules } from "../../policy/rules.ts";
import type { KnownApp } from "../../protocol/results.ts";
import { platform } from "../../system/platform.ts";
import { columnsOf, STDERR } from "../../terminal/streams.ts";
import { clip, inert } from "../../terminal/text.ts";
import { allowApps } from "../shared/allow-list.ts";
import { ask } from "../shared/ask.ts";
import { hostChecks, isProblem, localChecks } from "./checks.ts";
import { observeOne } from "./observation.ts";
import { agrees, ON_STDERR, say, sayCheck, Unfinished, unlessCancelled } from "./prompts.ts";
import { obtainPermissions } from "./setup-macos.ts";

/** What the picker draws before each app. */
const MARGIN = 8;

/** Whether it ran to its end. Each step looks at how things are, so it can be run again at any time. */
export async function guideSetup(): Promise<boolean> {
  intro("desktop setup", ON_STDERR);
  try {
    await checkMachine();
    await (platform() === "macos" ? obtainPermissions() : switchAccessibilityOn());
    const app = await proveItWorks(await chooseApps());
    outro(`Ready. Try: desktop observe ${inert(app)}`, ON_STDERR);
    return true;
  } catch (error) {
    if (!(error instanceof Unfinished)) throw error;
    cancel(`${error.message} To go on, run: desktop setup`, ON_STDERR);
    return false;
  }
}

/** Shows all but the permissions, which have steps of their own. */
async function checkMachine(): Promise<void> {
  const checks = (await hostChecks()).filter((check) => !check.permission);
  checks.push(...(await localChecks()).filter(isProblem));
  for (const check of checks) if (check.name !== "host" || !check.ok) sayCheck(check);
  if (checks.some(isProblem)) throw new Unfinished("That must be fixed first.");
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
  const denied = readRules().rules.flatMap(({ id, effect }) => (effect === "deny" ? [id.toLowerCase()] : []));
  const offered = apps
    .filter((app) => !app.allowed && !app.excluded && !denied.includes(app.bundle_id.toLowerCase()))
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
        label: clip(inert(running ? `${name} (running)` : name), columnsOf(STDERR) - MARGIN),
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
  if (!first) throw new Unfinished("No app is allowed, so there is nothing to observe.");
  const ids = allowed.map((app) => app.bundle_id);
  let observed = await observeOne(ids);
  if (!observed?.ok && (await agrees(`No allowed app has a window to read. Open ${inert(first.name)}?`))) {
    await ask({ op: "launch", app: first.bundle_id }, { activity: `Opening ${first.name}` });
    observed = await observeOne(ids);
  }
  if (observed) sayCheck(observed);
  if (!observed?.app) throw new Unfinished("Nothing was observed.");
  return observed.app;
}
