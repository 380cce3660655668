import { DesktopError } from "../../protocol/errors.ts";
import type { Place } from "../../protocol/requests.ts";
import type { Point } from "../../protocol/results.ts";
import { contains, pointIn, sameSize } from "../../tree/geometry.ts";
import { type Item, isInteractive } from "../../tree/items.ts";
import { matchesOf } from "../../tree/match.ts";
import { candidatesOf, pickOne } from "../../tree/pick.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { hasCode } from "../core/job.ts";
import { type Held, stale } from "../snapshots.ts";
import { Stage } from "../stage.ts";
import { selectorIn } from "./search.ts";

/** The snapshot's window as it is now. */
export async function stageOf({ access }: Context, held: Held): Promise<Stage> {
  const allowed = access.admit(held.app);
  if (!(await allowed.driver.isRunning(held.app))) throw stale("its app has ended");
  const stage = await new Stage(allowed, held.window, []).again();
  if (!stage) throw stale("its window has closed");
  return stage;
}

/** For work on a snapshot, where a target that has changed or gone means that the snapshot is stale. */
export function asStale(error: unknown): unknown {
  if (hasCode(error, "APP_NOT_FOUND")) return stale("its app has ended");
  return hasCode(error, "TARGET_CHANGED") ? stale(`t${error.message.slice(1, -1)}`) : error;
}

/** The item that `place` names, or a search's only match. Undefined where it names none. */
export function itemIn(held: Held, place: Place): Item | undefined {
  const selector = selectorIn(place);
  if (selector) return pickOne(held.items, matchesOf(held.items, selector), selector);
  if (place.element !== undefined) {
    const shown = held.shown.find(({ element }) => element.id === place.element);
    if (shown) return shown.item;
    const hint = "An id holds while its control reads the same. Observe again for the ids of now.";
    throw new DesktopError("ELEMENT_NOT_FOUND", `The snapshot has no element ${quote(place.element)}.`, hint);
  }
  const { search, truncated } = held.result;
  if (search === undefined) return undefined;
  if (truncated && held.shown.length === 1) throw noTarget(held.items);
  return pickOne(
    held.items,
    held.shown.map(({ item }) => item),
    { text: search, steps: [] },
  );
}

export function noTarget(items: Item[]): DesktopError {
  const controls = items.filter(({ node }) => isInteractive(node) && node.enabled);
  return new DesktopError(
    "AMBIGUOUS_TARGET",
    "No target was named.",
    "Give a selector, or with a snapshot an element id. The selector for the whole window is: window",
    candidatesOf(items, controls),
  );
}

export const namesPoint = ({ point, at, pixel }: Place): boolean => Boolean(point ?? at ?? pixel);

/** The screen point that `place` names now. A snapshot's points move with its window. */
export function pointOf(stage: Stage, { point, at, pixel }: Place, held?: Held): Point {
  const { bounds } = stage.window;
  const seen = held?.window.bounds ?? bounds;
  if (held?.disturbed) throw stale("an action has reached its window since, so its points may have moved");
  if (!sameSize(seen, bounds)) throw stale("its window has another size");
  if (point) return pointIn(bounds, point);
  const frame = pixel ? held?.imageSize && { x: 0, y: 0, ...held.imageSize } : seen;
  const given = pixel ?? at;
  if (!frame || !given) {
    throw new DesktopError(
      "INVALID_REQUEST",
      "A pixel needs a snapshot with a screenshot.",
      "Observe with --screenshot.",
    );
  }
  if (!contains(frame, given)) {
    const area = `${frame.x},${frame.y} to ${frame.x + frame.width},${frame.y + frame.height}`;
    const message = `${given.x},${given.y} is outside the ${pixel ? "screenshot" : "window"}, which spans ${area}.`;
    throw new DesktopError("POINT_OUTSIDE_WINDOW", message, "Give a point inside it.");
  }
  return pointIn(bounds, { x: (given.x - frame.x) / frame.width, y: (given.y - frame.y) / frame.height });
}

/** The smallest control, or part of a row, that the snapshot showed at what is now this screen point. */
export function controlAt({ items, window }: Held, stage: Stage, at: Point): Item | undefined {
  const now = stage.window.bounds;
  const then = { x: at.x - now.x + window.bounds.x, y: at.y - now.y + window.bounds.y };
  const sizeOf = ({ node: { bounds } }: Item): number => (bounds ? bounds.width * bounds.height : 0);
  return items
    .filter(({ node }) => node.visibility === "showing" && node.bounds && contains(node.bounds, then))
    .filter(({ node, parent, row }) => parent && (row || isInteractive(node)))
    .sort((a, b) => sizeOf(a) - sizeOf(b))[0];
}
