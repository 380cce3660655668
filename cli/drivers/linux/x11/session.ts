import type { Extensions } from "x11";
import { failedCheck } from "../../../protocol/outcomes.ts";
import type { Check } from "../../../protocol/results.ts";
import { NotSent } from "../../driver.ts";
import { managerFeatures } from "./server/barriers.ts";
import type { Connection } from "./server/connection.ts";

const USE_X11 = "Log in to an X11 (Xorg) session, or run the app headless: desktop sandbox -- COMMAND";

export function needsX11(what: string): NotSent {
  return new NotSent("NEEDS_X11", `${what} needs X11, and this is a Wayland session.`, USE_X11);
}

export function sessionIsWayland(): boolean {
  return Boolean(process.env.WAYLAND_DISPLAY) || process.env.XDG_SESSION_TYPE === "wayland";
}

/** Before version 23.1 XWayland has no extension of its own, and shows only in its devices' names. */
export async function isXWayland(x: Connection): Promise<boolean> {
  const [{ present }, devices] = await Promise.all([
    x.query("QueryExtension", "XWAYLAND"),
    x.inputDevices().catch(() => []),
  ]);
  return present === 1 || devices.some(({ name }) => name.startsWith("xwayland"));
}

const NEEDED: (keyof Extensions)[] = ["xtest", "xkb", "xinput", "fixes", "composite", "damage"];

export async function displayChecks(x: Connection): Promise<Check[]> {
  try {
    const [features] = await Promise.all([managerFeatures(x), ...NEEDED.map((name) => x.extension(name))]);
    const name = "window manager";
    const detail = "None is running, so windows cannot be minimized and dialogs may not get the focus.";
    return [
      { name: "display", ok: true, detail: `:${x.displayNumber} takes input and can be captured.` },
      features.length > 0
        ? { name, ok: true, detail: "One is running." }
        : { name, ok: false, optional: true, detail, fix: "Start one, such as openbox." },
    ];
  } catch (error) {
    return [failedCheck("display", error)];
  }
}

export function waylandCheck(hasXWayland: boolean): Check {
  const exception = hasXWayland ? " Apps on XWayland take all of these but the pointer." : "";
  return {
    name: "X11 session",
    ok: false,
    optional: true,
    detail: `This is a Wayland session. Observing and accessibility actions work; keys, the pointer, screenshots, window commands and the clipboard are refused with NEEDS_X11.${exception}`,
    fix: USE_X11,
  };
}
