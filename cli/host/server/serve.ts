import { statSync } from "node:fs";
import type { Socket } from "node:net";
import { openDriver } from "../../drivers/open.ts";
import { reasonToDenyPeer } from "../../policy/peers.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { LineSplitter, type Rejection } from "../../protocol/wire.ts";
import { tryLock } from "../../system/file-lock.ts";
import { hostLock, writeRecord } from "../../system/host-record.ts";
import { namedSocket, noDisplay, prepareToServe } from "../../system/socket-address.ts";
import { listen } from "../../system/socket-server.ts";
import { within } from "../core/job.ts";
import { createHost, type Host } from "../host.ts";

export { keepClipboard, releaseAbandonedInput } from "../../drivers/open.ts";

/** How long callers have to read their last replies, and a request on its way has to be refused. */
const LAST_REPLIES_MS = 1_000;
const SOCKET_CHECK_MS = 2_000;

/** Runs the host of this desktop until it is told to stop, is upgraded, or loses its desktop or socket. */
export async function serve(onListening: (socket: string) => void): Promise<void> {
  const socket = namedSocket();
  if (!socket) throw noDisplay();
  prepareToServe(socket);
  if (!tryLock(hostLock(socket))) {
    throw new DesktopError("HOST_BUSY", `A host already serves ${socket}.`, "Run: desktop host stop");
  }
  const build = executableOnDisk();
  const driver = await openDriver();
  const host = createHost({ driver, socket });

  const stop = Promise.withResolvers<void>();
  process.on("SIGHUP", () => host.reload());
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.resolve());
  const readers = new Set<LineSplitter>();
  const listener = await listen(socket, {
    isServing() {
      const isCurrent = executableOnDisk() === build;
      if (!isCurrent) stop.resolve();
      return isCurrent;
    },
    reasonToDeny: reasonToDenyPeer,
    rejection,
    serve: (caller) => serveCaller(caller, host, readers),
  }).catch((error: Error) => {
    throw new DesktopError("HOST_UNAVAILABLE", `Cannot listen on ${socket}: ${error.message}.`);
  });
  writeRecord(socket);
  onListening(socket);
  setInterval(() => listener.isReachable() || stop.resolve(), SOCKET_CHECK_MS);

  await Promise.race([stop.promise, driver.ended]);
  const served = listener.stop();
  await within(LIMITS.deadlineMs, host.drain());
  await within(LAST_REPLIES_MS, served);
  await within(LAST_REPLIES_MS, driver.close());
}

/** `readers` are those of all callers, which share one allowance for unfinished lines. */
async function serveCaller(caller: Socket, host: Host, readers: Set<LineSplitter>): Promise<void> {
  const ended = Promise.withResolvers<void>();
  const channel = host.accept((line) => {
    // A caller that does not read its replies is not read from either.
    if (!caller.write(`${line}\n`)) caller.pause();
  });
  const reader = new LineSplitter((line) => channel.receive(line), LIMITS.requestBytes, LIMITS.requestValues);
  readers.add(reader);
  const end = (): void => {
    caller.off("data", read);
    readers.delete(reader);
    channel.close();
    ended.resolve();
  };
  const turnAway = (code: Rejection["error"]["code"], message: string): void => {
    caller.write(rejection(code, message));
    end();
  };
  const unfinishedBytes = (): number => [...readers].reduce((sum, each) => sum + each.unfinishedBytes, 0);
  const read = (chunk: Buffer): void => {
    if (!reader.push(chunk)) {
      const limits = `${LIMITS.requestBytes} bytes and ${LIMITS.requestValues} values`;
      turnAway("bad_request", `A request can have at most ${limits}.`);
    } else if (reader.unfinishedBytes > 0 && unfinishedBytes() > LIMITS.unfinishedBytes) {
      turnAway("busy", `The host is receiving ${LIMITS.unfinishedBytes} bytes, which is its limit.`);
    }
  };
  caller.on("data", read).on("drain", caller.resume).on("end", end).on("close", end);
  await ended.promise;
}

function rejection(code: Rejection["error"]["code"], message: string): string {
  return `${JSON.stringify({ id: null, error: { code, message } } satisfies Rejection)}\n`;
}

/** Changes when an upgrade or a build replaces or removes the file that we run from. */
function executableOnDisk(): number | undefined {
  return statSync(process.execPath, { throwIfNoEntry: false })?.ino;
}
