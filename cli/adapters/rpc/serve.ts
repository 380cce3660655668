import { once } from "node:events";
import { resolve } from "node:path";
import { call } from "../../client/call.ts";
import { listen, type Service } from "../../system/socket-server.ts";
import { note, STDOUT, write } from "../../terminal/streams.ts";
import { escapeControls } from "../../terminal/text.ts";
import { errorLine, serveChannel } from "./channel.ts";
import type { Helper } from "./exchange.ts";
import { ElementIds } from "./ids.ts";
import { type AllowList, openPeers, openPolicy } from "./lists.ts";

/** How long the requests in hand have to be answered, once it is told to stop. */
const STOP_MS = 5_000;

const log = (message: string): void => note(`[computer-helper] ${escapeControls(message)}`);

/** Serves the socket, or else stdio. Gives the exit code. */
export async function serveRpc(socket: string | undefined): Promise<number> {
  const helper: Helper = { policy: openPolicy(), ids: new ElementIds() };
  const peers = socket === undefined ? undefined : openPeers();
  const lists = peers ? [helper.policy, peers] : [helper.policy];
  logFaults(lists);
  process.on("SIGHUP", () => {
    for (const list of lists) list.reload();
    logFaults(lists);
    helper.reloading = call({ op: "reload" }, { start: false }).then(() => log("Reloaded."));
  });
  const stop = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stop.abort());

  if (socket === undefined || !peers) {
    const print = async (text: string): Promise<void> => write(STDOUT, text);
    return (await serveChannel(helper, { input: process.stdin, write: print, signal: stop.signal })) ? 0 : 1;
  }
  // Absolute, so that digits are never taken for a network port.
  const listener = await listen(resolve(socket), socketService(helper, peers, stop.signal)).catch(
    (error: Error) => log(`Cannot listen on ${socket}: ${error.message}.`),
  );
  if (!listener) return 1;
  log(`Listening on ${socket}.`);
  if (!stop.signal.aborted) await once(stop.signal, "abort");
  await Promise.race([listener.stop(), Bun.sleep(STOP_MS)]);
  return 0;
}

function socketService(helper: Helper, peers: AllowList, stop: AbortSignal): Service {
  return {
    reasonToDeny(executable) {
      if (peers.entries?.includes(executable)) return undefined;
      return `${executable} may not use this socket. ${peers.fault ?? `List it in ${peers.path}, then send SIGHUP.`}`;
    },
    rejection: (code, message) => errorLine(code === "busy" ? "internal" : code, message),
    serve(caller) {
      const gone = new AbortController();
      caller.once("close", () => gone.abort());
      return serveChannel(helper, {
        input: caller,
        write: (text) => new Promise((written) => caller.write(text, () => written())),
        signal: AbortSignal.any([gone.signal, stop]),
      });
    },
  };
}

function logFaults(lists: AllowList[]): void {
  for (const { fault } of lists) if (fault) log(fault);
}
