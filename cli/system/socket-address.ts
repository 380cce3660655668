import { existsSync, lstatSync, mkdirSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { DesktopError } from "../protocol/errors.ts";
import { displayOf, type Environment } from "./environment.ts";

/** Where hosts listen on Linux: one socket for each display, in a folder that is the user's alone. */

const SOCKET_NAME = /^display-.*\.sock$/;
/** What `sockaddr_un` holds, less the final NUL. */
export const SOCKET_PATH_BYTES = process.platform === "darwin" ? 103 : 107;

export function socketFolder(environment: Environment): string {
  const uid = process.getuid?.();
  // cron has no XDG_RUNTIME_DIR, and must still find the host of a login session.
  const runtime = [environment.XDG_RUNTIME_DIR, `/run/user/${uid}`].find((path) => path && existsSync(path));
  return runtime ? join(runtime, "desktop") : `/tmp/desktop-${uid}`;
}

/** The socket of the desktop that an environment names. */
export function socketOfDisplay(environment: Environment = process.env): string | undefined {
  const name = displayOf(environment) || basename(environment.WAYLAND_DISPLAY ?? "");
  return name ? join(socketFolder(environment), `display-${encodeURIComponent(name)}.sock`) : undefined;
}

/** Undefined where the environment names no desktop. */
export function namedSocket(): string | undefined {
  const chosen = process.env.DESKTOP_SOCKET;
  const socket = chosen ? resolve(chosen) : socketOfDisplay();
  return socket && shortEnough(socket);
}

export function shortEnough(socket: string, mostBytes = SOCKET_PATH_BYTES): string {
  if (Buffer.byteLength(socket) <= mostBytes) return socket;
  throw new DesktopError(
    "HOST_UNAVAILABLE",
    `The socket path ${socket} is longer than ${mostBytes} bytes.`,
    "Set DESKTOP_SOCKET to a shorter path.",
  );
}

/** Some may be left over from hosts that were killed. */
export function knownSockets(): string[] {
  const folder = socketFolder(process.env);
  checkFolder(join(folder, "any.sock"));
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => SOCKET_NAME.test(name)).map((name) => join(folder, name));
}

export function noDisplay(): DesktopError {
  return new DesktopError(
    "NO_DISPLAY",
    "There is no desktop to work on: DISPLAY is not set.",
    "Set DISPLAY to your session's (often :0), or use a headless desktop: desktop sandbox -- COMMAND",
  );
}

/** Whoever can write in the folder can pose as the host, and would be sent what we type. */
export function checkFolder(socket: string): void {
  const folder = dirname(socket);
  const status = lstatSync(folder, { throwIfNoEntry: false });
  if (!status || (status.isDirectory() && status.uid === process.getuid?.() && !(status.mode & 0o077)))
    return;
  throw new DesktopError(
    "HOST_UNAVAILABLE",
    `The socket's folder ${folder} must be a folder of your own with mode 0700.`,
    "Change its mode, or set DESKTOP_SOCKET to a path in a folder from: mktemp -d",
  );
}

/** Refuses a socket that belongs to another desktop, where our host would act on the wrong one. */
export function prepareToServe(socket: string): void {
  const own = socketOfDisplay();
  if (!own) throw noDisplay();
  if (socket === own) mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
  else if (SOCKET_NAME.test(basename(socket)) || !existsSync(dirname(socket))) {
    throw new DesktopError(
      "HOST_UNAVAILABLE",
      `No host listens on ${socket}, and its folder is gone or belongs to another desktop.`,
      "Start a host from inside that desktop, or unset DESKTOP_SOCKET.",
    );
  }
  checkFolder(socket);
}
