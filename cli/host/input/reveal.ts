import type { Rect } from "../../protocol/results.ts";
import { contains, intersection, pointIn, samePosition } from "../../tree/geometry.ts";
import { ancestorsOf } from "../../tree/items.ts";
import type { Job } from "../core/job.ts";
import { recheck, reread, type Target } from "../targets/recheck.ts";
import { assertNoMenuOpen, assertReachable } from "./hit-test.ts";
import type { Preparer } from "./preparer.ts";
import type { Steps } from "./steps.ts";

/** How long a control may take to come into view. */
const SCROLL_MS = 1_000;
/** How long a list gets to move after a turn of the wheel. */
const MOVE_MS = 500;
const LISTS = ["table", "list", "tree"];
const MAX_TURNS = 40;
const MAX_NOTCHES = 200;

/** Scrolls the target into view, as far as that can be done, and gives it as it then is. */
export async function* reveal(preparer: Preparer, target: Target): Steps<Target> {
  const scrolled = (await preparer.scrollIntoView(target)) || (yield* wheelTo(preparer, target));
  let now = target;
  await preparer.job.poll(scrolled ? SCROLL_MS : 0, async () => {
    now = await recheck(target);
    return now.node.visibility === "showing";
  });
  return now;
}

/**
 * For a list that no accessibility call can scroll. The wheel is real input, and only lists get it: over
 * another container it may meet a slider and change it. False if the list did not move.
 */
export async function* wheelTo(preparer: Preparer, { item, node, ...target }: Target): Steps<boolean> {
  const list = [...ancestorsOf(item)].find((above) => LISTS.includes(above.node.role));
  if (!list || !node.bounds) return false;
  const window = await preparer.bringForward(target.window);
  const { bounds, visibility } = await reread(window, list);
  const view = bounds && visibility === "showing" && intersection(bounds, window.info.bounds);
  if (!view) return false;
  assertNoMenuOpen(window);
  const at = pointIn(view);
  const place = async (): Promise<Rect | undefined> => (await reread(window, item)).bounds;
  /** How far one notch moves the list, across and down, once that has been seen. */
  const pace = { x: Infinity, y: Infinity };
  let hasMoved = false;
  let now = await place();
  for (let turn = 0; now && turn < MAX_TURNS && !isWellInside(now, view); turn++) {
    const from = pointIn(now);
    const axis = contains(view, { x: at.x, y: from.y }) && !contains(view, from) ? "x" : "y";
    const way = from[axis] - at[axis];
    const notches =
      Math.sign(way) * Math.min(Math.max(Math.round(Math.abs(way) / pace[axis]), 1), MAX_NOTCHES);
    const [dx, dy] = axis === "x" ? [notches, 0] : [0, notches];
    yield {
      delivery: "pointer",
      check: () => assertReachable({ window, at }),
      send: (driver) => driver.post([{ type: "wheel", at, dx, dy }]),
    };
    now = await restingPlace(preparer.job, now, place);
    if (!now) break;
    hasMoved = true;
    if (pace[axis] === Infinity) pace[axis] = Math.abs(pointIn(now)[axis] - from[axis]) || Infinity;
  }
  return hasMoved;
}

/** Not under a header, which takes about the height of a row. */
function isWellInside(entry: Rect, view: Rect): boolean {
  const middle = pointIn(entry);
  return contains(view, middle) && middle.y >= view.y + Math.min(entry.height, view.height / 2);
}

/** Where it comes to rest, or undefined if it stays where it was. */
function restingPlace(
  job: Job,
  start: Rect,
  place: () => Promise<Rect | undefined>,
): Promise<Rect | undefined> {
  let last: Rect | undefined = start;
  return job.poll(MOVE_MS, async () => {
    const before = last;
    last = await place();
    return last && before && !samePosition(last, start) && samePosition(last, before) && last;
  });
}
