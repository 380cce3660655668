import type { Rect } from "../../../protocol/results.ts";
import { contains, pointIn } from "../../../tree/geometry.ts";
import type { XWindow } from "../x11/index.ts";
import type { Accessible, Objects } from "./accessible.ts";
import { type Frame, frameOf, onScreen, UNCHANGED } from "./frame.ts";
import { hasArea, isGtk4Popover } from "./place.ts";
import { findLooseMenu } from "./qt-menus.ts";
import { fewChildren, findShowing, isShowing } from "./search.ts";
import { frameIn, pair, toplevelsOf } from "./toplevels.ts";
import { ROOT_PATH } from "./vocabulary.ts";

/** A GTK4 popover's window also holds its arrow, and its shadow where there is a compositor. */
const POPOVER_SLACK = 64;

/**
 * The object that fills a popup window, where it hangs in its owner's tree instead of being a toplevel:
 * a menu under its title, a list under its combo box, a popover under its button.
 */
export async function findPopup(popup: XWindow, owners: Accessible[], frame: Frame, taken: Set<Accessible>) {
  const isInside = (extents: Rect | undefined, { toolkit }: Accessible): boolean =>
    hasArea(extents) &&
    contains(popup.bounds, pointIn(onScreen(extents, toolkit === "chromium" ? UNCHANGED : frame)));

  const hanging = await findShowing(owners, async (object) => {
    if (taken.has(object)) return false;
    const role = await object.role();
    if (object.toolkit === "gtk4") {
      const extents = (await isGtk4Popover(object)) && (await object.extents());
      if (!extents) return false;
      const { width, height } = onScreen(extents, frame);
      const spare = [popup.bounds.width - width, popup.bounds.height - height];
      return spare.every((length) => length >= -2 && length <= POPOVER_SLACK * frame.scale);
    }
    if (object.toolkit === "qt") {
      const isList = role === "list" && (await (await object.parent())?.role()) === "combo box";
      return (isList || role === "popup menu") && isInside(await object.extents(), object);
    }
    if (role !== "menu") return false;
    // Here a menu's extents are those of its title, so its items tell where it has opened.
    const item =
      (await object.askFor("Selection", "GetSelectedChild", "i", 0)) ?? (await showingChild(object));
    return item !== undefined && (await isShowing(item)) && isInside(await item.extents(), object);
  });
  const [owner] = owners;
  if (hanging || owner?.toolkit !== "qt") return hanging;
  return findLooseMenu(
    owner,
    async (object) =>
      !taken.has(object) &&
      (await object.role()) === "popup menu" &&
      (await isShowing(object)) &&
      isInside(await object.extents(), object),
  );
}

async function showingChild(menu: Accessible): Promise<Accessible | undefined> {
  const items = await fewChildren(menu);
  return items[(await Promise.all(items.map(isShowing))).indexOf(true)];
}

/** A popup has the scale of the app's other windows. Only in GTK4 has it an origin of its own. */
export async function popupFrame(
  objects: Objects,
  root: Accessible,
  popup: XWindow,
  windows: XWindow[],
): Promise<Frame> {
  const [role, extents] = await Promise.all([root.role(), root.extents()]);
  if (root.toolkit === "chromium" && role === "menu") return UNCHANGED;
  if (root.toolkit === "gtk4" || role === "frame") return frameOf(root.toolkit, extents, popup);
  const managed = windows.filter(({ type }) => type !== "popup");
  const [owner] = pair(managed, await toplevelsOf(objects.of(root.peer, ROOT_PATH)));
  return owner ? frameIn(owner[1], owner[0]) : UNCHANGED;
}
