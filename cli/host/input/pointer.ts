import type { InputEvent, Owner } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Place } from "../../protocol/requests.ts";
import type { Point } from "../../protocol/results.ts";
import { contains, pointIn, samePosition, sameSize } from "../../tree/geometry.ts";
import type { Item } from "../../tree/items.ts";
import type { Action } from "../actions/action.ts";
import { windowsIfRunning } from "../actions/effects.ts";
import type { Held } from "../snapshots.ts";
import { type Stage, spellWindow } from "../stage.ts";
import { type Aim, reveal, targetAt } from "../targets/aim.ts";
import { controlAt, namesPoint, pointOf } from "../targets/in-snapshot.ts";
import { assertUnblocked, changed, recheck, reread, spellItem, visibleArea } from "../targets/recheck.ts";
import { bringForward, withInput } from "./foreground.ts";

/** How long a window that was just raised may take to be on top. */
const RAISE_MS = 300;

export interface Spot {
  stage: Stage;
  at: Point;
}

/** The point of the aim's element, freshly checked, or the point that `place` names. */
export async function pointAt(action: Action, aim: Aim, place: Place, held?: Held): Promise<Point> {
  if (namesPoint(place)) {
    const at = pointOf(aim.stage, place, held);
    await recheckPoint({ stage: aim.stage, at }, held);
    return at;
  }
  const { stage, item, node } = await targetAt(action, aim);
  const area =
    (await visibleArea(stage, item, node)) ??
    (await visibleArea(stage, item, await reveal(action, stage, item)));
  if (area) return pointIn(area);
  const message = `The ${spellItem(item)} has no part in view for the pointer to reach.`;
  throw new DesktopError("TARGET_OBSCURED", message, "Scroll to it, or make its window larger.");
}

/** The control that the snapshot showed at a point must still be there. */
async function recheckPoint({ stage, at }: Spot, held?: Held): Promise<void> {
  const item = held && controlAt(held, stage, at);
  if (!item) return;
  const { bounds } = await reread(stage, item);
  if (!bounds || !contains(bounds, at)) throw changed(`The ${spellItem(item)} has moved from that point`);
}

function owns({ app, window }: Stage, under?: Owner): boolean {
  if (under?.pid !== app.pid) return false;
  return under.windowId === undefined || under.windowId === window.id || window.kind === "sheet";
}

export async function isOnTop({ stage, at }: Spot): Promise<boolean> {
  return owns(stage, (await stage.driver.inputState({ app: stage.app, at })).under);
}

export function obscured({ stage, at }: Spot): DesktopError {
  const message = `At ${at.x},${at.y} something covers the window ${spellWindow(stage.window)}, or it is off the screen.`;
  return new DesktopError("TARGET_OBSCURED", message, "Move or close what is in the way.");
}

/** Brings the window forward, and gives the point once the window is proved to be on top there. */
export async function reach(action: Action, aim: Aim, place: Place): Promise<Spot> {
  const aimIn = async (stage: Stage): Promise<Spot> => ({
    stage,
    at: await pointAt(action, { ...aim, stage }, place, action.snapshot),
  });
  // The window may have moved during the wait for the pointer.
  const start = await aim.stage.again();
  if (!start) throw changed("The window has closed");
  // What can be refused without the focus is refused before taking it.
  let spot = await aimIn(start);
  const look = async (stage: Stage): Promise<boolean> => {
    if (stage !== spot.stage) spot = await aimIn(stage);
    return holds(spot, namesPoint(place) ? undefined : aim.item, action.snapshot);
  };
  const forward = await bringForward(action, start);
  if (await look(forward)) return spot;
  const raised = await bringForward(action, forward, { raise: true });
  const onTop = await action.context.job.poll(RAISE_MS, async () => look((await raised.again()) ?? raised));
  if (onTop) return spot;
  throw (await isOnTop(spot)) ? changed("The target keeps moving") : obscured(spot);
}

/** The last check. Its reads go out together, so that none of them is older than the others at the input. */
async function holds(spot: Spot, item: Item | undefined, held?: Held): Promise<boolean> {
  const { stage, at } = spot;
  const [now, onTop, node] = await Promise.all([
    stage.again(),
    isOnTop(spot),
    item ? recheck(stage, item) : recheckPoint(spot, held),
  ]);
  if (!now) throw changed("The window has closed");
  assertUnblocked(now);
  const [seen, bounds] = [stage.window.bounds, now.window.bounds];
  const isInPlace = !node || Boolean(node.bounds && contains(node.bounds, at));
  return onTop && isInPlace && samePosition(seen, bounds) && sameSize(seen, bounds);
}

/** Sends pointer input to the aim, and throws if the window moved or was covered as it went. */
export function pointerInput(
  action: Action,
  aim: Aim,
  place: Place,
  eventAt: (at: Point) => InputEvent,
): Promise<Stage> {
  return withInput(action, aim.stage, async () => {
    const spot = await reach(action, aim, place);
    const event = eventAt(spot.at);
    if (event.type !== "move") assertNoMenuOpen(spot.stage);
    await action.send(() => spot.stage.driver.post([event]));
    action.report.at = spot.at;
    await confirmArrival(spot);
    return spot.stage;
  });
}

/** A click outside an open menu only closes the menu. */
export function assertNoMenuOpen({ window, windows }: Stage): void {
  if (window.kind === "popup" || !windows.some(({ kind }) => kind === "popup")) return;
  throw new DesktopError(
    "TARGET_OBSCURED",
    "The app has a menu open, which would take the input.",
    "Close it with the escape key.",
  );
}

async function confirmArrival({ stage, at }: Spot): Promise<void> {
  const { under } = await stage.driver.inputState({ at });
  const windows = await windowsIfRunning(stage);
  const now = windows?.find(({ id }) => id === stage.window.id);
  // A window that has gone was most likely closed by the input itself.
  if (!now?.onScreen) return;
  const { bounds } = stage.window;
  if (!samePosition(now.bounds, bounds) && sameSize(now.bounds, bounds))
    throw changed("The window moved as the input was sent");
  if (under?.pid !== stage.app.pid && sameSize(now.bounds, bounds)) {
    throw changed("Another window covered the point as the input was sent");
  }
}
