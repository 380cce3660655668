import type { MouseButton } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Request } from "../../protocol/requests.ts";
import { type Item, isEntry, isInteractive } from "../../tree/items.ts";
import { quote } from "../../tree/spelling.ts";
import type { Action, Done } from "../actions/action.ts";
import { inForeground } from "../input/foreground.ts";
import { focusControl, focusedControl } from "../input/keyboard.ts";
import { pointerInput } from "../input/pointer.ts";
import { clickWithPointer, performOn, press } from "../input/press.ts";
import type { Held } from "../snapshots.ts";
import type { Stage } from "../stage.ts";
import { inWindow, onElement, targetAt } from "../targets/aim.ts";
import { namesPoint } from "../targets/in-snapshot.ts";
import { changed, spellItem } from "../targets/recheck.ts";

const CLICKS: Record<NonNullable<Request<"click">["kind"]>, { button: MouseButton; count: number }> = {
  single: { button: "left", count: 1 },
  double: { button: "left", count: 2 },
  triple: { button: "left", count: 3 },
  right: { button: "right", count: 1 },
  middle: { button: "middle", count: 1 },
};

const WHEEL = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
const DEFAULT_NOTCHES = 3;

export function click(action: Action, request: Request<"click">): Promise<Done> {
  const { kind = "single" } = request;
  return inWindow(action, request, request, async (aim) => {
    if (namesPoint(request)) return clickWithPointer(action, aim, request, CLICKS[kind]);
    const item = aim.item ?? (action.snapshot && (await focusedItem(action, aim.stage, action.snapshot)));
    const target = await targetAt(action, { ...aim, item });
    return kind === "single" ? press(action, target) : clickWithPointer(action, target, {}, CLICKS[kind]);
  });
}

/** Some toolkits name their focused control only while their window is in front. */
async function focusedItem(action: Action, stage: Stage, held: Held): Promise<Item | undefined> {
  const node =
    (await stage.driver.focusedNode(stage.where)) ??
    (held.focus ? undefined : await inForeground(action, stage, (front) => focusedControl(action, front)));
  if (held.focus && node && node.ref !== held.focus) throw changed("The focus is on another control");
  const item = held.items.find((each) => each.parent && each.node.ref === (held.focus ?? node?.ref));
  // A page holds the focus while none of its controls does, and its middle may be any link.
  if (!item || !(isInteractive(item.node) || isEntry(item.node))) return undefined;
  action.report.chosen_by = "focus";
  return item;
}

export function hover(action: Action, request: Request<"hover">): Promise<Done> {
  return inWindow(action, request, request, async (aim) => {
    await pointerInput(action, aim, request, (at) => ({ type: "move", at }));
    return { delivery: "pointer", verified: false };
  });
}

export function scroll(action: Action, request: Request<"scroll">): Promise<Done> {
  const [dx, dy] = WHEEL[request.direction].map((sign) => sign * (request.amount ?? DEFAULT_NOTCHES)) as [
    number,
    number,
  ];
  return inWindow(action, request, request, async (aim) => {
    await pointerInput(action, aim, request, (at) => ({ type: "wheel", at, dx, dy }));
    return { delivery: "pointer", verified: false };
  });
}

export function perform(action: Action, request: Request<"perform">): Promise<Done> {
  const wanted = request.action.trim().toLowerCase();
  return onElement(action, request, async (target) => {
    if (wanted === "focus") {
      await inForeground(action, target.stage, (stage) =>
        action.send(() => focusControl(action, { ...target, stage })),
      );
      return { delivery: "accessibility", verified: true };
    }
    const offered = target.node.actions ?? [];
    const name = offered.find((each) => each.toLowerCase() === wanted);
    if (name) return performOn(action, target, name);
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      `The ${spellItem(target.item)} has no action ${quote(request.action)}.`,
      `It has: ${[...offered, "focus"].map(quote).join(", ")}.`,
    );
  });
}
