import type { Rect } from "../../../protocol/results.ts";
import type { XWindow } from "../x11/index.ts";
import type { Accessible } from "./accessible.ts";
import { type Frame, frameOf, onScreen } from "./frame.ts";
import { isAlive } from "./place.ts";
import { fewChildren } from "./search.ts";
import type { NativeRole, States } from "./vocabulary.ts";

export interface Toplevel {
  object: Accessible;
  title: string;
  role: NativeRole;
  states: States;
  extents?: Rect;
}

/** GTK3 counts the window manager's frame in, and a window may be on the move. */
const SLACK = 120;

export async function toplevelsOf(application: Accessible): Promise<Toplevel[]> {
  const toplevels = await Promise.all(
    (await application.children()).map(async (object): Promise<Toplevel[]> => {
      const [title, role, states, extents] = await Promise.all([
        object.name(),
        object.role(),
        object.states(),
        object.extents(),
      ]);
      return isAlive(states) && role !== "tool tip" ? [{ object, title, role, states, extents }] : [];
    }),
  );
  return toplevels.flat();
}

export function frameIn({ object, extents }: Toplevel, window: XWindow): Frame {
  return frameOf(object.toolkit, extents, window);
}

/** How far, in points, the toplevel's edges are from the X window's. */
export function distance(toplevel: Toplevel, window: XWindow): number {
  const { extents, object } = toplevel;
  if (!extents) return 10 * SLACK;
  const own = onScreen(extents, { x: 0, y: 0, scale: frameIn(toplevel, window).scale });
  const { bounds, frame, shadow } = window;
  const grownBy = ({ left, right, top, bottom }: XWindow["frame"], sign: number): Rect => ({
    x: bounds.x - sign * left,
    y: bounds.y - sign * top,
    width: bounds.width + sign * (left + right),
    height: bounds.height + sign * (top + bottom),
  });
  const sides =
    object.toolkit === "gtk4" ? (["width", "height"] as const) : (["x", "y", "width", "height"] as const);
  const from = (area: Rect): number => sides.reduce((sum, side) => sum + Math.abs(own[side] - area[side]), 0);
  return Math.min(from(bounds), from(grownBy(frame, 1)), from(grownBy(shadow, -1)));
}

/**
 * Pairs X windows with toplevels: nothing in AT-SPI names an X window. A shared title counts most, then
 * position. Two GTK4 windows may agree in all that can be seen, and then the older goes with the older.
 */
export function pair(windows: XWindow[], toplevels: Toplevel[]): Map<XWindow, Toplevel> {
  const candidates = windows
    .toSorted((a, b) => a.id - b.id)
    .flatMap((window) =>
      toplevels.flatMap((toplevel) => {
        const apart = distance(toplevel, window);
        const sameTitle = window.title !== "" && toplevel.title === window.title;
        const isThere = toplevel.states.has("visible") || toplevel.states.has("showing") || !window.onScreen;
        const fits = window.type === "popup" ? apart <= 8 : sameTitle || apart <= SLACK;
        const sameFocus = toplevel.states.has("active") === window.focused;
        const cost = apart + (sameTitle ? 0 : 10 * SLACK) + (sameFocus ? 0 : 1);
        return fits && isThere ? [{ window, toplevel, cost }] : [];
      }),
    );
  const pairs = new Map<XWindow, Toplevel>();
  const taken = new Set<Toplevel>();
  for (const { window, toplevel } of candidates.sort((a, b) => a.cost - b.cost)) {
    if (pairs.has(window) || taken.has(toplevel)) continue;
    pairs.set(window, toplevel);
    taken.add(toplevel);
  }
  return pairs;
}

export async function hasContent({ object }: Toplevel): Promise<boolean> {
  return (await fewChildren(object)).length > 0;
}
