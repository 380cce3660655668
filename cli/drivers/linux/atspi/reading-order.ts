import type { Rect } from "../../../protocol/results.ts";

interface Boxed<T> {
  thing: T;
  box: Rect;
}

/** Neighbours may overlap by a border or a shadow. */
const OVERLAP = 2;

/** Top to bottom, then left to right. What overlaps keeps its order, and what has no place comes last. */
export function inReadingOrder<T>(things: T[], boxOf: (thing: T) => Rect | undefined): T[] {
  const boxed: Boxed<T>[] = [];
  const unplaced: T[] = [];
  for (const thing of things) {
    const box = boxOf(thing);
    if (box) boxed.push({ thing, box });
    else unplaced.push(thing);
  }
  return [...cut(boxed).map(({ thing }) => thing), ...unplaced];
}

/** Splits along each empty strip that runs right across, and again within each part. */
function cut<T>(boxed: Boxed<T>[]): Boxed<T>[] {
  if (boxed.length < 2) return boxed;
  const lines = strips(boxed, "y", "height");
  const parts = lines.length > 1 ? lines : strips(boxed, "x", "width");
  return parts.length > 1 ? parts.flatMap(cut) : boxed;
}

function strips<T>(boxed: Boxed<T>[], start: "x" | "y", length: "width" | "height"): Boxed<T>[][] {
  const stripOf = new Map<Boxed<T>, Boxed<T>[]>();
  const found: Boxed<T>[][] = [];
  let strip: Boxed<T>[] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const each of boxed.toSorted((a, b) => a.box[start] - b.box[start])) {
    if (each.box[start] >= end - OVERLAP) {
      strip = [];
      found.push(strip);
    }
    stripOf.set(each, strip);
    end = Math.max(end, each.box[start] + each.box[length]);
  }
  for (const each of boxed) stripOf.get(each)?.push(each);
  return found;
}
