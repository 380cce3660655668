import { select } from "@clack/prompts";
import { call } from "../../client/call.ts";
import { appBundle, stopApp } from "../../client/macos/app.ts";
import { CLIPBOARD_RULE } from "../../policy/rules.ts";
import { type ErrorBody, type ErrorCode, errorFrom } from "../../protocol/errors.ts";
import type { Check } from "../../protocol/results.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import { agrees, Cancelled, ON_STDERR, say, unlessCancelled } from "../../terminal/prompts.ts";
import { allowApps } from "../shared/allow-list.ts";
import { isSignedAdHoc } from "./checks.ts";
import { forgetGrants, GRANTS, runTool, whereToGrant } from "./grants.ts";

const PERMISSIONS: Partial<Record<ErrorCode, Permission>> = {
  PERMISSION_DENIED_ACCESSIBILITY: "accessibility",
  PERMISSION_DENIED_EVENT_SYNTHESIZING: "eventSynthesizing",
  PERMISSION_DENIED_SCREEN_RECORDING: "screenRecording",
};

/** A refusal that comes back after the rule or permission was added has another cause, so it is not offered twice. */
const offered = new Set<string>();

/** Leads the person at the terminal through the rule or permission that is lacking. Returns whether they got it. */
export async function offerWhatIsMissing({ code, message, missing_rule }: ErrorBody): Promise<boolean> {
  const permission = PERMISSIONS[code];
  const lacking = permission ?? missing_rule;
  if (!lacking || offered.has(lacking)) return false;
  offered.add(lacking);
  try {
    return await (permission ? obtainPermissions([permission]) : allow(lacking, message));
  } catch (error) {
    if (error instanceof Cancelled) return false;
    throw error;
  }
}

async function allow(id: string, refusal: string): Promise<boolean> {
  const clipboard = id === CLIPBOARD_RULE;
  const reach = clipboard ? "read and write it" : "read its windows and do all that it can do";
  say(
    "info",
    refusal,
    `Once it is, any script or agent that runs desktop can ${reach}, until you run desktop revoke.`,
  );
  // No is the default, so that an Enter typed ahead allows nothing.
  if (!(await agrees("Allow it, and go on?", false))) return false;
  for (const { kind, text } of (await allowApps(clipboard ? [] : [id], { clipboard })).notices)
    say(kind, text);
  return true;
}

type Choice = "check" | "reset" | "skip";

const POLL_MS = 500;
const AD_HOC_UPGRADE =
  "This copy is signed ad hoc, so macOS takes each upgrade for a new app and you must grant it again. If its switch is on already, choose the reset in the next step.";

const lacks = (checks: Check[], permission: Permission): boolean =>
  checks.some((check) => check.permission === permission && !check.ok);

async function currentChecks(): Promise<Check[]> {
  const reply = await call({ op: "checks" });
  if ("error" in reply) throw errorFrom(reply.error);
  return reply.checks;
}

/** macOS may tell only a new process about a grant. */
async function checksAfterRestart(): Promise<Check[]> {
  await stopApp();
  return currentChecks();
}

/** Returns whether all of them are granted. Throws `Cancelled` if one that is needed is not. */
export async function obtainPermissions(wanted = Object.keys(GRANTS) as Permission[]): Promise<boolean> {
  let checks = await currentChecks();
  if (wanted.some((permission) => lacks(checks, permission))) checks = await checksAfterRestart();
  for (const permission of wanted) {
    const { title, why } = GRANTS[permission];
    if (lacks(checks, permission)) {
      say("info", `Desktop needs ${title}.`, why);
      if (await isSignedAdHoc()) say("warn", AD_HOC_UPGRADE);
      if (await agrees(`Ask macOS for ${title} now?`)) checks = await obtain(permission);
    }
    if (!lacks(checks, permission)) say("success", `${title} is granted.`);
    else if (permission === "screenRecording")
      say("warn", `${title} is skipped: everything except screenshots works.`);
    else throw new Cancelled(`Desktop cannot work without ${title}.`);
  }
  return !wanted.some((permission) => lacks(checks, permission));
}

/** Gives the checks as they are once the permission is there or the user has given up. */
async function obtain(permission: Permission): Promise<Check[]> {
  await request(permission);
  for (;;) {
    const choice = await waitForUser(permission);
    if (choice === "reset") {
      await forgetGrants([permission]);
      await request(permission);
      continue;
    }
    const checks = await checksAfterRestart();
    if (choice === "skip" || !lacks(checks, permission)) return checks;
    say("warn", "macOS still refuses. If the switch is on, it belongs to an earlier build: reset it.");
  }
}

async function request(permission: Permission): Promise<void> {
  const reply = await call({ op: "permission", permission });
  if ("error" in reply) throw errorFrom(reply.error);
  const link = `x-apple.systempreferences:com.apple.preference.security?${GRANTS[permission].anchor}`;
  await runTool(["/usr/bin/open", link]);
  say(
    "info",
    `Switch Desktop on in ${whereToGrant(permission)}.`,
    `If it is not in that list, add ${appBundle()} with the + button.`,
  );
}

/** Answers by itself when the running app sees the grant. */
async function waitForUser(permission: Permission): Promise<Choice> {
  const granted = new AbortController();
  let isWaiting = true;
  const watching = (async () => {
    while (isWaiting && !granted.signal.aborted) {
      await Bun.sleep(POLL_MS);
      const reply = await call({ op: "checks" }, { start: false });
      if (isWaiting && "checks" in reply && !lacks(reply.checks, permission)) granted.abort();
    }
  })();
  const choice = await select<Choice>({
    message: `Waiting for ${GRANTS[permission].title}`,
    options: [
      { value: "check", label: "I have switched it on" },
      { value: "reset", label: "It was on already: reset it and ask again" },
      { value: "skip", label: "Not now" },
    ],
    signal: granted.signal,
    ...ON_STDERR,
  });
  isWaiting = false;
  await watching;
  return granted.signal.aborted ? "check" : unlessCancelled<Choice>(choice);
}
