import type { Window } from "../../../protocol/model.ts";
import type { Rect } from "../../../protocol/results.ts";
import type { Listing } from "../../driver.ts";
import { FIRST_FOREIGN_WINDOW_ID, type WindowStackCache, type XWindow } from "../x11/index.ts";
import type { Accessible } from "./accessible.ts";
import { whyNoTree } from "./missing-tree.ts";
import { findShowing, NOWHERE, onScreen, type Transform, UNCHANGED } from "./place.ts";
import { type NativeRole, ROOT_PATH, type States } from "./vocabulary.ts";

const NO_TREE_YET = { unreadable: "its app has no accessibility tree for it yet" };
const SYSTEM_DIALOG = {
  unreadable: "its app leaves system dialogs out of its accessibility tree",
  treeless: true,
};

/** `applications` are the roots that the process has on the bus: none, one, or one for each toolkit in it. */
export async function listWindows(
  pid: number,
  applications: Promise<Accessible[]>,
  display: WindowStackCache,
  wayland: boolean,
): Promise<Listing<Window>> {
  const reading = applications.then((roots) => Promise.all(roots.map(toplevelsOf)));
  let [xWindows, trees] = await Promise.all([display.windowsOf(pid), reading]);
  const toplevels = trees.flat();
  if (wayland && xWindows.length === 0) return { items: foreignWindows(toplevels), warnings: [] };

  let pairs = pair(xWindows, toplevels);
  const paired = new Set(pairs.values());
  // An app calls a new dialog showing before the window manager has shown it.
  if (toplevels.some((each) => !paired.has(each) && isDialog(each) && each.states.has("showing"))) {
    await display.awaitManager();
    xWindows = await display.windowsOf(pid);
    pairs = pair(xWindows, toplevels);
  }
  for (const application of await applications) await pairDropped(application, xWindows, pairs);
  const popupRoots = await rootsOfPopups(xWindows, pairs);
  const items = xWindows.flatMap((window): Window[] => {
    const toplevel = pairs.get(window);
    const root = window.type === "popup" ? popupRoots.get(window) : toplevel?.object;
    // A popup that holds nothing to read is a bubble or an outline, and no reason to look away from the app.
    if (!root && (window.type === "popup" || window.type === "other") && trees.length > 0) return [];
    const kind = kindOf(window, toplevel);
    const isOmitted = kind === "dialog" && toplevels.some(({ object }) => object.toolkit.omitsSystemDialogs);
    return [
      {
        id: window.id,
        ref: root?.ref ?? "",
        title: kind === "popup" ? "" : window.title || (toplevel?.title ?? ""),
        kind,
        bounds: window.bounds,
        modal: kind !== "popup" && (window.modal || Boolean(toplevel?.states.has("modal"))),
        focused: window.focused,
        minimized: window.minimized,
        onScreen: window.onScreen,
        maximized: window.maximized,
        floating: window.floating,
        ...(!root && (isOmitted ? SYSTEM_DIALOG : trees.length > 0 ? NO_TREE_YET : whyNoTree(pid))),
      },
    ];
  });
  return { items, warnings: [] };
}

function kindOf(window: XWindow | undefined, toplevel: Toplevel | undefined): Window["kind"] {
  if (window?.type === "popup") return "popup";
  return window?.type === "dialog" || window?.modal || (toplevel && isDialog(toplevel)) ? "dialog" : "main";
}

const isDialog = ({ role, states }: Toplevel): boolean =>
  states.has("modal") || ["dialog", "alert", "file chooser"].includes(role);

async function rootsOfPopups(
  windows: XWindow[],
  pairs: Map<XWindow, Toplevel>,
): Promise<Map<XWindow, Accessible>> {
  const roots = new Map<XWindow, Accessible>();
  const taken = new Set<Accessible>();
  const [owner] = [...pairs].filter(([{ type }]) => type !== "popup");
  // Back to front, so that a menu is claimed before the submenu that may overlap it.
  for (const popup of windows.filter(({ type }) => type === "popup").reverse()) {
    const toplevel = pairs.get(popup);
    let root = toplevel && (await toplevel.object.fewChildren()).length > 0 ? toplevel.object : undefined;
    if (!root && owner) {
      const owners = [...pairs.values()].map(({ object }) => object);
      const [window, { object }] = owner;
      const transform = transformIn(owner[1], window);
      // A menu may hang under its title, a list under its combo box, a popover under its button.
      root = await findShowing(
        owners,
        async (each) => !taken.has(each) && each.toolkit.fillsPopup(each, popup, transform),
      );
      root ??= await object.toolkit.findLooseMenu?.(object, popup, transform, taken);
    }
    if (!root) continue;
    roots.set(popup, root);
    taken.add(root);
  }
  return roots;
}

/** Native Wayland windows, of which only their toolkit can tell. It does not know where they are. */
function foreignWindows(toplevels: Toplevel[]): Window[] {
  const windows = toplevels
    .filter(({ states, title }) => states.has("visible") && (title !== "" || states.has("active")))
    .map((toplevel): Window => {
      const { object, title, states, extents } = toplevel;
      return {
        id: FIRST_FOREIGN_WINDOW_ID + (Bun.hash.crc32(object.ref) % FIRST_FOREIGN_WINDOW_ID),
        ref: object.ref,
        title,
        kind: kindOf(undefined, toplevel),
        bounds: extents ?? NOWHERE,
        modal: states.has("modal"),
        focused: states.has("active"),
        minimized: states.has("iconified"),
        onScreen: !states.has("iconified"),
      };
    });
  const rank = ({ modal, focused }: Window): number => Number(modal) * 2 + Number(focused);
  return windows.reverse().sort((a, b) => rank(b) - rank(a));
}

interface Toplevel {
  object: Accessible;
  title: string;
  role: NativeRole;
  states: States;
  extents?: Rect;
}

/** GTK3 counts the window manager's frame in, and a window may be on the move. */
const SLACK = 120;

async function toplevelOf(object: Accessible): Promise<Toplevel | undefined> {
  const [title, role, states, extents] = await Promise.all([
    object.name(),
    object.role(),
    object.states(),
    object.toolkit.extentsOfToplevel(object),
  ]);
  return states && role !== "tool tip" ? { object, title, role, states, extents } : undefined;
}

async function toplevelsOf(application: Accessible): Promise<Toplevel[]> {
  const toplevels = await Promise.all((await application.children()).map(toplevelOf));
  return toplevels.filter((toplevel) => toplevel !== undefined);
}

/** Gives a window that its app no longer lists the toplevel that it had before. */
async function pairDropped(application: Accessible, windows: XWindow[], pairs: Map<XWindow, Toplevel>) {
  const paths = application.toolkit.toplevelPaths;
  if (!paths) return;
  for (const id of paths.keys()) if (!windows.some((window) => window.id === id)) paths.delete(id);
  for (const window of windows.filter(({ type }) => type !== "popup")) {
    const path = paths.get(window.id);
    const toplevel = pairs.get(window) ?? (path && (await toplevelOf(application.sibling(path))));
    if (!toplevel) continue;
    pairs.set(window, toplevel);
    paths.set(window.id, toplevel.object.path);
  }
}

export function transformIn(
  { object, extents }: Pick<Toplevel, "object" | "extents">,
  window?: XWindow,
): Transform {
  return window && extents?.width ? object.toolkit.transformOf(extents, window) : UNCHANGED;
}

/** How far, in points, the toplevel's edges are from the X window's. */
function distance(toplevel: Toplevel, window: XWindow): number {
  const { extents, object } = toplevel;
  if (!extents) return 10 * SLACK;
  const own = onScreen(extents, { x: 0, y: 0, scale: transformIn(toplevel, window).scale });
  const { bounds, frame, shadow } = window;
  const grownBy = ({ left, right, top, bottom }: XWindow["frame"], sign: number): Rect => ({
    x: bounds.x - sign * left,
    y: bounds.y - sign * top,
    width: bounds.width + sign * (left + right),
    height: bounds.height + sign * (top + bottom),
  });
  const sides = object.toolkit.measuresFromWindow
    ? (["width", "height"] as const)
    : (["x", "y", "width", "height"] as const);
  const from = (area: Rect): number => sides.reduce((sum, side) => sum + Math.abs(own[side] - area[side]), 0);
  return Math.min(from(bounds), from(grownBy(frame, 1)), from(grownBy(shadow, -1)));
}

/**
 * Pairs X windows with toplevels: nothing in AT-SPI names an X window. A shared title counts most, then
 * position. Two GTK4 windows may agree in all that can be seen, and then the older goes with the older.
 */
function pair(windows: XWindow[], toplevels: Toplevel[]): Map<XWindow, Toplevel> {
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

/** A popup has the scale of the app's other windows, and an origin of its own only if it is measured from itself. */
export async function popupTransform(
  object: Accessible,
  popup: XWindow,
  windows: XWindow[],
): Promise<Transform> {
  const [role, extents] = await Promise.all([object.role(), object.extents()]);
  if (object.toolkit.measuresFromWindow || role === "frame") return transformIn({ object, extents }, popup);
  const managed = windows.filter(({ type }) => type !== "popup");
  const [owner] = pair(managed, await toplevelsOf(object.sibling(ROOT_PATH)));
  return object.toolkit.popupTransform(role, owner ? transformIn(owner[1], owner[0]) : UNCHANGED);
}
