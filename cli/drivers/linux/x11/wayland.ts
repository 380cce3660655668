import { NotSent } from "../../driver.ts";
import type { Connection } from "./connection.ts";

const ALL_DEVICES = 0;

export const USE_X11 = "Log in to an X11 (Xorg) session, or run the app headless: desktop sandbox -- COMMAND";

export function needsX11(what: string): NotSent {
  return new NotSent("NEEDS_X11", `${what} needs X11, and this is a Wayland session.`, USE_X11);
}

export function sessionIsWayland(): boolean {
  return Boolean(process.env.WAYLAND_DISPLAY) || process.env.XDG_SESSION_TYPE === "wayland";
}

export async function inputDevices(x: Connection): Promise<{ deviceId: number; name: string }[]> {
  const xinput = await x.extension("xinput");
  return x.ask((_, done) => xinput.XIQueryDevice(ALL_DEVICES, done));
}

/** Before version 23.1 XWayland has no extension of its own, and shows only in its devices' names. */
export async function isXWayland(x: Connection): Promise<boolean> {
  const [{ present }, devices] = await Promise.all([
    x.ask<{ present: number }>((client, done) => client.QueryExtension("XWAYLAND", done)),
    inputDevices(x).catch(() => []),
  ]);
  return present === 1 || devices.some(({ name }) => name.startsWith("xwayland"));
}
