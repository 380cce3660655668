import { DesktopError } from "../protocol/errors.ts";
import { runningHost } from "../system/host-record.ts";
import { knownSockets, noDisplay } from "../system/socket-address.ts";

/** For cron and ssh, whose environment names no desktop. */
export function socketOfOnlyHost(): string {
  const sockets = knownSockets().filter(runningHost).sort();
  const [only] = sockets;
  if (!only) throw noDisplay();
  if (sockets.length === 1) return only;
  throw new DesktopError(
    "NO_DISPLAY",
    `DISPLAY is not set, and ${sockets.length} desktops have a host: ${sockets.join(", ")}.`,
    "Set DESKTOP_SOCKET to one of them, or set DISPLAY.",
  );
}
