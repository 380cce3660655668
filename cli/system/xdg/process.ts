import type { App } from "../../protocol/model.ts";
import { procFile, procLink, statusOf } from "../processes.ts";
import { readKeyFile } from "./files.ts";
import { identityOf } from "./installed.ts";
import { programOf } from "./program.ts";

const REMEMBERED_PROCESSES = 512;

const known = new Map<number, { signature: string; app: App }>();

/** In clock ticks since boot. Undefined once the process has ended, even if nobody has reaped it. */
export function startTimeOf(pid: number): string | undefined {
  const status = statusOf(pid);
  return status?.zombie ? undefined : status?.started;
}

/** The apps among these processes. One with no desktop entry that another of them started is its helper. */
export function identifyProcesses(pids: Set<number>): App[] {
  return [...pids].flatMap((pid) => {
    const app = identifyProcess(pid);
    if (!app || app.bundleId !== app.executable || app.name !== app.executable) return app ?? [];
    const parentPid = statusOf(pid)?.parent ?? 0;
    return pids.has(parentPid) ? { ...app, parentPid } : app;
  });
}

function identifyProcess(pid: number): App | undefined {
  const started = startTimeOf(pid);
  if (!started) return undefined;
  const commandLine = procFile(pid, "cmdline");
  const [called, ...args] = commandLine.split("\0");
  // A process that guards secrets hides its executable, but not its command line.
  const executable = procLink(pid, "exe") || called || procFile(pid, "comm").trim();
  if (!executable) return undefined;
  // A wrapper becomes its app by exec, with the same pid and start time.
  const signature = `${started}\0${executable}\0${commandLine}`;
  const remembered = known.get(pid);
  if (remembered?.signature === signature) return { ...remembered.app };
  const program = programOf(executable, args, procLink(pid, "cwd") || "/");
  const packageId = flatpakOf(pid) ?? snapOf(program.path, procFile(pid, "cgroup"));
  const app = { pid, started, ...identityOf(program, packageId) };
  if (known.size >= REMEMBERED_PROCESSES) known.clear();
  known.set(pid, { signature, app });
  return { ...app };
}

export function flatpakOf(pid: number): string | undefined {
  return readKeyFile(`/proc/${pid}/root/.flatpak-info`).get("Application")?.get("name");
}

/**
 * The command of the snap that holds this file. Only the control group tells a snap's apps apart, but it
 * proves nothing alone: whatever is started from a snap's terminal stays in that group.
 */
export function snapOf(path: string, controlGroups: string): string | undefined {
  const snap = /^(?:\/var\/lib\/snapd)?\/snap\/([^/]+)\//.exec(path)?.[1];
  const [, owner, app] =
    /\/snap\.([^.]+)\.([^.]+?)[.-][0-9a-f]{8}-[0-9a-f-]{27}\.scope/.exec(controlGroups) ?? [];
  return snap && owner === snap && app !== snap ? `${snap}.${app}` : snap;
}
