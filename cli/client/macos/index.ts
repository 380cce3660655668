import { existsSync } from "node:fs";
import { join } from "node:path";
import { DesktopError, type ErrorCode, errorFrom } from "../../protocol/errors.ts";
import { VERSION } from "../../system/platform.ts";
import { NoHost, Session } from "../session.ts";
import {
  appBundle,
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

/** Longer than the client's own wait, since its refusal says more than ours. */
const GREETING_MS = 10_000;

/** Only the signed Swift client may talk to the app. This command has it pass frames both ways. */
function relayCommand(): string[] {
  const client = join(appBundle(), "Contents", "MacOS", "desktop-tools-client");
  if (existsSync(client)) return [client, appSocket(), "relay"];
  throw new DesktopError("HOST_UNAVAILABLE", `${client} is missing.`, "Install Desktop.app again.");
}

/** Resolves once the host has greeted us. */
async function openRelay(): Promise<Session> {
  // In a process group of its own, so that after Ctrl-C it still carries the cancel and the true outcome.
  const relay = Bun.spawn(relayCommand(), { stdio: ["pipe", "pipe", "pipe"], detached: true });
  // A relay that has ended is noticed on its stdout.
  const quietly = (work: () => unknown): void => void Promise.try(work).catch(() => {});
  const session = new Session(
    {
      write: (text) => {
        quietly(() => relay.stdin.write(text));
        quietly(() => relay.stdin.flush());
      },
      close: () => quietly(() => relay.stdin.end()),
    },
    GREETING_MS,
  );
  void (async () => {
    for await (const chunk of relay.stdout) session.receive(chunk);
    session.lost(complaint(await relay.stderr.text()));
  })();
  await session.greeting;
  return session;
}

function complaint(stderr: string): DesktopError | undefined {
  const line = /^\{"error":.*$/m.exec(stderr)?.[0];
  if (line) return errorFrom(JSON.parse(line).error);
  return stderr
    ? new DesktopError("DESKTOP_ERROR", `desktop-tools-client failed: ${stderr.trim()}`)
    : undefined;
}
