import type { InputState } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node, Ref } from "../../protocol/model.ts";
import type { Point, Rect } from "../../protocol/results.ts";
import { contains, pointIn } from "../../tree/geometry.ts";
import { ancestorsOf, type Item, isControl, labelOf } from "../../tree/items.ts";
import type { AppWindow } from "../core/app-window.ts";
import { spellItem, spellNode, type Target } from "../targets/recheck.ts";

/** A screen point in a window. */
export interface Spot {
  window: AppWindow;
  at: Point;
}

/** The points of an area that are tried, as fractions of its size, the middle first. */
const SAMPLES = [0.5, 0.25, 0.75].flatMap((y) => [0.5, 0.25, 0.75, 0.05, 0.95].map((x) => ({ x, y })));

/**
 * What is at a point, best first: the target, a control inside it, a container of it, or something that
 * covers it. Some toolkits answer only with the container. A page does so for a cover that its tree leaves out.
 */
export type Hit = "target" | "inner control" | "container" | Covered;

/** `cover` is absent for a layer that is not in the tree. */
export type Covered = { cover?: Node };

export async function hitAt({ window, item, node }: Target, at: Point): Promise<Hit> {
  // Text that can be seen is covered by nothing in its window.
  if (node.ocr) return "target";
  const chain =
    (item.parent && (await window.driver.hitTest?.({ ...window.where, at, target: node.ref }))) || [];
  const [innermost] = chain;
  if (!innermost) return (await headerAt(window, item, at)) ?? "target";
  const subtreeOf = async (root: Ref): Promise<Ref[]> =>
    (await window.tree({ root, detail: "names" })).nodes.map(({ ref }) => ref);
  // A driver may have made a row up, so that the app knows only its cells.
  const own = node.role === "row" ? await subtreeOf(node.ref) : [node.ref];
  const depth = chain.findLastIndex(({ ref }) => own.includes(ref));
  if (depth >= 0) return chain.slice(0, depth).some(isControl) ? "inner control" : "target";
  // A field's own caption may be drawn over it, and passes a click on.
  if (item.label && innermost.role === "staticText" && labelOf(innermost).trim() === item.label.trim())
    return "container";
  const around = [...ancestorsOf(item)].map((above) => above.node.ref);
  if (around.includes(innermost.ref) || (await subtreeOf(innermost.ref)).includes(node.ref))
    return node.lagMs && isControl(node) ? {} : "container";
  const outside = chain.findIndex(({ ref }) => around.includes(ref));
  return { cover: chain.slice(0, outside < 0 ? 1 : outside).find(labelOf) ?? innermost };
}

/** A table's rows scroll away under its header, and keep their whole boxes as they do. */
async function headerAt(window: AppWindow, { header }: Item, { y }: Point): Promise<Covered | undefined> {
  const cover = header === undefined ? null : await window.describe({ ref: header });
  if (!cover?.bounds || cover.visibility !== "showing") return undefined;
  return contains(cover.bounds, { x: cover.bounds.x, y }) ? { cover } : undefined;
}

/** The best point of `area` for the pointer to reach the target at, or else what covers it. */
export async function clearPoint(target: Target, area: Rect): Promise<{ at: Point } | Covered> {
  const tried: { at: Point; hit: Hit }[] = [];
  for (const fraction of SAMPLES) {
    const at = pointIn(area, fraction);
    let hit = await hitAt(target, at);
    // A busy page's hit test may be a guess. After points that missed, a hit has to be confirmed.
    if (hit === "target" && target.node.lagMs && tried.length > 0)
      hit = await Bun.sleep(target.node.lagMs).then(() => hitAt(target, at));
    if (hit === "target") return { at };
    tried.push({ at, hit });
  }
  const first = (kind: Hit): { at: Point } | undefined => tried.find(({ hit }) => hit === kind);
  const covers = tried.flatMap(({ hit }) => (typeof hit === "string" ? [] : [hit]));
  // A hit test that can name a cover would have named the target too, had a point reached it.
  return first("inner control") ?? covers.find(({ cover }) => cover) ?? first("container") ?? {};
}

export function coveredBy({ item }: Target, cover?: Node): DesktopError {
  const what = cover ? `the ${spellNode(cover)}` : "a layer of the page that has no name";
  const message = `The ${spellItem(item)} is covered by ${what}.`;
  return new DesktopError("TARGET_OBSCURED", message, "Close or answer what covers it.");
}

export function isOnTop({ app, info }: AppWindow, { under }: InputState): boolean {
  if (under?.pid !== app.pid) return false;
  return under.windowId === undefined || under.windowId === info.id || info.kind === "sheet";
}

export function inputStateAt({ window, at }: Spot): Promise<InputState> {
  return window.driver.inputState({ app: window.app, at });
}

/** Throws unless the window system would give pointer input at this spot to its window. */
export async function assertReachable(spot: Spot): Promise<void> {
  const state = await inputStateAt(spot);
  // An open menu of the app holds the pointer itself.
  if (state.pointerHeld && !spot.window.hasMenuOpen) {
    const message = "A mouse button is held down, or another app has grabbed the pointer.";
    throw new DesktopError("INPUT_BUSY", message, "Let go of it, or close that app's menu.");
  }
  if (isOnTop(spot.window, state)) return;
  const message = `At ${spot.at.x},${spot.at.y} something covers the ${spot.window}, or it is off the screen.`;
  throw new DesktopError("TARGET_OBSCURED", message, "Move or close what is in the way.");
}

/** A click outside an open menu only closes the menu. */
export function assertNoMenuOpen({ info, hasMenuOpen }: AppWindow): void {
  if (info.kind === "popup" || !hasMenuOpen) return;
  const message = "The app has a menu open, which would take the input.";
  throw new DesktopError("TARGET_OBSCURED", message, "Close it with the escape key.");
}
