import type { Visibility } from "../../../protocol/model.ts";
import type { Point, Rect } from "../../../protocol/results.ts";
import { intersection } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import type { Toolkit } from "./toolkits/toolkit.ts";
import { type NativeRole, nativeRoleSet, type States } from "./vocabulary.ts";

/** An object where it stands: what it and its ancestors together say about it. */
export interface Placed {
  object: Accessible;
  /** The rules that apply here: within a page, those for pages. */
  toolkit: Toolkit;
  states: States;
  role: NativeRole;
  parent?: Placed;
  visibility: Visibility;
  enabled: boolean;
  bounds?: Rect;
  /** The part of the screen in which its children can show. */
  clip: Rect;
  transform: Transform;
  /** It is a web page or part of one. */
  web: boolean;
  /** Its page is still loading. */
  loading?: boolean;
  /** It is or lies in an area that scrolls. */
  scrolls: boolean;
  /** The transform to go back to, below a part of the window that misplaces itself. */
  outerTransform?: Transform;
}

/** Turns a toolkit's coordinates into screen points: they are multiplied, then shifted. */
export interface Transform extends Point {
  scale: number;
}

export const UNCHANGED: Transform = { x: 0, y: 0, scale: 1 };

export function onScreen(extents: Rect, { x, y, scale }: Transform): Rect {
  return {
    x: Math.round(x + extents.x * scale),
    y: Math.round(y + extents.y * scale),
    width: Math.round(extents.width * scale),
    height: Math.round(extents.height * scale),
  };
}

export function offScreen(point: Point, { x, y, scale }: Transform): Point {
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

const EVERYWHERE: Rect = { x: -1e8, y: -1e8, width: 2e8, height: 2e8 };
export const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

/** What these hold opens in a window of its own. */
export const OPENERS = nativeRoleSet("menu", "menu item", "popup menu", "combo box");
const SCROLLERS = nativeRoleSet("scroll pane", "document web", "document spreadsheet");
const MAX_SEARCHED = 3_000;

export const hasArea = (rect?: Rect): rect is Rect => rect !== undefined && rect.width > 0 && rect.height > 0;

export const isDialog = ({ role }: Placed): boolean => role === "dialog" || role === "alert";

/** It and all that holds it, innermost first. */
export function* ancestry(placed: Placed | undefined): Generator<Placed> {
  for (let link = placed; link; link = link.parent) yield link;
}

/** The root of a window, which fills `bounds`. */
export async function placeRoot(
  object: Accessible,
  bounds: Rect,
  transform: Transform,
): Promise<Placed | undefined> {
  const [states, role] = await Promise.all([object.states(), object.role()]);
  const clip = hasArea(bounds) ? bounds : EVERYWHERE;
  const fixed = { visibility: "showing", enabled: true, web: false, scrolls: false } as const;
  return states && { object, toolkit: object.toolkit, states, role, bounds, clip, transform, ...fixed };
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
    measured || !parent.web ? object.toolkit.extentsIn(object, parent) : undefined,
  ]);
  if (!states) return undefined;
  const web = parent.web || role === "document web";
  const toolkit = web ? object.toolkit.pages : object.toolkit;
  const { transform, outerTransform } = toolkit.transformsBelow(parent, role, extents);
  const bounds = extents && onScreen(extents, transform);
  const placed: Placed = {
    object,
    toolkit,
    states,
    role,
    parent,
    visibility: "hidden",
    // LibreOffice and GTK 4 set only one of the two states.
    enabled:
      (states.has("enabled") || states.has("sensitive")) &&
      (!toolkit.hidesInheritedDisabling || parent.enabled),
    bounds,
    clip: OPENERS.has(role) ? EVERYWHERE : parent.clip,
    transform,
    outerTransform,
    web,
    loading: parent.loading || (role === "document web" && states.has("busy")),
    scrolls: parent.scrolls || SCROLLERS.has(role),
  };
  if ((SCROLLERS.has(role) || toolkit.alwaysClips) && !OPENERS.has(role) && (bounds || !web))
    placed.clip = (bounds && intersection(bounds, parent.clip)) ?? NOWHERE;
  if (parent.visibility !== "hidden") placed.visibility = await toolkit.visibilityOf(placed, parent);
  return placed;
}

/** The shallowest showing object below `roots` that `fits`. Long lists are not looked into. */
export async function findShowing(
  roots: Accessible[],
  fits: (object: Accessible) => Promise<boolean>,
): Promise<Accessible | undefined> {
  const seen = new Set(roots);
  for (let level = roots; level.length > 0 && seen.size < MAX_SEARCHED; ) {
    const children = (await Promise.all(level.map((each) => each.fewChildren())))
      .flat()
      .filter((child) => !seen.has(child));
    for (const child of children) seen.add(child);
    const showing = await Promise.all(children.map((child) => child.toolkit.isShowing(child)));
    level = children.filter((_, index) => showing[index]);
    const found = level[(await Promise.all(level.map(fits))).indexOf(true)];
    if (found) return found;
  }
  return undefined;
}
