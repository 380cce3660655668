import { CLIPBOARD_RULE } from "../../policy/rules.ts";
import type { ErrorBody, ErrorCode } from "../../protocol/errors.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import { agrees, Cancelled, say } from "../../terminal/prompts.ts";
import { allowApps } from "../shared/allow-list.ts";
import { obtainPermissions } from "./setup-macos.ts";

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
