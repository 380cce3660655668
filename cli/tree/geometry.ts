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

/** The smallest area that holds all of these, of which there is at least one. */
export function union(areas: Rect[]): Rect {
  return areas.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    const width = Math.max(a.x + a.width, b.x + b.width) - x;
    return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
  });
}

/** Sorts things into lines from top to bottom, each from left to right. */
export function linesAmong<T>(things: T[], areaOf: (thing: T) => Rect): T[][] {
  const middleOf = (thing: T): number => areaOf(thing).y + areaOf(thing).height / 2;
  const lines: T[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const thing of things.toSorted((a, b) => middleOf(a) - middleOf(b))) {
    const { y, height } = areaOf(thing);
    if (middleOf(thing) >= end) {
      lines.push([]);
      end = y + height;
    }
    lines.at(-1)?.push(thing);
  }
  return lines.map((line) => line.sort((a, b) => areaOf(a).x - areaOf(b).x));
}
