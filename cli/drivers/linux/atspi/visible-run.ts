import type { Accessible } from "./accessible.ts";
import { hasArea, onScreen, type Placed } from "./place.ts";

/** Where one entry of a long list stands in relation to what is in view. */
export interface ViewPosition {
  side: "before" | "within" | "after" | "unknown";
  /** Its position along the list, where the toolkit gives one. */
  at?: number;
}

type Locate = (index: number) => Promise<ViewPosition>;

const SAMPLES = 8;
const STRIDE = 8;

export const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, offset) => from + offset);

/**
 * The entries from the first to the last that are in view, found by looking at few of the others.
 * Undefined where the list is not laid out in order, so that each entry has to be looked at.
 * `guess` names an entry that is probably in view, for toolkits that give no position for the rest.
 */
export async function visibleRun(
  count: number,
  locate: Locate,
  guess: () => Promise<number | undefined>,
): Promise<number[] | undefined> {
  let [low, high] = [0, count];
  while (low < high) {
    const indices = [
      ...new Set(range(0, SAMPLES).map((step) => low + Math.floor(((step + 0.5) * (high - low)) / SAMPLES))),
    ];
    const found = await Promise.all(indices.map(locate));
    const positions = found.flatMap(({ at }) => at ?? []);
    if (positions.some((at, index) => at < (positions[index - 1] ?? at))) return undefined;
    const sides = found.map(({ side }) => side);
    const anchor = indices[sides.indexOf("within")];
    if (anchor !== undefined) return runAround(anchor, count, locate);
    if (sides.includes("unknown")) {
      const guessed = await guess();
      const isRight = guessed !== undefined && (await locate(guessed)).side === "within";
      return isRight ? runAround(guessed, count, locate) : undefined;
    }
    low = (indices[sides.lastIndexOf("before")] ?? low - 1) + 1;
    high = indices[sides.indexOf("after")] ?? high;
  }
  return [];
}

async function runAround(anchor: number, count: number, locate: Locate): Promise<number[]> {
  const edge = async (step: 1 | -1): Promise<number> => {
    let last = anchor;
    for (let from = anchor; ; from += step * STRIDE) {
      const indices = range(1, STRIDE + 1)
        .map((offset) => from + step * offset)
        .filter((index) => index >= 0 && index < count);
      const sides = (await Promise.all(indices.map(locate))).map(({ side }) => side);
      last = indices[sides.lastIndexOf("within")] ?? last;
      // An entry with no position may be one that a filter hides, with more in view beyond it.
      if (!sides.includes("within") || sides.at(-1) === (step > 0 ? "after" : "before")) return last;
    }
  };
  const [first, last] = await Promise.all([edge(-1), edge(1)]);
  return range(first, last + 1);
}

/** Where a child of `parent` stands, above, in or below the view, by asking as little as will tell. */
export async function viewPositionOf(child: Accessible | undefined, parent: Placed): Promise<ViewPosition> {
  const [extents, states] = await Promise.all([
    child?.toolkit.extentsIn(child, parent),
    parent.web ? child?.states() : undefined,
  ]);
  if (!hasArea(extents)) return { side: "unknown" };
  const { y, height } = onScreen(extents, parent.transform);
  if (states?.has("showing")) return { side: "within", at: y };
  // A page does not say which of its elements scroll, so the view is taken to lie around this middle.
  const { clip, bounds = clip } = parent;
  if (parent.web) {
    let view = clip;
    for (let above: Placed | undefined = parent; above?.web; above = above.parent) {
      if (hasArea(above.bounds) && above.bounds.height < view.height) view = above.bounds;
    }
    const top = Math.max(view.y, clip.y, bounds.y);
    const bottom = Math.min(view.y + view.height, clip.y + clip.height);
    if (y + height <= top + 1) return { side: "before", at: y };
    return { side: y >= bottom - 1 ? "after" : "within", at: y };
  }
  if (y + height <= clip.y) return { side: "before", at: y };
  return { side: y >= clip.y + clip.height ? "after" : "within", at: y };
}
