import type { MouseButton } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { type Place, placeOf, type Request } from "../../protocol/requests.ts";
import type { Point } from "../../protocol/results.ts";
import { contains, samePosition } from "../../tree/geometry.ts";
import type { Action, Done } from "../actions/action.ts";
import { bringForward, withInput } from "../input/foreground.ts";
import { assertNoMenuOpen, isOnTop, obscured, pointAt, reach, type Spot } from "../input/pointer.ts";
import type { Stage } from "../stage.ts";
import { type Aim, inWindow, locate } from "../targets/aim.ts";
import { itemIn, namesPoint } from "../targets/in-snapshot.ts";
import { assertUnblocked, changed } from "../targets/recheck.ts";

const DEFAULT_DURATION_MS = 500;
const STEP_MS = 16;
/** Toolkits start a drag only after several moves, and take a drop only after their target has answered one. */
const FEWEST_STEPS = 6;
const REST_MS = 60;

export function drag(action: Action, request: Request<"drag">): Promise<Done> {
  const [from, to] = [placeOf(request.from), placeOf(request.to)];
  const isElsewhere = request.to_app !== undefined || request.to_window !== undefined;
  return inWindow(action, request, from, async (source) => {
    const goal = await goalOf(action, request, source.stage, to, isElsewhere);
    action.concerns(goal.stage.app);
    assertUnblocked(goal.stage);
    return withInput(action, source.stage, async () => {
      if (isElsewhere) await bringForward(action, goal.stage, { raise: true });
      const end = {
        stage: goal.stage,
        at: await pointAt(action, goal, to, isElsewhere ? undefined : action.snapshot),
      };
      action.report.element = undefined;
      const start = await reach(action, source, from);
      await assertStillThere(action, goal, to, end);
      if (samePosition(start.at, end.at)) {
        throw new DesktopError(
          "INVALID_REQUEST",
          "Both ends of the drag are the same point.",
          "Name two different places.",
        );
      }
      assertNoMenuOpen(start.stage);
      await dragAlong(
        action,
        start,
        end,
        request.button ?? "left",
        request.duration_ms ?? DEFAULT_DURATION_MS,
      );
      action.report.at = end.at;
      return { delivery: "pointer", verified: false };
    });
  });
}

async function goalOf(
  action: Action,
  request: Request<"drag">,
  source: Stage,
  to: Place,
  isElsewhere: boolean,
): Promise<Aim> {
  const { context, snapshot } = action;
  const app = request.to_app ?? String(source.app.pid);
  if (isElsewhere) return locate(context, { app, window: request.to_window }, to);
  if (namesPoint(to)) return { stage: source };
  return snapshot
    ? { stage: source, item: itemIn(snapshot, to) }
    : locate(context, { app, window: source.window.id }, to);
}

/** Reaching the start may have scrolled the end away, or raised a window over it. */
async function assertStillThere(action: Action, goal: Aim, to: Place, end: Spot): Promise<void> {
  const [node] = goal.item
    ? await goal.stage.driver.describe({ ...goal.stage.where, refs: [goal.item.node.ref] })
    : [];
  const hasMoved =
    !namesPoint(to) && !(node?.visibility === "showing" && node.bounds && contains(node.bounds, end.at));
  if (hasMoved) {
    throw new DesktopError(
      "TARGET_OBSCURED",
      "The two ends of the drag are not in view together.",
      "Make the window larger.",
    );
  }
  if (!(await action.context.job.poll(REST_MS, () => isOnTop(end)))) throw obscured(end);
}

async function dragAlong(
  action: Action,
  start: Spot,
  end: Spot,
  button: MouseButton,
  durationMs: number,
): Promise<void> {
  const { driver } = start.stage;
  const steps = Math.max(Math.round(durationMs / STEP_MS), FEWEST_STEPS);
  const along = (part: number): Point => ({
    x: Math.round(start.at.x + (end.at.x - start.at.x) * part),
    y: Math.round(start.at.y + (end.at.y - start.at.y) * part),
  });
  const startedAt = performance.now();
  // A drag that cannot go on lets go where it began, so that nothing is dropped on the way.
  let lettingGoAt = start.at;
  try {
    await action.send(() => driver.post([{ type: "button", at: start.at, button, down: true }]));
    for (let step = 1; step <= steps; step++) {
      await Bun.sleep(Math.max(startedAt + (durationMs * step) / steps - performance.now(), 0));
      await action.send(() => driver.post([{ type: "move", at: along(step / steps) }]));
    }
    await Bun.sleep(REST_MS);
    const { under } = await driver.inputState({ at: end.at });
    if (under?.pid !== end.stage.app.pid) throw changed("Another window covered the end of the drag");
    lettingGoAt = end.at;
  } finally {
    if (action.dispatched) {
      await driver.post([
        { type: "move", at: lettingGoAt },
        { type: "button", at: lettingGoAt, button, down: false },
      ]);
    }
  }
}
