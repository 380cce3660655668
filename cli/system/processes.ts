import { readFileSync, readlinkSync } from "node:fs";
import { orElse } from "./failures.ts";

export interface ProcessStatus {
  pid: number;
  parent: number;
  group: number;
  /** The process group that its terminal sends Ctrl-C to. */
  foregroundGroup: number;
  zombie: boolean;
  /** Clock ticks from the boot to its start. With the pid, this names one process for good. */
  started: string;
}

/** Undefined for a process that has ended, and where there is no /proc. */
export function statusOf(pid: number): ProcessStatus | undefined {
  const stat = procFile(pid, "stat");
  if (!stat) return undefined;
  // The name before these fields may hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    zombie: fields[0] === "Z" || fields[0] === "X",
    // The protocol has no start time of 0.
    started: String(Number(fields[19]) || 1),
  };
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** One process for good, whatever becomes of its pid. */
type Started = Pick<ProcessStatus, "pid" | "started">;

export function isRunning({ pid, started }: Started): boolean {
  const status = statusOf(pid);
  return status?.zombie === false && status.started === started;
}

/** Never reaches a later process that has the same pid. */
export function signalProcess(target: Started, signal: NodeJS.Signals): void {
  try {
    if (isRunning(target)) process.kill(target.pid, signal);
  } catch {
    // It ended just now, or has become another user.
  }
}

/** A process that is stopped would not see the request, so it is continued. */
export function askToEnd(target: Started): void {
  signalProcess(target, "SIGTERM");
  signalProcess(target, "SIGCONT");
}

/** Asks a process to end, kills it if it has not within `graceMs`, and waits until it is gone. */
export async function endProcess(target: Started, graceMs: number): Promise<void> {
  askToEnd(target);
  for (const began = Date.now(); isRunning(target); await Bun.sleep(5)) {
    if (Date.now() - began > graceMs) signalProcess(target, "SIGKILL");
  }
}

/** A file of /proc/PID, or "" where it cannot be read. */
export function procFile(pid: number, file: string): string {
  return orElse("", () => readFileSync(`/proc/${pid}/${file}`, "utf8"));
}

/** Where a link of /proc/PID leads, even to a file that was removed since, or "". */
export function procLink(pid: number, name: string): string {
  return orElse("", () => readlinkSync(`/proc/${pid}/${name}`).replace(/ \(deleted\)$/, ""));
}
