import type { Point, Rect } from "../../../protocol/results.ts";
import type { XWindow } from "../x11/index.ts";
import type { Toolkit } from "./peer.ts";

/** Turns a toolkit's coordinates into screen points: they are multiplied, then shifted. */
export interface Frame extends Point {
  scale: number;
}

export const UNCHANGED: Frame = { x: 0, y: 0, scale: 1 };

export function onScreen(extents: Rect, { x, y, scale }: Frame): Rect {
  return {
    x: Math.round(x + extents.x * scale),
    y: Math.round(y + extents.y * scale),
    width: Math.round(extents.width * scale),
    height: Math.round(extents.height * scale),
  };
}

export function offScreen(point: Point, { x, y, scale }: Frame): Point {
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

/** The frame of a toplevel that gives these extents and fills this X window. */
export function frameOf(toolkit: Toolkit, extents: Rect | undefined, window: XWindow | undefined): Frame {
  if (!window || !extents?.width) return UNCHANGED;
  const { bounds, shadow } = window;
  if (toolkit === "qt" || toolkit === "chromium") {
    // Scale factors come in steps of 5 %, and the toolkit rounds its sizes.
    const scale = Math.round((20 * bounds.width) / extents.width) / 20;
    const isResizing = Math.abs(extents.height * scale - bounds.height) > 0.03 * bounds.height + 2;
    if (isResizing) return UNCHANGED;
    return { scale, x: bounds.x - extents.x * scale, y: bounds.y - extents.y * scale };
  }
  const width = bounds.width - shadow.left - shadow.right;
  const height = bounds.height - shadow.top - shadow.bottom;
  const scale = Math.max(1, Math.round(Math.min(width / extents.width, height / extents.height)));
  if (toolkit === "gtk3") return { ...UNCHANGED, scale };
  // GTK4 measures from the window's content, which sits inside an even border.
  return {
    scale,
    x: bounds.x + shadow.left + (width - extents.width * scale) / 2 - extents.x * scale,
    y: bounds.y + shadow.top + (height - extents.height * scale) / 2 - extents.y * scale,
  };
}
