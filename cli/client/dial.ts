import { checkFolder } from "../system/socket-address.ts";
import { SocketWriter } from "../system/socket-writer.ts";
import { Session } from "./session.ts";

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
