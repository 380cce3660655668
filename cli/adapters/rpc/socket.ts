import { once } from "node:events";
import { lstatSync, rmSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../protocol/limits.ts";
import { callerOf } from "./caller.ts";
import { errorLine, serveChannel } from "./channel.ts";
import type { Helper } from "./exchange.ts";
import type { AllowList } from "./lists.ts";

/** `sun_path`, less its final NUL. A longer path may be cut without a word. */
const PATH_BYTES = process.platform === "darwin" ? 103 : 107;
/** How long a caller gets to read its last line. */
const LINGER_MS = 5_000;

/** Rejects, saying why, if the path cannot be bound. */
export async function listen(given: string): Promise<Server> {
  // Absolute, so that digits are never taken for a network port.
  const path = resolve(given);
  if (Buffer.byteLength(path) > PATH_BYTES) throw new Error(`the path is over ${PATH_BYTES} bytes`);
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isSocket()) throw new Error("a file that is no socket is in the way");
  if (existing && (await isServed(path))) throw new Error("another process is serving it");
  rmSync(path, { force: true });
  const server = createServer({ allowHalfOpen: true });
  const umask = process.umask(0o177);
  try {
    await once(server.listen({ path }), "listening");
    return server;
  } finally {
    process.umask(umask);
  }
}

async function isServed(path: string): Promise<boolean> {
  const probe = connect({ path });
  const served = await once(probe, "connect").then(Boolean, () => false);
  probe.destroy();
  return served;
}

/** Serves until `stop`, and then until the requests in hand are answered. */
export async function serveSocket(
  server: Server,
  helper: Helper,
  peers: AllowList,
  stop: AbortSignal,
): Promise<void> {
  const serving = new Set<Promise<void>>();
  server.on("connection", (socket) => {
    // A caller that breaks off closes the socket, which ends its channel.
    socket.on("error", () => {});
    const denial = denialOf(socket, peers, serving.size);
    if (denial !== undefined) return hangUp(socket, denial);
    const served = serveCaller(socket, helper, stop).finally(() => serving.delete(served));
    serving.add(served);
  });
  if (!stop.aborted) await once(stop, "abort");
  rmSync(server.address() as string, { force: true });
  server.close();
  await Promise.race([Promise.all(serving), sleep(LINGER_MS)]);
}

function denialOf(socket: Socket, peers: AllowList, connections: number): string | undefined {
  const caller = callerOf(socket);
  if (!caller) return "";
  if (caller.uid !== process.getuid?.())
    return errorLine("peer_denied", "This socket belongs to another user.");
  if (!peers.entries?.includes(caller.executable)) {
    const cause = peers.fault ?? `List it in ${peers.path}, then send SIGHUP.`;
    return errorLine("peer_denied", `${caller.executable} may not use this socket. ${cause}`);
  }
  if (connections < LIMITS.connections) return undefined;
  return errorLine("internal", `There are ${LIMITS.connections} connections, which is the limit.`);
}

async function serveCaller(socket: Socket, helper: Helper, stop: AbortSignal): Promise<void> {
  const gone = new AbortController();
  socket.once("close", () => gone.abort());
  await serveChannel(helper, {
    input: socket,
    write: (text) => new Promise((written) => socket.write(text, () => written())),
    signal: AbortSignal.any([gone.signal, stop]),
  });
  hangUp(socket, "");
}

/** What the caller still sends is dropped: closing on unread input would cost it the last line. */
function hangUp(socket: Socket, lastLine: string): void {
  if (socket.destroyed) return;
  const timer = setTimeout(() => socket.destroy(), LINGER_MS);
  socket.once("close", () => clearTimeout(timer));
  socket.resume().end(lastLine);
}
