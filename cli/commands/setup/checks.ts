import { call } from "../../client/call.ts";
import { allowedIds, CLIPBOARD_RULE, readRules } from "../../policy/rules.ts";
import type { ErrorBody, ErrorCode } from "../../protocol/errors.ts";
import type { Check } from "../../protocol/results.ts";
import { bundlePath, platform } from "../../system/platform.ts";
import { counted } from "../../terminal/text.ts";
import { runTool } from "./grants.ts";

/** The name of the check that fails when the host cannot start for this reason. */
const FAILED_PART: Partial<Record<ErrorCode, string>> = {
  NO_DISPLAY: "display",
  NO_ACCESSIBILITY_BUS: "accessibility bus",
  JOURNAL_UNAVAILABLE: "journal",
};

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

async function signatureChecks(): Promise<Check[]> {
  const name = "signature";
  const bundle = bundlePath();
  // The host's row then says that there is no app.
  if (!bundle) return [];
  const [verified, shown] = await Promise.all([
    runTool(["/usr/bin/codesign", "--verify", "--strict", "--deep", bundle]),
    runTool(["/usr/bin/codesign", "--display", "--verbose=2", bundle]),
  ]);
  if (!verified.ok) return [{ name, ok: false, detail: verified.output, fix: "Install Desktop.app again." }];
  const team = /^TeamIdentifier=(\w+)$/m.exec(shown.output)?.[1];
  if (team) return [{ name, ok: true, detail: `${bundle} is signed by team ${team}.` }];
  const admits = "It admits only the client in its own bundle, by code hash";
  if (!/^Signature=adhoc$/m.test(shown.output)) {
    return [{ name, ok: true, detail: `${bundle} is signed without a team. ${admits}.` }];
  }
  return [
    {
      name,
      ok: false,
      optional: true,
      detail: `${bundle} is signed ad hoc. ${admits}, and macOS forgets its permissions at each rebuild.`,
      fix: "For permissions that last, install a release or build with DESKTOP_SIGN_IDENTITY set.",
    },
  ];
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
