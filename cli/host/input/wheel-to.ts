import type { Rect } from "../../protocol/results.ts";
import { contains, intersection, pointIn, samePosition } from "../../tree/geometry.ts";
import { ancestorsOf, type Item } from "../../tree/items.ts";
import type { Action } from "../actions/action.ts";
import type { Stage } from "../stage.ts";
import { reread } from "../targets/recheck.ts";
import { inForeground } from "./foreground.ts";
import { assertNoMenuOpen, isOnTop } from "./pointer.ts";

const LISTS = ["table", "list", "tree"];
const MAX_TURNS = 40;
const MAX_NOTCHES = 200;
/** How long a list gets to move after a turn of the wheel. */
const MOVE_MS = 500;

/**
 * Brings an entry into view with the wheel, for a list that no accessibility call can scroll, such as
 * Qt's. Only lists: over other containers the wheel may meet a slider and change it. False if it did not move.
 */
export async function wheelTo(action: Action, start: Stage, item: Item): Promise<boolean> {
  const list = [...ancestorsOf(item)].find(({ node }) => LISTS.includes(node.role));
  if (!list || !(await reread(start, item)).bounds) return false;
  return inForeground(action, start, async (stage) => {
    const { bounds, visibility } = await reread(stage, list);
    const view = bounds && visibility === "showing" && intersection(bounds, stage.window.bounds);
    if (!view) return false;
    assertNoMenuOpen(stage);
    const at = pointIn(view);
    const place = async () => (await reread(stage, item)).bounds;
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
      if (!(await isOnTop({ stage, at }))) break;
      const [dx, dy] = axis === "x" ? [notches, 0] : [0, notches];
      await action.prepare(() => stage.driver.post([{ type: "wheel", at, dx, dy }]));
      now = await restingPlace(action, now, place);
      if (!now) break;
      hasMoved = true;
      if (pace[axis] === Infinity) pace[axis] = Math.abs(pointIn(now)[axis] - from[axis]) || Infinity;
    }
    return hasMoved;
  });
}

/** Not under a header, which takes about the height of a row. */
function isWellInside(entry: Rect, view: Rect): boolean {
  const middle = pointIn(entry);
  return contains(view, middle) && middle.y >= view.y + Math.min(entry.height, view.height / 2);
}

/** Where it comes to rest, or undefined if it stays where it was. */
function restingPlace(action: Action, start: Rect, place: () => Promise<Rect | undefined>) {
  let last: Rect | undefined = start;
  return action.context.job.poll(MOVE_MS, async () => {
    const before = last;
    last = await place();
    return last && before && !samePosition(last, start) && samePosition(last, before) && last;
  });
}
