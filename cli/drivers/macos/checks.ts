import type { Check } from "../../protocol/results.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import type { Call } from "./runtime.ts";

const SETTINGS = "System Settings > Privacy & Security";

const GRANTS: { permission: Permission; name: string; pane: string; needed: string; optional?: true }[] = [
  {
    permission: "accessibility",
    name: "accessibility",
    pane: "Accessibility",
    needed: "read windows and press controls",
  },
  {
    permission: "eventSynthesizing",
    name: "keyboard and pointer",
    pane: "Accessibility",
    needed: "send keys and clicks",
  },
  {
    permission: "screenRecording",
    name: "screen recording",
    pane: "Screen & System Audio Recording",
    needed: "take screenshots and read text from pixels",
    optional: true,
  },
];

function check(name: string, fine: string, fault?: { detail: string; fix: string } | false): Check {
  return fault ? { name, ok: false, ...fault } : { name, ok: true, detail: fine };
}

export async function checks(call: Call): Promise<Check[]> {
  const [status, session] = await Promise.all([
    call("permissions", {}),
    call("session", { meansToPost: false }),
  ]);
  const grants = GRANTS.map(({ permission, name, pane, needed, optional }): Check => {
    const fault = {
      detail: `not granted, and needed to ${needed}`,
      fix: `Run: desktop setup. If ${SETTINGS} > ${pane} already shows it as on, run: desktop doctor --repair`,
    };
    return { ...check(name, "granted", !status[permission] && fault), permission, optional };
  });
  const { policy } = status.clipboardRead;
  const { screenLocked, secureInputHolder } = session;
  const pasting = (policy === "ask" || policy === "always_deny") && {
    detail:
      policy === "ask"
        ? "macOS asks before each read of the clipboard"
        : "macOS denies reads of the clipboard",
    fix: `Choose Allow for this app in ${SETTINGS} > Paste from Other Apps.`,
  };
  const secureInput = secureInputHolder !== undefined && {
    detail: `${secureInputHolder} holds it, which blocks synthetic keys`,
    fix: "Leave its password field, or switch off Secure Keyboard Entry in its menu.",
  };
  return [
    ...grants,
    { ...check("clipboard", "nothing in System Settings blocks reading it", pasting), optional: true },
    { ...check("secure input", "off", secureInput), optional: true },
    check("screen", "unlocked", screenLocked && { detail: "locked", fix: "Unlock the screen." }),
  ];
}
