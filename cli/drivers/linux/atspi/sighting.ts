import type { Accessible } from "./accessible.ts";
import { onScreen } from "./frame.ts";
import { extentsIn, hasArea, type Placed } from "./place.ts";
import type { Sighting } from "./visible-run.ts";

/** Where a child of `parent` stands, above, in or below the view, by asking as little as will tell. */
export async function sight(child: Accessible | undefined, parent: Placed): Promise<Sighting> {
  const [extents, states] = await Promise.all([
    child && extentsIn(child, parent),
    parent.web ? child?.states() : undefined,
  ]);
  if (!hasArea(extents)) return { side: "unknown" };
  const { y, height } = onScreen(extents, parent.frame);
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
