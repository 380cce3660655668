import type { Extensions } from "x11";
import { errorBody } from "../../../protocol/errors.ts";
import type { Check } from "../../../protocol/results.ts";
import { managerFeatures } from "./barriers.ts";
import type { Connection } from "./connection.ts";
import { USE_X11 } from "./wayland.ts";

const NEEDED: (keyof Extensions)[] = ["xtest", "xkb", "xinput", "fixes", "composite", "damage"];

export async function displayChecks(x: Connection): Promise<Check[]> {
  try {
    const [features] = await Promise.all([managerFeatures(x), ...NEEDED.map((name) => x.extension(name))]);
    const manager: Check =
      features.length > 0
        ? { name: "window manager", ok: true, detail: "One is running." }
        : {
            name: "window manager",
            ok: false,
            optional: true,
            detail: "None is running, so windows cannot be minimized and dialogs may not get the focus.",
            fix: "Start one, such as openbox.",
          };
    return [
      { name: "display", ok: true, detail: `:${x.displayNumber} takes input and can be captured.` },
      manager,
    ];
  } catch (error) {
    const { message, hint } = errorBody(error);
    return [{ name: "display", ok: false, detail: message, fix: hint }];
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
