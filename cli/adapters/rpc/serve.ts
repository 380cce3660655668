import { call } from "../../client/call.ts";
import { note, STDOUT, write } from "../../terminal/streams.ts";
import { inert } from "../../terminal/text.ts";
import { serveChannel } from "./channel.ts";
import type { Helper } from "./exchange.ts";
import { ElementIds } from "./ids.ts";
import { type AllowList, openPeers, openPolicy } from "./lists.ts";
import { listen, serveSocket } from "./socket.ts";

const log = (message: string): void => note(`[computer-helper] ${inert(message)}`);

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
  const server = await listen(socket).catch((error: Error) =>
    log(`Cannot listen on ${socket}: ${error.message}.`),
  );
  if (!server) return 1;
  log(`Listening on ${socket}.`);
  await serveSocket(server, helper, peers, stop.signal);
  return 0;
}

function logFaults(lists: AllowList[]): void {
  for (const { fault } of lists) if (fault) log(fault);
}
