import { NotSent } from "../../driver.ts";
import type { Connection } from "./connection.ts";

const LOCAL_CLIENT_PID = 2;

export type PidOf = (window: number) => Promise<number | undefined>;

/**
 * Which process made each window, as of now. The server's word is better than `_NET_WM_PID`, which
 * menus may lack and which is wrong in a Flatpak, unless the server counts in another pid namespace.
 */
export async function readOwners(x: Connection): Promise<PidOf> {
  const pids = await clientPids(x);
  if (pids.get(x.clientOf(x.window)) === process.pid) return async (window) => pids.get(x.clientOf(window));
  return async (window) => (await x.numbers(window, "_NET_WM_PID"))[0];
}

async function clientPids(x: Connection): Promise<Map<number, number | undefined>> {
  const resources = await x.extension("res").catch((error) => {
    if (!(error instanceof NotSent)) throw error;
  });
  if (!resources) return new Map();
  const clients = await x.ask<{ client: number; value: number[] }[]>((_, done) =>
    resources.QueryClientIds([{ client: 0, mask: LOCAL_CLIENT_PID }], done),
  );
  return new Map(clients.map(({ client, value }) => [client, value[0]]));
}
