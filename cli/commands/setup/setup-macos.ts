import { select } from "@clack/prompts";
import { call } from "../../client/call.ts";
import { appBundle, stopApp } from "../../client/macos/app.ts";
import type { Check } from "../../protocol/results.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import { agrees, Cancelled, ON_STDERR, say, unlessCancelled } from "../../terminal/prompts.ts";
import { ask } from "../shared/ask.ts";
import { forgetGrants, GRANTS, openSettings, whereToGrant } from "./grants.ts";

type Choice = "check" | "reset" | "skip";

const POLL_MS = 500;
const IN_ORDER = Object.keys(GRANTS) as Permission[];

const lacks = (checks: Check[], permission: Permission): boolean =>
  checks.some((check) => check.permission === permission && !check.ok);

const currentChecks = async (): Promise<Check[]> => (await ask({ op: "checks" })).checks;

/** macOS may tell only a new process about a grant. */
async function checksAfterRestart(): Promise<Check[]> {
  await stopApp();
  return currentChecks();
}

export async function obtainPermissions(): Promise<void> {
  let checks = await currentChecks();
  if (IN_ORDER.some((permission) => lacks(checks, permission))) checks = await checksAfterRestart();
  for (const permission of IN_ORDER) {
    const { title, why } = GRANTS[permission];
    if (lacks(checks, permission)) {
      say("info", `Desktop needs ${title}.`, why);
      if (await agrees(`Ask macOS for ${title} now?`)) checks = await obtain(permission);
    }
    if (!lacks(checks, permission)) say("success", `${title} is granted.`);
    else if (permission === "screenRecording") say("warn", `${title} is skipped: all but screenshots works.`);
    else throw new Cancelled(`Desktop cannot work without ${title}.`);
  }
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
    say("warn", "macOS still refuses. If the switch is on, it is that of an earlier build: reset it.");
  }
}

async function request(permission: Permission): Promise<void> {
  await ask({ op: "permission", permission });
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
