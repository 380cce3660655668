import type { InputEvent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Place } from "../../protocol/requests.ts";
import type { Point, Rect } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { contains, intersection, pointIn, samePosition, sameRect, sameSize } from "../../tree/geometry.ts";
import { type AppWindow, TargetChanged } from "../core/app-window.ts";
import { type Job, poll } from "../core/job.ts";
import type { Located } from "../targets/locate.ts";
import { pointOf, recheckPoint } from "../targets/points.ts";
import { recheck, reread, spellItem, type Target, visibleArea } from "../targets/recheck.ts";
import { differsInState, nodeAfterInput, windowsIfRunning } from "./effects.ts";
import {
  assertNoMenuOpen,
  assertReachable,
  clearPoint,
  coveredBy,
  hitAt,
  inputStateAt,
  isOnTop,
  type Spot,
} from "./hit-test.ts";
import type { Preparer } from "./preparer.ts";
import { reveal, wheelTo } from "./reveal.ts";
import type { Steps } from "./steps.ts";

/** How long a window that was just raised may take to be on top. */
const RAISE_MS = 300;
/** A control stands still once it has kept its place for longer than a frame of an animation. */
const FRAME_MS = 20;
/** How long a page may take to begin a scroll. */
const SCROLL_START_MS = 500;
/** How long a control may go on moving before it is given up. */
const SETTLE_MS = 1_000;
const TEXT_BLOCKS: Role[] = ["staticText", "heading", "listItem", "cell", "columnHeader", "rowHeader"];

/** Where the pointer is to go: on a target, or on a point of a window or snapshot. */
export interface Aim extends Spot, Pick<Located, "snapshot"> {
  target?: Target;
}

/** Brings the window forward, and finds a point where the app's own hit test gives the target. */
export async function* aimAtTarget(preparer: Preparer, start: Target): Steps<Aim> {
  await preparer.holdInput(start.window);
  // The wait for the pointer may have been long. What can be refused without the focus is refused before taking it.
  let target = await recheck(start);
  if (!(await visibleArea(target))) target = yield* reveal(preparer, target);
  let cover: Node | undefined;
  // A banner at one edge of a page leaves the other edge free.
  for (const align of [undefined, "top", "bottom"] as const) {
    if (align && !(await preparer.scrollIntoView(target, align))) {
      if (!target.item.header || !(yield* wheelTo(preparer, target))) break;
    }
    // A page that scrolls smoothly is slow to tell that it has begun.
    if (align && target.node.lagMs) await preparer.job.poll(SCROLL_START_MS, () => hasMoved(target));
    const window = await onTopAt(preparer, target.window, pointIn(await areaInView(target)));
    target = await standingStill(preparer.job, { ...target, window });
    const found = await clearPoint(target, await narrowedToText(target, await areaInView(target)));
    if ("at" in found) return { window: target.window, at: found.at, target };
    cover ??= found.cover;
  }
  throw coveredBy(target, cover);
}

/** Brings the window forward, for the point that `place` names. */
export async function aimAtPoint(
  preparer: Preparer,
  { snapshot, ...start }: Located,
  place: Place,
): Promise<Aim> {
  await preparer.holdInput(start.window);
  const before = { snapshot, window: await start.window.readyForInput() };
  const firstAt = await pointOf(before, place);
  await recheckPoint(before, firstAt);
  const window = await onTopAt(preparer, before.window, firstAt);
  const at = sameRect(window.info.bounds, before.window.info.bounds)
    ? firstAt
    : await pointOf({ snapshot, window }, place);
  return { window, snapshot, at };
}

async function areaInView(target: Target): Promise<Rect> {
  const area = await visibleArea(target);
  if (area) return area;
  const message = `The ${spellItem(target.item)} has no part in view for the pointer to reach.`;
  const hint =
    target.node.visibility === "showing" && !target.node.bounds
      ? "Its app does not say where it is. Take a screenshot, and use --pixel."
      : "Scroll to it, or make its window larger.";
  throw new DesktopError("TARGET_OBSCURED", message, hint);
}

/** A page's block is as wide as its column, but what listens for the pointer may be a span around its words. */
async function narrowedToText({ window, node }: Target, area: Rect): Promise<Rect> {
  const isOption = node.role === "listItem" && node.selected !== undefined;
  const isText = node.lagMs && TEXT_BLOCKS.includes(node.role) && !node.editable && !isOption;
  const text = isText && (await window.driver.textBounds?.(window.on(node)));
  return (text && intersection(text, area)) || area;
}

/** A window can have the focus and still lie under another. */
async function onTopAt(preparer: Preparer, start: AppWindow, at: Point): Promise<AppWindow> {
  const window = await preparer.bringForward(start);
  const isUp = async (): Promise<boolean> => isOnTop(window, await inputStateAt({ window, at }));
  if (await isUp()) return window;
  const raised = await preparer.bringForward(window, { raise: true });
  await preparer.job.poll(RAISE_MS, isUp);
  return raised;
}

async function hasMoved({ window, item, node }: Target): Promise<boolean> {
  return !sameRect((await reread(window, item)).bounds, node.bounds);
}

/** A page's tree lags behind the screen, so there the target must keep its place for longer than that lag. */
async function standingStill(job: Job, start: Target): Promise<Target> {
  const stillMs = FRAME_MS + (start.node.lagMs ?? 0);
  let [last, since] = [start, performance.now()];
  const still = await job.poll(stillMs + SETTLE_MS, async () => {
    const readAt = performance.now();
    const now = { ...last, node: await reread(last.window, last.item) };
    if (!sameRect(now.node.bounds, last.node.bounds)) since = performance.now();
    last = now;
    // A page works out what is at a point only once it is asked, and guesses until then.
    if (now.node.lagMs && now.node.bounds && readAt - since < FRAME_MS)
      await hitAt(now, pointIn(await narrowedToText(now, now.node.bounds)));
    return readAt - since >= stillMs && now;
  });
  if (!still) throw new TargetChanged(`the ${spellItem(start.item)} keeps moving`);
  return still;
}

/** The check before pointer input: all is where it was when the point was chosen, and nothing is in the way. */
export async function checkAim(aim: Aim): Promise<void> {
  const { window, target, at } = aim;
  const [now] = await Promise.all([
    target ? recheck(target) : window.readyForInput().then((same) => ({ window: same, node: undefined })),
    target ? undefined : recheckPoint(aim, at),
    assertReachable(aim),
  ]);
  if (!sameRect(now.window.info.bounds, window.info.bounds))
    throw new TargetChanged("its window keeps moving");
  if (target && !sameRect(now.node?.bounds, target.node.bounds))
    throw new TargetChanged(`the ${spellItem(target.item)} keeps moving`);
}

/** Two commands in quick succession must not add up to a double click, which opens what a click only selects. */
export async function outlastDoubleClick({ window, at }: Spot, presses = 1): Promise<void> {
  // GTK 3 miscounts a double click that follows a click, however far away that was.
  const leftMs = window.driver.doubleClickLeftMs?.(presses === 1 ? at : undefined);
  if (leftMs) await Bun.sleep(leftMs);
}

/** Sends one pointer event to the aim. Throws if anything shows that it may have gone elsewhere. */
export async function* sendPointer(aim: Aim, event: InputEvent): Steps<void> {
  if (event.type !== "move") assertNoMenuOpen(aim.window);
  if (event.type === "click") await outlastDoubleClick(aim, event.count);
  yield { delivery: "pointer", check: () => checkAim(aim), send: (driver) => driver.post([event]) };
  yield { facts: { at: aim.at } };
  await assertWindowStayed(aim);
  // The wheel is meant to move things. Pixels do not tell a text that has moved from one that has reacted.
  if (aim.target && !aim.target.node.ocr && event.type !== "wheel")
    await assertTargetStayed(aim.target, aim.at);
}

async function assertWindowStayed({ window, at }: Spot): Promise<void> {
  // The system draws status items, so only their app can tell that one is its own.
  const app = window.info.kind === "bar" ? window.app : undefined;
  const { under, pointer = at } = await window.driver.inputState({ app, at });
  if (!samePosition(pointer, at)) throw new TargetChanged("the pointer was moved as the input was sent");
  const now = (await windowsIfRunning(window))?.find(({ id }) => id === window.info.id);
  const { bounds } = window.info;
  // A window that has gone or has another size was most likely changed by the input itself.
  if (!now?.onScreen || !sameSize(now.bounds, bounds)) return;
  if (!samePosition(now.bounds, bounds)) throw new TargetChanged("its window moved as the input was sent");
  if (under?.pid !== window.app.pid)
    throw new TargetChanged("another window covered the point as the input was sent");
}

/** A target that shows the input's effect, or goes with it, has had the input, wherever it lies afterwards. */
async function assertTargetStayed(target: Target, at: Point): Promise<void> {
  const { window, node, item } = target;
  let hasLeft = false;
  const reacted = await poll(node.lagMs ?? 0, async () => {
    const now = await nodeAfterInput(window, node);
    if (!now || now.visibility === "hidden" || differsInState(now, node) || (now.focused && !node.focused))
      return true;
    hasLeft ||= !(now.bounds && contains(now.bounds, at));
    return false;
  });
  if (reacted) return;
  if (hasLeft) throw new TargetChanged(`the ${spellItem(item)} moved as the input was sent`);
  // Other controls are often covered by what a click opens, but a field would have taken the focus.
  const hit = node.role === "textField" && !node.focused && (await hitAt(target, at).catch(() => undefined));
  if (typeof hit === "object") throw coveredBy(target, hit.cover);
}
