import { runningHost } from "../system/host-record.ts";
import { home } from "../system/paths.ts";
import { platform, VERSION } from "../system/platform.ts";
import { chooseSocket, dial } from "./dial.ts";
import type { Session } from "./session.ts";

/** A greeted session with this desktop's host, which it starts or replaces unless `start` is false. */
export async function connect({ start = true } = {}): Promise<Session> {
  if (platform() === "macos") return (await import("./macos/index.ts")).connectThroughApp({ start });
  const socket = chooseSocket();
  const session = await dial(socket).catch((error: Error) => error);
  if (session && !(session instanceof Error)) {
    const { version } = await session.greeting;
    if (version === VERSION && runningHost(socket)?.home === home()) return session;
  }
  // Loaded late: all but the first command find their host running.
  return (await import("./host-process.ts")).reachHost(socket, session, start);
}
