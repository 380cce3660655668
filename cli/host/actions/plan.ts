import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { OPERATIONS } from "../../protocol/operations.ts";
import type { ActionOp, Place, Request } from "../../protocol/requests.ts";
import type { Identity } from "../../tree/app-names.ts";
import { elementOf } from "../../tree/element.ts";
import { itemsOf, labelOf } from "../../tree/items.ts";
import type { Intent } from "../../tree/pick.ts";
import type { Context } from "../context.ts";
import { type Allowed, keyOf, targetOf } from "../core/access.ts";
import type { AppWindow } from "../core/app-window.ts";
import type { Preparer } from "../input/preparer.ts";
import { reveal } from "../input/reveal.ts";
import type { Facts, Steps } from "../input/steps.ts";
import type { StoredSnapshot } from "../snapshots/store.ts";
import {
  itemIn,
  type Located,
  locateInApp,
  locateSnapshot,
  namesPoint,
  noTarget,
  type Where,
} from "../targets/locate.ts";
import { assertEnabled, recheck, spellItem, type Target } from "../targets/recheck.ts";

/** What a request resolves to: where the action goes, and the steps that `runAction` takes it through. */
export interface Plan {
  /** Every app that it reaches. Their rules are read again before each input. */
  apps: Identity[];
  /** Actions with the same lane run one at a time. */
  lane: string;
  window?: AppWindow;
  /** The snapshot that its input spends. */
  snapshot?: StoredSnapshot;
  /** What it acts on, in words for the journal. Never typed text. */
  target?: string;
  /** What its result says whatever the outcome. */
  facts?: Facts;
  /** Until its steps say `submits`, it could run again without harm. If it fails by then, its key stays free. */
  isRepeatableUntilSubmit?: boolean;
  /** Throws if what was found cannot take input yet. */
  assertReady?(): void;
  steps(preparer: Preparer): Steps;
}

/** The clipboard belongs to no app, and has a rule of its own. */
export const CLIPBOARD_LANE = "clipboard";

/** How long an action waits for its target. A snapshot or a receipt names one that was there already. */
export function targetWaitMs(request: Request<ActionOp>): number {
  const { snapshot, target, timeout_ms = LIMITS.defaultWaitMs } = request as Where & { target?: unknown };
  const hasControl = request.op === "menu" || "snapshot" in OPERATIONS[request.op].optional;
  return hasControl && snapshot === undefined && !target ? timeout_ms : 0;
}

export function planOnApp({ app }: Allowed, steps: Plan["steps"]): Plan {
  return { apps: [app], lane: keyOf(app), facts: { target_receipt: targetOf(app) }, steps };
}

export function planInWindow({ window, item, snapshot, isOnlyMatch }: Located, steps: Plan["steps"]): Plan {
  return {
    ...planOnApp(window.allowed, steps),
    window,
    snapshot,
    target: item && spellItem(item),
    facts: { target_receipt: window.receipt, chosen_by: isOnlyMatch ? "only_match" : undefined },
    assertReady() {
      // A snapshot's states may be out of date, so they are left to the check before input.
      if (snapshot) return;
      window.assertUnblocked();
      if (item) assertEnabled(item);
    },
  };
}

/** Finds the window that a request names and, with `place`, the element. */
export async function locate(
  context: Context,
  where: Where,
  place?: Place,
  intent?: Intent,
): Promise<Located> {
  if (where.snapshot === undefined)
    return locateInApp(context.access, where, place ?? {}, { intent, blockedToo: true });
  const located = locateSnapshot(context, where.snapshot);
  located.snapshot.assertUnspent();
  if (place && namesPoint(place)) return located;
  if (located.snapshot.facts.pixelsOnly) {
    const message = "A snapshot of pixels takes only a click, hover, scroll or drag at a point.";
    throw new DesktopError("ACTION_UNSUPPORTED", message, "Give a point, or observe without --pixels.");
  }
  const item = place && itemIn(located.snapshot, place, intent);
  return {
    ...located,
    item,
    isOnlyMatch: item && !(place.element ?? place.selector ?? place.label ?? place.within),
  };
}

/** The plan of an action that needs an element. `intent` says which elements it can act on. */
export async function planOnElement(
  context: Context,
  request: Where & Place,
  intent: Intent | undefined,
  act: (preparer: Preparer, target: Target) => Steps,
): Promise<Plan> {
  const located = await locate(context, request, request, intent);
  if (located.item?.node.ocr) {
    const message = `The ${spellItem(located.item)} was read from pixels, so only the pointer reaches it.`;
    throw new DesktopError("ACTION_UNSUPPORTED", message, "Use click, and then insert or key.");
  }
  return planInWindow(located, async function* (preparer) {
    return yield* act(preparer, yield* readyTarget(preparer, located));
  });
}

/** Reads the element afresh, scrolls it into view if need be, and names it in the result. */
export async function* readyTarget(preparer: Preparer, { window, item, snapshot }: Located): Steps<Target> {
  if (!item) {
    await window.readyForInput();
    throw noTarget(snapshot?.elements.items ?? itemsOf((await window.tree()).nodes));
  }
  let target = await recheck({ window, item });
  if (target.node.visibility === "scrolled") target = yield* reveal(preparer, target);
  yield asElement(preparer.context, target, snapshot);
  return target;
}

/** The step that makes the target the result's `element`. */
export function asElement(
  { ids }: Context,
  { window, item, node }: Target,
  snapshot?: StoredSnapshot,
): { facts: Facts } {
  const shown = snapshot?.elements.shown.find((each) => each.item.node.ref === node.ref)?.element;
  const id = shown?.id ?? ids.of(window.app)(item);
  return { facts: { element: elementOf({ node, label: labelOf(node) || item.label }, id, shown?.parent) } };
}
