import { readFileSync } from "node:fs";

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
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return {
      pid,
      parent: Number(fields[1]),
      group: Number(fields[2]),
      foregroundGroup: Number(fields[5]),
      zombie: fields[0] === "Z",
      started: fields[19] ?? "",
    };
  } catch {
    return undefined;
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
