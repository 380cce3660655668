import { select } from "@clack/prompts";
import { call } from "../../client/call.ts";
import { appBundle, stopApp } from "../../client/macos/app.ts";
import { errorFrom } from "../../protocol/errors.ts";
import type { Check } from "../../protocol/results.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import { agrees, Cancelled, ON_STDERR, say, unlessCancelled } from "../../terminal/prompts.ts";
import { isSignedAdHoc } from "./checks.ts";
import { forgetGrants, GRANTS, openSettings, whereToGrant } from "./grants.ts";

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
  await openSettings(permission);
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
