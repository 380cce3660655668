import { parseModifiers } from "../../protocol/chords.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Place, Request } from "../../protocol/requests.ts";
import { isEntry, isInteractive } from "../../tree/items.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { TargetChanged } from "../core/app-window.ts";
import { focusControl, focusedControl } from "../input/keyboard.ts";
import { type Aim, aimAtPoint, aimAtTarget, sendPointer } from "../input/pointer.ts";
import type { Preparer } from "../input/preparer.ts";
import { type Click, clickAt, LEFT_CLICK, performOn, press } from "../input/press.ts";
import type { Steps } from "../input/steps.ts";
import { type Located, namesPoint } from "../targets/locate.ts";
import { spellItem } from "../targets/recheck.ts";
import { asElement, locate, type Plan, planInWindow, planOnElement, readyTarget } from "./plan.ts";

const CLICKS: Record<NonNullable<Request<"click">["kind"]>, Click> = {
  single: LEFT_CLICK,
  double: { button: "left", count: 2 },
  triple: { button: "left", count: 3 },
  right: { button: "right", count: 1 },
  middle: { button: "middle", count: 1 },
};

const WHEEL = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
const DEFAULT_NOTCHES = 3;

export async function click(context: Context, request: Request<"click">): Promise<Plan> {
  const plain = CLICKS[request.kind ?? "single"];
  const { shortcutModifier } = context.access.unrestricted.capabilities;
  const kind = request.modifiers
    ? { ...plain, modifiers: parseModifiers(request.modifiers, shortcutModifier) }
    : plain;
  const found = await locate(context, request, request);
  return planInWindow(found, async function* (preparer) {
    const located = found.item || namesPoint(request) ? found : yield* withFocusedItem(preparer, found);
    const { window, item, snapshot } = located;
    const needsPointer = kind !== LEFT_CLICK || !item;
    if (needsPointer) return yield* clickAt(yield* aimAt(preparer, located, request), kind);
    const canPressAtOnce = item.node.visibility === "showing" && item.node.actions?.includes("press");
    if (!canPressAtOnce) return yield* press(preparer, yield* readyTarget(preparer, located));
    // There is nothing to prepare, so the check before input is the only read that it needs.
    const target = { window, item, node: item.node };
    yield asElement(context, target, snapshot);
    return yield* press(preparer, target);
  });
}

/** With a snapshot and no target, a click goes to the control that has the focus, if there is one. */
async function* withFocusedItem(preparer: Preparer, located: Located): Steps<Located> {
  const { snapshot } = located;
  if (!snapshot) return located;
  const { focus } = snapshot.facts;
  const window = await located.window.readyForInput();
  let node = await window.driver.focusedNode(window.where);
  if (!node && !focus && window.driver.capabilities.focusSurvivesBackground)
    node = (await focusedControl(preparer, await preparer.bringForward(window))) ?? null;
  if (focus && node && node.ref !== focus) throw new TargetChanged("the focus is on another control");
  const item = snapshot.elements.items.find((each) => each.parent && each.node.ref === (focus ?? node?.ref));
  // A page holds the focus while none of its controls does, and its middle may be any link.
  if (!item || !(isInteractive(item.node) || isEntry(item.node))) return located;
  yield { facts: { chosen_by: "focus" } };
  return { ...located, item };
}

/** Readies the pointer's way to the element or the point that `place` names. */
export async function* aimAt(preparer: Preparer, located: Located, place: Place): Steps<Aim> {
  if (namesPoint(place)) return await aimAtPoint(preparer, located, place);
  return yield* aimAtTarget(preparer, yield* readyTarget(preparer, located));
}

export async function hover(context: Context, request: Request<"hover">): Promise<Plan> {
  const located = await locate(context, request, request);
  return planInWindow(located, async function* (preparer) {
    const aim = yield* aimAt(preparer, located, request);
    yield* sendPointer(aim, { type: "move", at: aim.at });
    return {};
  });
}

export async function scroll(context: Context, request: Request<"scroll">): Promise<Plan> {
  const [across, down] = WHEEL[request.direction];
  const notches = request.amount ?? DEFAULT_NOTCHES;
  const located = await locate(context, request, request);
  return planInWindow(located, async function* (preparer) {
    const aim = yield* aimAt(preparer, located, request);
    yield* sendPointer(aim, { type: "wheel", at: aim.at, dx: across * notches, dy: down * notches });
    return {};
  });
}

export function perform(context: Context, request: Request<"perform">): Promise<Plan> {
  const wanted = request.action.trim().toLowerCase();
  return planOnElement(context, request, undefined, async function* (preparer, target) {
    if (wanted === "focus") {
      const window = await preparer.bringForward(target.window);
      // Here the focus is the action's whole point, so asking for it counts as input.
      yield { delivery: "accessibility", send: async () => {} };
      return { verified: true, after: (yield* focusControl(preparer, { ...target, window })).node };
    }
    const offered = target.node.actions ?? [];
    const name = offered.find((each) => each.toLowerCase() === wanted);
    if (name) return yield* performOn(preparer, target, name);
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      `The ${spellItem(target.item)} has no action ${quote(request.action)}.`,
      `It has: ${[...offered, "focus"].map(quote).join(", ")}.`,
    );
  });
}
