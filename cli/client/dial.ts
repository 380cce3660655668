import { DesktopError } from "../protocol/errors.ts";
import { runningHost } from "../system/host-record.ts";
import { home } from "../system/paths.ts";
import {
  checkFolder,
  knownSockets,
  namedSocket,
  noDisplay,
  socketOfDisplay,
} from "../system/socket-address.ts";
import { SocketWriter } from "../system/socket-writer.ts";
import { Session } from "./session.ts";

/** `DESKTOP_SOCKET`, else the socket of the environment's display, else that of the only running host. */
export function chooseSocket(): string {
  const named = namedSocket();
  if (named) return named;
  const sockets = knownSockets().filter(runningHost).sort();
  const [only] = sockets;
  if (!only) throw noDisplay();
  if (sockets.length === 1 && (runningHost(only)?.home ?? home()) === home()) return only;
  const found =
    sockets.length > 1
      ? `${sockets.length} desktops have a host`
      : "the only host follows the allow list of another home folder";
  throw new DesktopError(
    "NO_DISPLAY",
    `DISPLAY is not set, and ${found}: ${sockets.join(", ")}.`,
    "Set DESKTOP_SOCKET to the socket that you mean, or set DISPLAY.",
  );
}

/** The home of a host that the caller named from outside its desktop, where that is not the caller's own. */
export function foreignHome(): string | undefined {
  const socket = process.env.DESKTOP_SOCKET && namedSocket();
  const hosts = socket && socket !== socketOfDisplay() ? runningHost(socket)?.home : undefined;
  return hosts === home() ? undefined : hosts;
}

/** A greeted session. Undefined if nothing listens, or a host on its way out hangs up without a word. */
export async function dial(path: string): Promise<Session | undefined> {
  checkFolder(path);
  let session: Session | undefined;
  let writer: SocketWriter;
  let hungUp = false;
  try {
    await Bun.connect({
      unix: path,
      socket: {
        open(socket) {
          writer = new SocketWriter(socket);
          session = new Session({ write: (text) => writer.write(text), close: () => socket.end() });
        },
        data: (_, chunk) => session?.receive(chunk),
        drain: () => writer.flush(),
        close() {
          hungUp = session?.isOpen ?? true;
          session?.lost();
        },
      },
    });
    await session?.greeting;
    return session;
  } catch (error) {
    if (session && !hungUp) throw error;
    return undefined;
  }
}
