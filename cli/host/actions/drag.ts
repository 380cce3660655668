import { type InputEvent, type MouseButton, NotSent, type Owner } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { type Place, placeOf, type Request } from "../../protocol/requests.ts";
import type { Point } from "../../protocol/results.ts";
import { contains, pointIn, samePosition } from "../../tree/geometry.ts";
import type { Context } from "../context.ts";
import { TargetChanged } from "../core/app-window.ts";
import { assertNoMenuOpen, assertReachable, inputStateAt, isOnTop } from "../input/hit-test.ts";
import { type Aim, aimAtPoint, aimAtTarget, checkAim, outlastDoubleClick } from "../input/pointer.ts";
import type { Input, Steps } from "../input/steps.ts";
import { itemIn, type Located, locateInApp, namesPoint } from "../targets/locate.ts";
import { recheckPoint } from "../targets/points.ts";
import { recheck, reread } from "../targets/recheck.ts";
import { locate, type Plan, planInWindow } from "./plan.ts";
import { aimAt } from "./pointing.ts";

const DEFAULT_DURATION_MS = 500;
const STEP_MS = 16;
/** Toolkits start a drag only after several moves, and take a drop only after their target has answered one. */
const FEWEST_STEPS = 6;
const REST_MS = 60;

export async function drag(context: Context, request: Request<"drag">): Promise<Plan> {
  const [from, to] = [placeOf(request.from), placeOf(request.to)];
  const source = await locate(context, request, from);
  const goal = await goalOf(context, request, source, to);
  const plan = planInWindow(source, async function* (preparer) {
    const { window, item } = goal;
    if (window.info.id !== source.window.info.id)
      await preparer.bringForward(await window.readyForInput(), { raise: true });
    const end = item
      ? yield* aimAtTarget(preparer, await recheck({ window, item }))
      : await aimAtPoint(preparer, goal, to);
    const start = yield* aimAt(preparer, source, from);
    if (samePosition(start.at, end.at))
      throw new DesktopError(
        "INVALID_REQUEST",
        "Both ends of the drag are the same point.",
        "Name two different places.",
      );
    assertNoMenuOpen(start.window);
    await preparer.job.poll(REST_MS, async () => isOnTop(end.window, await inputStateAt(end)));
    await outlastDoubleClick(start);
    yield* dragAlong(start, end, request.button ?? "left", request.duration_ms ?? DEFAULT_DURATION_MS);
    return { at: end.at };
  });
  return { ...plan, apps: [source.window.app, goal.window.app] };
}

async function goalOf(
  { access }: Context,
  request: Request<"drag">,
  { window, snapshot }: Located,
  to: Place,
): Promise<Located> {
  const app = request.to_app ?? String(window.app.pid);
  const isElsewhere = request.to_app !== undefined || request.to_window !== undefined;
  if (isElsewhere) return locateInApp(access, { app, window: request.to_window }, to, { blockedToo: true });
  if (namesPoint(to)) return { window, snapshot };
  return snapshot
    ? { window, item: itemIn(snapshot, to) }
    : locateInApp(access, { app, window: window.info.id }, to);
}

/** Reaching the start may have scrolled the end away, given its row to another record, or raised a window over it. */
async function checkEnd(end: Aim): Promise<void> {
  if (end.snapshot?.disturbed) throw new TargetChanged("reaching the start has moved what was at the end");
  if (!end.target) await recheckPoint(end, end.at);
  const node = end.target && (await reread(end.window, end.target.item));
  if (end.target && !(node?.visibility === "showing" && node.bounds && contains(node.bounds, end.at)))
    throw new DesktopError(
      "TARGET_OBSCURED",
      "The two ends of the drag are not in view together.",
      "Make the window larger.",
    );
  await assertReachable(end);
}

async function* dragAlong(start: Aim, end: Aim, button: MouseButton, durationMs: number): Steps<void> {
  const posting = (...events: InputEvent[]): Input => ({
    delivery: "pointer",
    send: (driver) => driver.post(events),
  });
  const steps = Math.max(Math.round(durationMs / STEP_MS), FEWEST_STEPS);
  let isHeld = false;
  let releaseAt = harmlessPoint(start);
  try {
    yield {
      delivery: "pointer",
      check: () => checkEnd(end).then(() => checkAim(start)),
      async send(driver) {
        isHeld = true;
        await driver.post([{ type: "button", at: start.at, button, down: true }]).catch((error: unknown) => {
          isHeld = !(error instanceof NotSent);
          throw error;
        });
      },
    };
    let at = start.at;
    const visited = [at];
    const underPointer = async (): Promise<Owner | undefined> => {
      const { under, pointer = at } = await end.window.driver.inputState({ at });
      // The window system may be a few moves behind.
      if (!visited.some(({ x, y }) => Math.hypot(pointer.x - x, pointer.y - y) < 2))
        throw new TargetChanged("the pointer was moved during the drag");
      return under;
    };
    const startedAt = performance.now();
    for (let step = 1; step <= steps; step++) {
      await Bun.sleep(Math.max(startedAt + (durationMs * step) / steps - performance.now(), 0));
      const along = (axis: "x" | "y"): number =>
        Math.round(start.at[axis] + ((end.at[axis] - start.at[axis]) * step) / steps);
      await underPointer();
      at = { x: along("x"), y: along("y") };
      visited.push(at);
      yield posting({ type: "move", at });
    }
    await Bun.sleep(REST_MS);
    if ((await underPointer())?.pid !== end.window.app.pid)
      throw new TargetChanged("another window covered the end of the drag");
    if (end.target) await reread(end.window, end.target.item);
    releaseAt = end.at;
  } finally {
    const release = posting(
      { type: "move", at: releaseAt },
      { type: "button", at: releaseAt, button, down: false },
    );
    if (isHeld) yield { ...release, releases: true };
  }
}

/**
 * An aborted drag lets go where it began, so that nothing is dropped on the way. On a button that would be a
 * click, so it lets go just outside, on the side that faces the middle of the window.
 */
function harmlessPoint({ window, target, at }: Aim): Point {
  const bounds = target?.node.actions?.includes("press") && target.node.bounds;
  if (!bounds) return at;
  return { x: at.x, y: at.y > pointIn(window.info.bounds).y ? bounds.y - 2 : bounds.y + bounds.height + 1 };
}
