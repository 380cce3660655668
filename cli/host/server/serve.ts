import { statSync } from "node:fs";
import { openDriver } from "../../drivers/open.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { tryLock } from "../../system/file-lock.ts";
import { hostLock, writeRecord } from "../../system/host-record.ts";
import { namedSocket, noDisplay, prepareToServe } from "../../system/socket-address.ts";
import { within } from "../core/job.ts";
import { createHost } from "../host.ts";
import { SocketServer } from "./server.ts";

/** How long callers have to read their last replies, and a request on its way has to be refused. */
const FAREWELL_MS = 1_000;

/** Runs the host of this desktop until it is told to stop, is upgraded, or the desktop ends. */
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
  const server = new SocketServer(socket, host, () => {
    const current = executableOnDisk() === build;
    if (!current) stop.resolve();
    return current;
  });
  writeRecord(socket);
  onListening(socket);

  await Promise.race([stop.promise, driver.ended]);
  server.stopListening();
  await within(LIMITS.deadlineMs, host.drain());
  await within(FAREWELL_MS, server.emptied());
  await within(FAREWELL_MS, driver.close());
}

/** Changes when an upgrade or a build replaces or removes the file that we run from. */
function executableOnDisk(): number | undefined {
  return statSync(process.execPath, { throwIfNoEntry: false })?.ino;
}
