import { createConnection, type Socket } from "node:net";
import { hostname } from "node:os";
import { promisify } from "node:util";
import { createClient, type Display } from "x11";
import findCookie from "x11/lib/auth.js";
import { errorBody } from "../../../../protocol/errors.ts";
import { LIMITS } from "../../../../protocol/limits.ts";
import { NotSent } from "../../../driver.ts";

export interface OpenDisplay {
  number: string;
  root: number;
  display: Display;
  socket: Socket;
}

const NO_DESKTOP = "Run this inside a desktop session, or headless: desktop sandbox -- COMMAND";
const NO_COOKIE = "Set XAUTHORITY to the authority file of that session.";

/** We open the socket ourselves because the library falls back to TCP. */
export async function openDisplay(name: string | undefined): Promise<OpenDisplay> {
  if (!name) throw new NotSent("NO_DISPLAY", "There is no display: DISPLAY is not set.", NO_DESKTOP);
  const failure = (cause: string, hint: string) =>
    new NotSent("NO_DISPLAY", `Cannot open the display ${JSON.stringify(name)}: ${cause}.`, hint);
  const [, number, screen = "0"] = /^(?:unix\/?)?:(\d+)(?:\.(\d+))?$/.exec(name) ?? [];
  if (!number) {
    throw failure(
      "only a local display such as :0 can be driven",
      "Run desktop on the machine that shows the apps, as in: ssh HOST desktop apps",
    );
  }

  const cookie = await promisify(findCookie)(number, hostname(), null).catch((error) => {
    throw failure(`its authority file cannot be read (${errorBody(error).message})`, NO_COOKIE);
  });
  const path = `/tmp/.X11-unix/X${number}`;
  // In the order that apps try them: a container that shares /tmp can take the file for its own server.
  const socket = await connect(`\0${path}`)
    .catch(() => connect(path))
    .catch(() => {
      throw failure(`no X server listens at ${path}`, NO_DESKTOP);
    });

  const { promise, resolve, reject } = Promise.withResolvers<Display>();
  const refused = (error: Error) =>
    reject(failure(`the X server refused (${error.message.trim()})`, NO_COOKIE));
  const timer = setTimeout(
    () => reject(failure("the X server does not answer", "Check that it is not suspended.")),
    LIMITS.silenceMs,
  );
  const options = {
    display: `:${number}`,
    stream: socket,
    auth: { name: cookie.authName, data: cookie.authData },
    disableBigRequests: true,
    // All requests of one tick leave in one write, so they cost one round trip.
    bufferRequests: { maxSize: 65_536, maxDelay: Number.POSITIVE_INFINITY, flushOnReply: false },
  };
  // The listener stays, to drop later errors of requests without a reply: any window may vanish.
  createClient(options, (error, display) => (error ? refused(error) : resolve(display))).on("error", refused);
  try {
    const display = await promise;
    const root = display.screen[Number(screen)]?.root;
    if (!root) throw failure(`it has no screen ${screen}`, `Set DISPLAY to :${number}.`);
    return { number, root, display, socket };
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function connect(path: string): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = createConnection({ path }, () => resolve(socket)).on("error", reject);
  });
}
