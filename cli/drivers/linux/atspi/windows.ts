import type { Window } from "../../../protocol/model.ts";
import type { Listing } from "../../driver.ts";
import { FIRST_FOREIGN_WINDOW_ID, type XWindow } from "../x11/index.ts";
import type { Accessible } from "./accessible.ts";
import { findPopup } from "./popups.ts";
import { frameIn, hasContent, pair, type Toplevel, toplevelsOf } from "./toplevels.ts";

const NOT_ON_BUS =
  "its app offers no accessibility tree; Chromium, Electron and Qt apps must be restarted after `desktop setup`";
const NO_TREE = "its app has no accessibility tree for it yet";

/** `applications` are the roots that the process has on the bus: none, one, or one for each toolkit in it. */
export async function listWindows(
  applications: Promise<Accessible[]>,
  listing: Promise<XWindow[]>,
  wayland: boolean,
): Promise<Listing<Window>> {
  const reading = applications.then((roots) => Promise.all(roots.map(toplevelsOf)));
  const [xWindows, trees] = await Promise.all([listing, reading]);
  const toplevels = trees.flat();
  if (wayland && xWindows.length === 0) return { items: foreignWindows(toplevels), warnings: [] };

  const pairs = pair(xWindows, toplevels);
  const popupRoots = await rootsOfPopups(xWindows, pairs);
  const items = xWindows.flatMap((window): Window[] => {
    const toplevel = pairs.get(window);
    const root = window.type === "popup" ? popupRoots.get(window) : toplevel?.object;
    // A popup that holds nothing to read is a bubble or an outline, and no reason to look away from the app.
    if (!root && (window.type === "popup" || window.type === "other") && trees.length > 0) return [];
    const kind = kindOf(window, toplevel);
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
        ...(!root && { unreadable: trees.length > 0 ? NO_TREE : NOT_ON_BUS }),
      },
    ];
  });
  return { items, warnings: [] };
}

function kindOf(window: XWindow | undefined, toplevel: Toplevel | undefined): Window["kind"] {
  if (window?.type === "popup") return "popup";
  const isDialog = window?.type === "dialog" || window?.modal || toplevel?.states.has("modal");
  return isDialog || ["dialog", "alert", "file chooser"].includes(toplevel?.role ?? "") ? "dialog" : "main";
}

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
    let root = toplevel && (await hasContent(toplevel)) ? toplevel.object : undefined;
    if (!root && owner) {
      const owners = [...pairs.values()].map(({ object }) => object);
      root = await findPopup(popup, owners, frameIn(owner[1], owner[0]), taken);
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
        bounds: extents ?? { x: 0, y: 0, width: 0, height: 0 },
        modal: states.has("modal"),
        focused: states.has("active"),
        minimized: states.has("iconified"),
        onScreen: !states.has("iconified"),
      };
    });
  const rank = ({ modal, focused }: Window): number => Number(modal) * 2 + Number(focused);
  return windows.reverse().sort((a, b) => rank(b) - rank(a));
}
