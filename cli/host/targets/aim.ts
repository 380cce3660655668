import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Place } from "../../protocol/requests.ts";
import { elementOf } from "../../tree/element.ts";
import { contains } from "../../tree/geometry.ts";
import { type Item, itemsOf, labelOf } from "../../tree/items.ts";
import { type Action, type Done, ifSupported } from "../actions/action.ts";
import { noteBefore } from "../actions/aftermath.ts";
import type { Context } from "../context.ts";
import { wheelTo } from "../input/wheel-to.ts";
import { assertUnspent, type Held } from "../snapshots.ts";
import { Stage, type WindowName } from "../stage.ts";
import { asStale, itemIn, namesPoint, noTarget, stageOf } from "./in-snapshot.ts";
import { assertUnblocked, changed, recheck, spellItem } from "./recheck.ts";
import { onlyMatch, patiently, search, selectorIn } from "./search.ts";

/** How long a control may take to come into view. */
const SCROLL_MS = 1_000;

export interface Where {
  snapshot?: string;
  app?: string;
  window?: WindowName;
  timeout_ms?: number;
}

/** A window, and the element in it that a request names, if it names one. */
export interface Aim {
  stage: Stage;
  item?: Item;
}

/** An element that has just passed the last check. */
export interface Target {
  stage: Stage;
  item: Item;
  node: Node;
}

export async function locate(
  { access }: Context,
  where: Where,
  place: Place,
  { blockedToo = true } = {},
): Promise<Aim> {
  const selector = selectorIn(place);
  const stage = await Stage.of(await access.running(where), where.window);
  const named = where.window !== undefined;
  if (selector) {
    const found = await search(stage, selector, { named, single: true, blockedToo });
    return { stage: found.stage, item: onlyMatch(found) };
  }
  if (named || stage.window.kind === "popup") return { stage };
  // A point is in the frontmost window that holds it, and keys go where the app has its focus.
  const { at } = place;
  const window = stage.windows.find((each) =>
    at ? each.onScreen && contains(each.bounds, at) : each.focused,
  );
  return { stage: window && (at || !stage.beside(window).blocker) ? stage.beside(window) : stage };
}

/**
 * Finds what a request names, and runs `act` on it in the app's lane. With an app it waits for the target;
 * it looks again only while nothing has been sent.
 */
export async function inWindow(
  action: Action,
  where: Where,
  place: Place,
  act: (aim: Aim) => Promise<Done>,
): Promise<Done> {
  const { context } = action;
  const enter = async (stage: Stage, item?: Item): Promise<Done> => {
    action.aimsAt(stage);
    assertUnblocked(stage);
    await noteBefore(action, stage);
    return act({ stage, item });
  };
  if (where.snapshot !== undefined) {
    const held = context.snapshots.get(where.snapshot);
    const item = await itemToActOn(action, held, place);
    try {
      return await action.inLane(held.app, async () => enter(await stageOf(context, held), item));
    } catch (error) {
      throw action.dispatched ? error : asStale(error);
    }
  }
  const attempt = async (): Promise<Done> => {
    const { stage, item } = await locate(context, where, place);
    action.concerns(stage.app);
    if (item) action.entry.target = spellItem(item);
    assertUnblocked(stage);
    return action.inLane(stage.app, async () => {
      const now = await stage.again();
      if (!now) throw changed("The window has closed");
      return enter(now, item);
    });
  };
  return patiently(context.job, where.timeout_ms ?? LIMITS.defaultWaitMs, attempt, () => !action.dispatched);
}

async function itemToActOn(action: Action, held: Held, place: Place): Promise<Item | undefined> {
  action.snapshot = held;
  action.concerns(held.app);
  action.context.access.admit(held.app);
  assertUnspent(held);
  if (namesPoint(place)) return undefined;
  if (held.pixelsOnly) {
    const message = "A snapshot of pixels takes only a click, hover, scroll or drag at a point.";
    throw new DesktopError("ACTION_UNSUPPORTED", message, "Give a point, or observe without --pixels.");
  }
  if (action.request.op === "key" || action.request.op === "insert") return undefined;
  const item = itemIn(held, place);
  if (item) action.entry.target = spellItem(item);
  if (item && !place.element && !selectorIn(place)) action.report.chosen_by = "only_match";
  return item;
}

/** As `inWindow`, for an action that needs an element. */
export function onElement(
  action: Action,
  request: Where & Place,
  act: (target: Target) => Promise<Done>,
): Promise<Done> {
  return inWindow(action, request, request, async (aim) => act(await targetAt(action, aim)));
}

/** Scrolls the aim's element into view if need be, and makes the last check. */
export async function targetAt(action: Action, { stage, item }: Aim): Promise<Target> {
  if (!item) throw noTarget(action.snapshot?.items ?? itemsOf((await stage.tree()).nodes));
  let node = await recheck(stage, item);
  if (node.visibility === "scrolled") node = await reveal(action, stage, item);
  reportElement(action, { stage, item, node });
  return { stage, item, node };
}

export async function reveal(action: Action, stage: Stage, item: Item): Promise<Node> {
  const scrolled =
    (await ifSupported(action.prepare(() => stage.driver.scrollIntoView(stage.on(item.node.ref))))) ||
    (await wheelTo(action, stage, item));
  if (scrolled) action.context.snapshots.disturb(stage.app, stage.window.id);
  const showing = await action.context.job.poll(scrolled ? SCROLL_MS : 0, async () => {
    const node = await recheck(stage, item);
    return node.visibility === "showing" && node;
  });
  return showing ?? recheck(stage, item);
}

export function reportElement(action: Action, { stage, item, node }: Target): void {
  const shown = action.snapshot?.shown.find((each) => each.item === item)?.element;
  const id = shown?.id ?? action.context.ids.of(stage.app)(item);
  action.report.element = elementOf({ node, label: labelOf(node) }, id, shown?.parent);
  action.entry.target = spellItem(item);
}
