import type { Visibility } from "../../../protocol/model.ts";
import type { Rect } from "../../../protocol/results.ts";
import { intersection, pointIn } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import { type Frame, onScreen, UNCHANGED } from "./frame.ts";
import type { NativeRole, States } from "./vocabulary.ts";

/** An object where it stands: what it and its ancestors together say about it. */
export interface Placed {
  object: Accessible;
  states: States;
  role: NativeRole;
  parent?: Placed;
  visibility: Visibility;
  enabled: boolean;
  bounds?: Rect;
  /** The part of the screen in which its children can show. */
  clip: Rect;
  frame: Frame;
  /** It is a web page or part of one. */
  web: boolean;
  /** Its page is still loading. */
  loading?: boolean;
  /** It is or lies in an area that scrolls. */
  scrolls: boolean;
  /** The frame to go back to, below the part of a LibreOffice window that misplaces itself. */
  trueFrame?: Frame;
}

export const EVERYWHERE: Rect = { x: -1e8, y: -1e8, width: 2e8, height: 2e8 };
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

const roles = (...natives: NativeRole[]): ReadonlySet<NativeRole> => new Set(natives);
/** What these hold opens in a window of its own. */
const OPENERS = roles("menu", "menu item", "popup menu", "combo box");
const SCROLLERS = roles("scroll pane", "document web", "document spreadsheet");
const GTK4_POPOVER = /Popover(Menu)?$|EmojiChooser$/;

export const hasArea = (rect?: Rect): rect is Rect => rect !== undefined && rect.width > 0 && rect.height > 0;

export function isAlive(states: States | undefined): states is States {
  return states !== undefined && !states.has("defunct");
}

export async function isGtk4Popover(object: Accessible): Promise<boolean> {
  const role = await object.role();
  return role === "menu" || (role === "filler" && GTK4_POPOVER.test(await object.name()));
}

/** The root of a window, which fills `bounds`. */
export async function placeRoot(object: Accessible, bounds: Rect, frame: Frame): Promise<Placed | undefined> {
  const [states, role] = await Promise.all([object.states(), object.role()]);
  if (!isAlive(states)) return undefined;
  const clip = hasArea(bounds) ? bounds : EVERYWHERE;
  const visibility = "showing";
  return { object, states, role, visibility, enabled: true, bounds, clip, frame, web: false, scrolls: false };
}

/** Undefined once it is gone. `measured: false` spares a web page the question of where things are. */
export async function place(
  object: Accessible,
  parent: Placed,
  measured = true,
): Promise<Placed | undefined> {
  const [states, role, extents] = await Promise.all([
    object.states(),
    object.role(),
    measured || !parent.web ? extentsIn(object, parent) : undefined,
  ]);
  if (!isAlive(states)) return undefined;
  const { frame, trueFrame } = framesOf(object, role, extents, parent);
  const placed: Placed = {
    object,
    states,
    role,
    parent,
    visibility: "hidden",
    // GTK4 does not pass insensitivity down, and LibreOffice sets only one of the two states.
    enabled:
      (states.has("enabled") || states.has("sensitive")) && (object.toolkit !== "gtk4" || parent.enabled),
    bounds: extents && onScreen(extents, frame),
    clip: parent.clip,
    frame,
    trueFrame,
    web: parent.web || role === "document web",
    loading: parent.loading || (role === "document web" && states.has("busy")),
    scrolls: parent.scrolls || SCROLLERS.has(role),
  };
  const isPopover = object.toolkit === "gtk4" && (await isGtk4Popover(object));
  // A popover is read as a window of its own: only there are its coordinates true.
  if (parent.visibility !== "hidden" && !isPopover) placed.visibility = visibilityOf(placed, parent);
  placed.clip = clipOf(placed, parent);
  return placed;
}

/**
 * GTK4 keeps the last place of what it has put away: a list's row that left the view, a page that is no longer
 * chosen, a folded revealer's child. A stack lists a page's widget, but that widget names the page as its parent.
 */
export async function extentsIn(object: Accessible, parent: Placed): Promise<Rect | undefined> {
  const extents = await object.extents();
  if (!extents && parent.role === "scroll pane" && (await object.role()) === "viewport")
    return parent.object.extents();
  if (object.toolkit !== "gtk4" || !hasArea(extents) || parent.visibility === "hidden") return extents;
  const isSuspect =
    parent.role === "list" || !hasArea(parent.bounds) || (await object.parent()) !== parent.object;
  return isSuspect && !(await object.contains(pointIn(extents))) ? NOWHERE : extents;
}

function framesOf(
  object: Accessible,
  role: NativeRole,
  extents: Rect | undefined,
  { frame, trueFrame, bounds: outer }: Placed,
): Pick<Placed, "frame" | "trueFrame"> {
  // Chromium measures its own controls in scaled units, and pages in pixels.
  if (object.toolkit === "chromium") return { frame: role === "document web" ? UNCHANGED : frame };
  if (object.toolkit !== "gtk3" || !extents || !outer) return { frame, trueFrame };
  const { x, y, width, height } = onScreen(extents, trueFrame ?? frame);
  const fillsParent = width === outer.width && height === outer.height;
  // LibreOffice's own widgets leave the menu bar's height out. The GTK widgets among them do not.
  if (trueFrame)
    return fillsParent && x === outer.x && y === outer.y ? { frame: trueFrame } : { frame, trueFrame };
  if (role !== "root pane" || !fillsParent || y === outer.y) return { frame };
  return { frame: { ...frame, y: frame.y + outer.y - y }, trueFrame: frame };
}

function visibilityOf(placed: Placed, parent: Placed): Visibility {
  const { object, states, bounds, role } = placed;
  if (placed.web || object.toolkit === "chromium") {
    if (states.has("showing")) return "showing";
    return states.has("visible") && placed.web ? "scrolled" : "hidden";
  }
  const isInView = hasArea(bounds) && intersection(bounds, parent.clip) !== undefined;
  if (object.toolkit === "gtk3") {
    // A notebook that hides its tabs gives them no place, though the chosen one holds the page.
    if (role === "page tab" && !bounds && states.has("selected")) return parent.visibility;
    // A viewport that has been scrolled takes itself for out of view.
    if (role === "viewport" && states.has("visible")) return parent.visibility;
    if (!states.has("showing") || !bounds) return isScrolledInGtk3(placed, parent) ? "scrolled" : "hidden";
    // LibreOffice keeps a second menu bar, of no height.
    if (!hasArea(bounds)) return role === "menu bar" ? "hidden" : parent.visibility;
    return isInView || !parent.scrolls ? "showing" : "scrolled";
  }
  // The page of a GTK4 stack is no widget, and has no place of its own.
  if (object.toolkit === "gtk4" && !bounds) return parent.visibility;
  const isListed = parent.role === "list" || parent.states.has("managesDescendants");
  // Lists leave their rows out of view unplaced (GTK4) or invisible (Qt).
  if (object.toolkit === "gtk4" && !bounds?.width && !bounds?.height) {
    const isInUnplacedRow = parent.visibility === "scrolled" && !hasArea(parent.bounds);
    return isInUnplacedRow || (isListed && parent.scrolls) ? "scrolled" : "hidden";
  }
  if (object.toolkit === "qt" && !(hasArea(bounds) && (states.has("visible") || isListed))) return "hidden";
  return isInView || !hasArea(bounds) ? "showing" : "scrolled";
}

/** GTK3 gives no position for what is out of view, so it is scrolled only if its parent reaches out of view. */
function isScrolledInGtk3({ states, role }: Placed, parent: Placed): boolean {
  if (!states.has("visible") || !parent.scrolls || role === "scroll bar" || OPENERS.has(parent.role))
    return false;
  if (parent.role === "page tab" && !parent.states.has("selected")) return false;
  if (parent.visibility === "scrolled" || parent.states.has("managesDescendants")) return true;
  const inView = parent.bounds && intersection(parent.bounds, parent.clip);
  return inView?.width !== parent.bounds?.width || inView?.height !== parent.bounds?.height;
}

function clipOf({ object, role, bounds, web }: Placed, parent: Placed): Rect {
  if (OPENERS.has(role)) return EVERYWHERE;
  // A page may let anything overflow; every Qt widget clips its children.
  const clips = SCROLLERS.has(role) || (object.toolkit === "qt" && !web);
  if (!bounds) return clips && !web ? NOWHERE : parent.clip;
  return clips ? (intersection(bounds, parent.clip) ?? NOWHERE) : parent.clip;
}
