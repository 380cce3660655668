import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import type { Subprocess } from "bun";
import type { Size } from "../../protocol/results.ts";
import { libc } from "../../system/libc.ts";
import { selfCommand } from "../../system/platform.ts";
import { askToEnd, type ProcessStatus, signalProcess, statusOf } from "../../system/processes.ts";
import { SCREEN } from "./environment.ts";
import { programPath, requirePrograms, SERVICE_PACKAGES, startServices, tryToStart } from "./services.ts";
import { rescueTrash } from "./trash.ts";

interface Sandbox {
  command: string[];
  size?: Size;
  /** Commands that run inside first, without their output. One that fails ends the sandbox. */
  preparation?: string[][];
}

/** Tells the second process that it is the keeper: the supervisor's pid, a colon, and the folder. */
const KEEPER_VARIABLE = "DESKTOP_SANDBOX_KEEPER";
const STOP_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;
/** How long the command has between SIGTERM and the end of its desktop. */
const GRACE_MS = 2_000;

/**
 * Runs a command on a private desktop and gives its exit code.
 *
 * No process can clean up after its own SIGKILL, so there are two: the supervisor runs its command line again
 * as the keeper, which starts everything else. Whichever outlives the other ends all of its descendants.
 */
export async function runSandbox(sandbox: Sandbox): Promise<number> {
  const [supervisor, keepersFolder] = process.env[KEEPER_VARIABLE]?.split(":") ?? [];
  delete process.env[KEEPER_VARIABLE];
  requirePrograms(SERVICE_PACKAGES);
  if (sandbox.command[0] !== "desktop") programPath(sandbox.command);

  // Not in TMPDIR, which may be too long a path for the sockets.
  const folder = keepersFolder ?? mkdtempSync("/tmp/desktop-sandbox-");
  adoptOrphans();
  try {
    return await (keepersFolder
      ? keep(sandbox, folder, Number(supervisor)).finally(endDescendants)
      : supervise(folder));
  } finally {
    rescueTrash(folder);
    remove(folder);
  }
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // A program may have left folders that are read-only, as Go does in its cache of modules.
    makeWritable(folder);
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Links are not followed, so nothing outside the sandbox changes. */
function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
}

async function supervise(folder: string): Promise<number> {
  // A shell can leave us children that are not ours to end, such as the tee of `> >(tee log)`.
  const inherited = liveDescendants();
  const parent = libc().getppid();
  const keeper = Bun.spawn(selfCommand(...process.argv.slice(2)), {
    env: { ...process.env, [KEEPER_VARIABLE]: `${process.pid}:${folder}` },
    stdio: ["inherit", "inherit", "inherit"],
  });
  onParentDeath(parent, () => keeper.kill("SIGTERM"));
  for (const signal of STOP_SIGNALS) process.on(signal, () => keeper.kill(signal));
  const code = await keeper.exited;
  if (keeper.signalCode) await endDescendants(inherited);
  return code;
}

async function keep(
  { command, size = SCREEN.usual, preparation = [] }: Sandbox,
  folder: string,
  supervisor: number,
): Promise<number> {
  const callersGroup = statusOf(process.pid)?.group ?? 0;
  // Out of the caller's process group, a SIGKILL to that group leaves us to clean up.
  libc().setpgid(0, 0);
  const spawned = new Set<number>();
  process.on("SIGCHLD", () => reapOrphans(spawned));

  let running: Subprocess | undefined;
  const stopped = Promise.withResolvers<number>();
  const stop = (signal: (typeof STOP_SIGNALS)[number]): void => {
    const code = 128 + constants.signals[signal];
    if (!running) {
      stopped.resolve(code);
      return;
    }
    const status = statusOf(supervisor);
    // At a terminal the command has had this Ctrl-C already, and may choose to go on.
    if (signal === "SIGINT" && status && status.group === status.foregroundGroup) return;
    running.kill(signal);
    if (signal !== "SIGINT") setTimeout(stopped.resolve, GRACE_MS, code).unref();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop(signal));
  onParentDeath(supervisor, () => stop("SIGTERM"));

  const run = async (): Promise<number> => {
    const env = await startServices(folder, size, spawned);
    for (const step of preparation) {
      const child = Bun.spawn(step, { env, stdio: ["ignore", "ignore", "pipe"], detached: true });
      spawned.add(child.pid);
      const [code, complaint] = await Promise.all([child.exited, child.stderr.text()]);
      if (code === 0) continue;
      await Bun.write(Bun.stderr, complaint);
      return code;
    }
    // The command belongs in the caller's group, which has the terminal.
    libc().setpgid(0, callersGroup);
    running = tryToStart(command, () =>
      Bun.spawn(command, { env, stdio: ["inherit", "inherit", "inherit"] }),
    );
    spawned.add(running.pid);
    libc().setsid();
    return running.exited;
  };
  return Promise.race([run(), stopped.promise]);
}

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

function liveDescendants(spared: ProcessStatus[] = []): ProcessStatus[] {
  const children = childrenByParent();
  const found = (children.get(process.pid) ?? []).filter(
    ({ pid }) => !spared.some((each) => each.pid === pid),
  );
  for (const { pid } of found) found.push(...(children.get(pid) ?? []));
  return found.filter((status) => !status.zombie);
}

/** Orphans become our children and not init's, so a program that daemonizes stays our descendant. */
function adoptOrphans(): void {
  libc().prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
}

/** Collects adopted children that have ended. Bun collects those in `spawned`, and needs their status. */
function reapOrphans(spawned: ReadonlySet<number>): void {
  for (const { pid, zombie } of childrenByParent().get(process.pid) ?? []) {
    if (zombie && !spawned.has(pid)) libc().waitpid(pid, null, WNOHANG);
  }
}

function onParentDeath(parent: number, react: () => void): void {
  // The signal also comes when only the thread that started us ends.
  const check = (): void => {
    if (libc().getppid() !== parent) react();
  };
  process.on("SIGUSR2", check);
  libc().prctl(PR_SET_PDEATHSIG, SIGUSR2, 0, 0, 0);
  check();
}

/** Leaves the children in `spared`, and theirs, alone. */
async function endDescendants(spared: ProcessStatus[] = []): Promise<void> {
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
