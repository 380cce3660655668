import { once } from "node:events";
import { lstatSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { LIMITS } from "../protocol/limits.ts";
import { peerOf } from "./peer.ts";
import { SOCKET_PATH_BYTES } from "./socket-address.ts";

/** What is served on a socket: the host, or `desktop rpc`. */
export interface Service {
  /** While this is false, a new caller is hung up on without a word. */
  isServing?(): boolean;
  /** Why a program of our own user may not call, or undefined if it may. */
  reasonToDeny(executable: string): string | undefined;
  /** The line that turns a caller away. */
  rejection(code: "peer_denied" | "busy", message: string): string;
  /** Resolves when it is time to hang up. */
  serve(caller: Socket): Promise<unknown>;
}

export interface Listener {
  /** False once its file has been removed or replaced, so that no caller can find it. */
  isReachable(): boolean;
  /** Takes no more callers. Resolves when those that are connected have been served. */
  stop(): Promise<unknown>;
}

/** How long a caller gets to read its last line. */
const LINGER_MS = 5_000;

/** Serves an absolute path, with mode 0600. It replaces a dead socket, and rejects if anything else is there. */
export async function listen(path: string, service: Service): Promise<Listener> {
  if (Buffer.byteLength(path) > SOCKET_PATH_BYTES)
    throw new Error(`the path is over ${SOCKET_PATH_BYTES} bytes`);
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isSocket()) throw new Error("a file that is no socket is in the way");
  if (existing && (await isServed(path))) throw new Error("another process is serving it");
  rmSync(path, { force: true });

  const serving = new Set<Promise<void>>();
  const server = createServer({ allowHalfOpen: true }, (caller) => {
    // An error is followed by "close", which ends the service.
    caller.on("error", () => {});
    if (service.isServing?.() === false) return hangUp(caller);
    const rejection = rejectionOf(caller, service, serving.size);
    if (rejection) return hangUp(caller, rejection);
    const served = service.serve(caller).then(() => {
      serving.delete(served);
      hangUp(caller);
    });
    serving.add(served);
  });
  const umask = process.umask(0o177);
  try {
    await once(server.listen({ path }), "listening");
  } finally {
    process.umask(umask);
  }
  const inode = (): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.ino;
  const bound = inode();
  return {
    isReachable: () => inode() === bound,
    stop() {
      // Closing removes the file at the path, which may be another server's by now.
      if (inode() === bound) server.close();
      return Promise.all(serving);
    },
  };
}

async function isServed(path: string): Promise<boolean> {
  const probe = connect({ path });
  const served = await once(probe, "connect").then(Boolean, () => false);
  probe.destroy();
  return served;
}

function rejectionOf(caller: Socket, service: Service, connections: number): string | undefined {
  const peer = peerOf(caller);
  if (!peer) return service.rejection("peer_denied", "The system does not say which program is calling.");
  const denial =
    peer.uid === process.getuid?.()
      ? service.reasonToDeny(peer.executable)
      : "This socket belongs to another user.";
  if (denial) return service.rejection("peer_denied", denial);
  if (connections < LIMITS.connections) return undefined;
  return service.rejection("busy", `There are ${LIMITS.connections} connections, which is the limit.`);
}

/** What the caller still sends is read and dropped: closing on unread input would cost it the last line. */
function hangUp(caller: Socket, lastLine = ""): void {
  if (caller.destroyed) return;
  const timer = setTimeout(() => caller.destroy(), LINGER_MS);
  caller.once("close", () => clearTimeout(timer));
  caller.removeAllListeners("data").resume().end(lastLine);
}
