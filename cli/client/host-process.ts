import { closeSync, existsSync, openSync, readFileSync, statSync } from "node:fs";
import type { Subprocess } from "bun";
import { DesktopError, errorFrom } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { hostEnvironment } from "../system/environment.ts";
import { orElse } from "../system/failures.ts";
import { tryLock } from "../system/file-lock.ts";
import { type HostRecord, hostLock, runningHost } from "../system/host-record.ts";
import { home } from "../system/paths.ts";
import { platform, selfCommand, VERSION } from "../system/platform.ts";
import { endProcess, signalProcess } from "../system/processes.ts";
import { prepareToServe, socketOfDisplay } from "../system/socket-address.ts";
import { chooseSocket, dial } from "./dial.ts";
import { NoHost, type Session } from "./session.ts";

/** Time for an old host to finish what it is doing, and then for a new one to start. */
const START_MS = LIMITS.deadlineMs + 15_000;
/** A host that takes longer than this to answer its last requests is stuck. */
const DRAIN_MS = LIMITS.deadlineMs + 5_000;

/** Goes on from a first dial that found nobody, was turned away, or met another version or home. */
export async function reachHost(
  socket: string,
  found: Session | Error | undefined,
  start: boolean,
): Promise<Session> {
  const host = runningHost(socket);
  // From a shell with no display we could stop the old host, but not start a new one.
  if (start && host && mustBeReplaced(host, socket) && socketOfDisplay()) {
    if (!(found instanceof Error)) found?.close();
  } else if (found instanceof Error) throw found;
  else if (found) return found;
  else if (!start) throw new NoHost();
  return startHost(socket);
}

/** Of all the callers that get here at once, one starts a host and the others get that host or its error. */
async function startHost(socket: string): Promise<Session> {
  prepareToServe(socket);
  const began = Date.now();
  const log = `${socket}.log`;
  let releaseTurn: (() => void) | undefined;
  let waitedForTurn = false;
  let child: Subprocess | undefined;
  try {
    for (; Date.now() - began < START_MS; await Bun.sleep(child ? 2 : 10)) {
      const session = await dialOrStop(socket, child);
      if (session) return session;
      if (child) {
        if (child.exitCode === null && !child.signalCode) continue;
        const failure = failureIn(log);
        // It lost the lock to a `host run`, or was told to stop as soon as it was up.
        if (failure?.code !== "HOST_BUSY" && child.exitCode !== 0) throw failure ?? crashed(log);
        child = undefined;
      }
      releaseTurn ??= tryLock(`${socket}.start`);
      waitedForTurn ||= !releaseTurn;
      if (!releaseTurn || !isFree(hostLock(socket))) continue;
      const shared = waitedForTurn && modifiedSince(log, began) && failureIn(log);
      if (shared && shared.code !== "HOST_BUSY") throw shared;
      child = spawnHost(socket, log);
    }
  } finally {
    releaseTurn?.();
  }
  child?.kill("SIGKILL");
  throw new DesktopError(
    "HOST_UNAVAILABLE",
    `No host came up on ${socket} within ${START_MS / 1000} seconds.`,
    "Run: desktop host stop, and to watch one start: desktop host run",
  );
}

/**
 * Only a newer version replaces a host, so two installed versions cannot take turns. A host with another
 * home would ignore the caller's denials, so it goes too, unless the caller named it from outside its desktop.
 */
function mustBeReplaced(host: HostRecord, socket: string): boolean {
  return (
    Bun.semver.order(host.version, VERSION) < 0 || (host.home !== home() && socket === socketOfDisplay())
  );
}

async function dialOrStop(socket: string, ours?: Subprocess): Promise<Session | undefined> {
  const host = runningHost(socket);
  if (!host) return undefined;
  // A host whose socket file was removed would hold the lock for ever, out of everyone's reach.
  if (existsSync(socket) && (host.pid === ours?.pid || !mustBeReplaced(host, socket))) return dial(socket);
  signalProcess(host, "SIGTERM");
  return undefined;
}

function isFree(lock: string): boolean {
  const release = tryLock(lock);
  release?.();
  return release !== undefined;
}

function spawnHost(socket: string, log: string): Subprocess {
  const output = openSync(log, "w", 0o600);
  const child = Bun.spawn(selfCommand("host", "run", "--json"), {
    env: { ...hostEnvironment(), DESKTOP_SOCKET: socket, DESKTOP_HOME: process.env.DESKTOP_HOME && home() },
    cwd: "/",
    stdio: ["ignore", output, output],
    detached: true,
  });
  closeSync(output);
  child.unref();
  return child;
}

function modifiedSince(file: string, time: number): boolean {
  return (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= time;
}

/** A host that cannot start ends its log with the reason, as `--json` prints any failure. */
function failureIn(log: string): DesktopError | undefined {
  const lastLine = (): string => readFileSync(log, "utf8").trim().split("\n").at(-1) ?? "";
  return orElse(undefined, () => errorFrom(JSON.parse(lastLine()).error));
}

function crashed(log: string): DesktopError {
  return new DesktopError("HOST_UNAVAILABLE", "The host ended as it started.", `Read ${log}`);
}

/** Waits until the host has answered the requests under way, and has ended. Gives its pid, if one ran. */
export async function stopHost(): Promise<number | undefined> {
  if (platform() === "macos") return (await import("./macos/app.ts")).stopApp();
  const host = runningHost(chooseSocket());
  if (host) await endProcess(host, DRAIN_MS);
  return host?.pid;
}
