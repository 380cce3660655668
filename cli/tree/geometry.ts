import type { Point, Rect, Size } from "../protocol/results.ts";

export function contains(area: Rect, { x, y }: Point): boolean {
  return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}

export function intersection(first: Rect, ...others: Rect[]): Rect | undefined {
  const all = [first, ...others];
  const x = Math.max(...all.map((area) => area.x));
  const y = Math.max(...all.map((area) => area.y));
  const width = Math.min(...all.map((area) => area.x + area.width)) - x;
  const height = Math.min(...all.map((area) => area.y + area.height)) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The whole point that lies these fractions of the way across and down `area`. */
export function pointIn(area: Rect, fraction: Point = { x: 0.5, y: 0.5 }): Point {
  // The margin keeps a fraction that was made from a whole point from falling just short of it.
  const along = (start: number, length: number, part: number): number =>
    Math.floor(start + length * part + 1e-6);
  return { x: along(area.x, area.width, fraction.x), y: along(area.y, area.height, fraction.y) };
}

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;
export const samePosition = (a: Point, b: Point): boolean => a.x === b.x && a.y === b.y;
export const sameRect = (a?: Rect, b?: Rect): boolean =>
  Boolean(a && b && samePosition(a, b) && sameSize(a, b));
