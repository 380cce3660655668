import { readdirSync } from "node:fs";
import { libc } from "../../system/libc.ts";
import { type ProcessStatus, statusOf } from "../../system/processes.ts";

const PR_SET_PDEATHSIG = 1;
const PR_SET_CHILD_SUBREAPER = 36;
const SIGUSR2 = 12;
const WNOHANG = 1;
const POLITE_MS = 2_000;
const GIVE_UP_MS = 5_000;

function childrenByParent(): Map<number, ProcessStatus[]> {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return Map.groupBy(
    pids.flatMap((pid) => statusOf(pid) ?? []),
    (status) => status.parent,
  );
}

export function liveDescendants(spared: number[] = []): number[] {
  const children = childrenByParent();
  const found = (children.get(process.pid) ?? []).filter(({ pid }) => !spared.includes(pid));
  for (const { pid } of found) found.push(...(children.get(pid) ?? []));
  return found.filter((status) => !status.zombie).map((status) => status.pid);
}

/** Orphans become our children and not init's, so a program that daemonizes stays our descendant. */
export function adoptOrphans(): void {
  libc().prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
}

/** Collects adopted children that have ended. Bun collects those in `spawned`, and needs their status. */
export function reapOrphans(spawned: ReadonlySet<number>): void {
  for (const { pid, zombie } of childrenByParent().get(process.pid) ?? []) {
    if (zombie && !spawned.has(pid)) libc().waitpid(pid, null, WNOHANG);
  }
}

export function onParentDeath(parent: number, react: () => void): void {
  // The signal also comes when only the thread that started us ends.
  const check = (): void => {
    if (libc().getppid() !== parent) react();
  };
  process.on("SIGUSR2", check);
  libc().prctl(PR_SET_PDEATHSIG, SIGUSR2, 0, 0, 0);
  check();
}

/** Leaves the children in `spared`, and theirs, alone. */
export async function endDescendants(spared: number[] = []): Promise<void> {
  const began = performance.now();
  const asked = new Set<number>();
  for (let pids = liveDescendants(spared); pids.length > 0; pids = liveDescendants(spared)) {
    const elapsed = performance.now() - began;
    if (elapsed > GIVE_UP_MS) break;
    for (const pid of pids) {
      if (elapsed > POLITE_MS) signal(pid, "SIGKILL");
      else if (!asked.has(pid)) signal(pid, "SIGTERM", "SIGCONT");
      asked.add(pid);
    }
    await Bun.sleep(10);
  }
  reapOrphans(new Set());
}

function signal(pid: number, ...names: NodeJS.Signals[]): void {
  try {
    for (const name of names) process.kill(pid, name);
  } catch {
    // It has ended, or has become another user.
  }
}
