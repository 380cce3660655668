import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { tryLock } from "../../system/file-lock.ts";
import { home } from "../../system/paths.ts";
import { bundlePath } from "../../system/platform.ts";
import { shortEnough } from "../../system/socket-address.ts";

/** What `sockaddr_un` holds on macOS, less the final NUL. */
const SOCKET_PATH_BYTES = 103;
/** The app kills a host that has not drained by its deadline. */
export const STOP_MS = LIMITS.deadlineMs + 15_000;
export const POLL_MS = 20;

export function appBundle(): string {
  const bundle = bundlePath();
  if (bundle) return bundle;
  throw new DesktopError(
    "HOST_UNAVAILABLE",
    `${process.execPath} is not inside Desktop.app, which holds the permissions.`,
    "Link to Desktop.app/Contents/MacOS/desktop with ln -s; a copy does not work.",
  );
}

/** The default is also in the app's Instance.swift, for when System Settings reopens it. */
export function appSocket(): string {
  const usual = join(home(), "Library", "Application Support", "desktop", "host.sock");
  return shortEnough(resolve(process.env.DESKTOP_SOCKET || usual), SOCKET_PATH_BYTES);
}

const pidFile = (): string => `${appSocket()}.pid`;
export const appLog = (): string => `${appSocket()}.log`;

/** The pid file counts only while it is locked: a dead app's pid may be another process's by now. */
export function runningApp(): number | undefined {
  if (!existsSync(pidFile())) return undefined;
  const endTurn = takeTurn();
  const release = tryLock(pidFile());
  const pid = release ? 0 : Number(readFileSync(pidFile(), "utf8"));
  release?.();
  endTurn();
  return pid || undefined;
}

/** Commands test the lock, and apps take it, in turn: otherwise a test could pass for a running app. */
function takeTurn(): () => void {
  for (; ; Bun.sleepSync(1)) {
    const endTurn = tryLock(`${pidFile()}.turn`);
    if (endTurn) return endTurn;
  }
}

/** Whether this executable was installed after the running app started. */
export function appPredatesUs(): boolean {
  return runningApp() !== undefined && statSync(pidFile()).mtimeMs < statSync(process.execPath).ctimeMs;
}

/** Only an app that LaunchServices starts answers for its own permissions; a child would use the terminal's. */
export async function launchApp(): Promise<void> {
  const bundle = appBundle();
  const options = ["--socket", appSocket(), ...(process.env.DESKTOP_HOME ? ["--home", home()] : [])];
  const since = Date.now();
  const open = Bun.spawn(["/usr/bin/open", "-n", "-g", "-a", bundle, "--args", ...options], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  // `open` can also fail for an app that ends at once, as it does when another copy has the socket.
  if ((await open.exited) === 0 || runningApp()) return;
  throw (
    startFailure(since) ??
    new DesktopError(
      "HOST_UNAVAILABLE",
      `macOS did not start ${bundle}: ${(await open.stderr.text()).trim()}`,
      "The app needs macOS 15 or later, and you must be logged in at the Mac's screen.",
    )
  );
}

/** Why an app that began after `since` has ended, once it has. */
export function startFailure(since: number): DesktopError | undefined {
  const written = statSync(appLog(), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (written <= since || runningApp()) return undefined;
  const reason = /^cannot start: (.*)\n/ms.exec(readFileSync(appLog(), "utf8"))?.[1] ?? "It ended at once.";
  return new DesktopError("HOST_UNAVAILABLE", `Desktop.app cannot start. ${reason}`, `See ${appLog()}`);
}

/** Resolves once the app has answered the requests under way and ended. Gives its pid, if one ran. */
export async function stopApp(): Promise<number | undefined> {
  const pid = runningApp();
  if (pid === undefined) return undefined;
  try {
    process.kill(pid, "SIGTERM");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
  for (const deadline = Date.now() + STOP_MS; runningApp() === pid; await Bun.sleep(POLL_MS)) {
    if (Date.now() < deadline) continue;
    throw new DesktopError("HOST_UNAVAILABLE", "Desktop.app does not stop.", `Run: kill -9 ${pid}`);
  }
  return pid;
}
