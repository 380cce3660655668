import type { Rect } from "../../../protocol/results.ts";

interface Boxed<T> {
  thing: T;
  box: Rect;
}

/** Neighbours may overlap by a border or a shadow. */
const OVERLAP = 2;

/** Top to bottom, then left to right. What overlaps keeps its order, and what has no place comes last. */
export function inReadingOrder<T>(things: T[], boxOf: (thing: T) => Rect | undefined): T[] {
  const all = things.map((thing) => ({ thing, box: boxOf(thing) }));
  const boxed = all.filter((each): each is Boxed<T> => each.box !== undefined);
  return [...cut(boxed), ...all.filter(({ box }) => !box)].map(({ thing }) => thing);
}

/** Splits along each empty strip that runs right across, and again within each part. */
function cut<T>(boxed: Boxed<T>[]): Boxed<T>[] {
  if (boxed.length < 2) return boxed;
  const lines = strips(boxed, "y", "height");
  const parts = lines.length > 1 ? lines : strips(boxed, "x", "width");
  return parts.length > 1 ? parts.flatMap(cut) : boxed;
}

function strips<T>(boxed: Boxed<T>[], start: "x" | "y", length: "width" | "height"): Boxed<T>[][] {
  const stripOf = new Map<Boxed<T>, number>();
  const found: Boxed<T>[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const each of boxed.toSorted((a, b) => a.box[start] - b.box[start])) {
    if (each.box[start] >= end - OVERLAP) found.push([]);
    stripOf.set(each, found.length - 1);
    end = Math.max(end, each.box[start] + each.box[length]);
  }
  for (const each of boxed) found[stripOf.get(each) ?? 0]?.push(each);
  return found;
}
