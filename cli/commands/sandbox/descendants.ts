import { readdirSync } from "node:fs";
import { libc } from "../../system/libc.ts";
import { askToEnd, type ProcessStatus, signalProcess, statusOf } from "../../system/processes.ts";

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

export function liveDescendants(spared: ProcessStatus[] = []): ProcessStatus[] {
  const children = childrenByParent();
  const found = (children.get(process.pid) ?? []).filter(
    ({ pid }) => !spared.some((each) => each.pid === pid),
  );
  for (const { pid } of found) found.push(...(children.get(pid) ?? []));
  return found.filter((status) => !status.zombie);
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
export async function endDescendants(spared: ProcessStatus[] = []): Promise<void> {
  const began = performance.now();
  const asked = new Set<number>();
  for (let left = liveDescendants(spared); left.length > 0; left = liveDescendants(spared)) {
    const elapsed = performance.now() - began;
    if (elapsed > GIVE_UP_MS) break;
    for (const child of left) {
      if (elapsed > POLITE_MS) signalProcess(child, "SIGKILL");
      else if (!asked.has(child.pid)) askToEnd(child);
      asked.add(child.pid);
    }
    await Bun.sleep(10);
  }
  reapOrphans(new Set());
}
