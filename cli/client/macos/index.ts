import { existsSync } from "node:fs";
import { DesktopError, type ErrorCode } from "../../protocol/errors.ts";
import { VERSION } from "../../system/platform.ts";
import { NoHost, type Session } from "../session.ts";
import {
  appLog,
  appPredatesUs,
  appSocket,
  launchApp,
  POLL_MS,
  runningApp,
  STOP_MS,
  startFailure,
  stopApp,
} from "./app.ts";
import { openRelay, relayCommand } from "./signed-client.ts";

export { appSocket, stopApp };

/** How an app from before an upgrade turns us away: its code hash, its file or its protocol differs. */
const OUTDATED: readonly ErrorCode[] = ["PEER_DENIED", "DESKTOP_PROTOCOL_MISMATCH"];

/** A greeted session with the host in Desktop.app. */
export async function connectThroughApp({ start = true } = {}): Promise<Session> {
  let session: Session | undefined;
  try {
    session = await tryRelay();
  } catch (error) {
    const outdated = error instanceof DesktopError && OUTDATED.includes(error.code) && appPredatesUs();
    if (!(start && outdated)) throw error;
    await stopApp();
  }
  if (session) {
    const isOlder = Bun.semver.order((await session.greeting).version, VERSION) < 0;
    if (!(start && isOlder && runningApp())) return session;
    session.close();
    await stopApp();
  }
  if (!start) throw new NoHost();
  return startApp();
}

/** `desktop relay`. Gives the exit code. */
export async function relayThroughApp(): Promise<number> {
  (await connectThroughApp()).close();
  return Bun.spawn(relayCommand(), { stdio: ["inherit", "inherit", "inherit"] }).exited;
}

/** Undefined if nothing serves the socket. */
async function tryRelay(): Promise<Session | undefined> {
  if (!existsSync(appSocket())) return undefined;
  try {
    return await openRelay();
  } catch (error) {
    if (error instanceof DesktopError && error.code === "HOST_UNAVAILABLE") return undefined;
    throw error;
  }
}

/** An app that is there but does not serve is starting or draining, so it is waited for. */
async function startApp(): Promise<Session> {
  relayCommand();
  let launchedAt: number | undefined;
  for (const deadline = Date.now() + STOP_MS; Date.now() < deadline; await Bun.sleep(POLL_MS)) {
    if (!launchedAt && !runningApp()) {
      launchedAt = Date.now();
      await launchApp();
    }
    const failure = launchedAt && startFailure(launchedAt);
    if (failure) throw failure;
    const session = await tryRelay();
    if (session) return session;
  }
  throw new DesktopError(
    "HOST_UNAVAILABLE",
    `Desktop.app did not start serving within ${STOP_MS / 1000} s.`,
    `Answer any alert about it on the screen, or see ${appLog()}`,
  );
}
