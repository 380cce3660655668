import { type Chord, NAMED_KEYS, parseChord } from "../../protocol/chords.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { isControl, itemOf } from "../../tree/items.ts";
import type { Context } from "../context.ts";
import { TargetChanged } from "../core/app-window.ts";
import { NewWindows, nodeAfterInput } from "../input/effects.ts";
import { focusedControl, type KeyTarget, sendKeys } from "../input/keyboard.ts";
import type { Preparer } from "../input/preparer.ts";
import type { Steps } from "../input/steps.ts";
import { assertMayEnter, enterText } from "../input/text.ts";
import type { Located } from "../targets/locate.ts";
import { assertIsNoSystemMenu, recheck } from "../targets/recheck.ts";
import { asElement, locate, type Plan, planInWindow } from "./plan.ts";

const UNLISTED_EDITOR =
  "An open editor in a table's cell may be in no tree: use insert --app APP --method keys";

const noFocus = (): DesktopError =>
  new DesktopError(
    "NO_FOCUSED_ELEMENT",
    "No control of that window says that it has the keyboard focus.",
    `Click one first. ${UNLISTED_EDITOR}`,
  );

export async function key(context: Context, request: Request<"key">): Promise<Plan> {
  const written = request.chords ?? [[...(request.modifiers ?? []), request.key].join("+")];
  const chords = written.map((text) =>
    parseChord(text, context.access.unrestricted.capabilities.shortcutModifier),
  );
  const located = await locate(context, request);
  const plan = planInWindow(located, async function* (preparer) {
    const target = yield* keyTarget(preparer, located);
    const { window, node } = target;
    // A menu takes keys as a whole, and so does a window when no snapshot says what they are for.
    if (!node && located.snapshot && window.info.kind !== "popup" && !target.isBare) throw noFocus();
    yield* sendKeys(
      target,
      chords.map((chord) => ({ type: "chord", ...chord })),
    );
    // An app handles events in order, so once it answers this read it has handled the keys.
    if (node) await nodeAfterInput(window, node);
    const opened = await new NewWindows(window, window.all).opened();
    return { opened, verified: opened !== undefined };
  });
  return { ...plan, target: chords.map(journalName).join(" ") };
}

/** Characters pressed one by one are typed text, which the journal never holds. */
function journalName({ key, modifiers }: Chord): string {
  const isText =
    !NAMED_KEYS.includes(key) && !modifiers.some((held) => held === "control" || held === "command");
  return isText ? "(character)" : [...modifiers, key].join("+");
}

export async function insert(context: Context, request: Request<"insert">): Promise<Plan> {
  const located = await locate(context, request);
  return planInWindow(located, async function* (preparer) {
    const needsField = request.method !== "keys";
    const target = yield* keyTarget(preparer, located, { needsField });
    // A window with no tree names no control, and takes the text as a whole. Plain keys go where `key` sends them.
    if (!target.node && !target.isBare && (needsField || located.snapshot)) throw noFocus();
    if (target.node) assertMayEnter(target.node, request);
    return yield* enterText(preparer, target, request);
  });
}

/** Brings the window forward, and finds the control that keys would reach. With a snapshot it must be the one shown. */
async function* keyTarget(
  preparer: Preparer,
  { snapshot, ...located }: Located,
  { needsField = false } = {},
): Steps<KeyTarget & { isBare?: true }> {
  await preparer.holdInput(located.window);
  const window = await preparer.bringForward(await located.window.readyForInput());
  if (window.info.unreadable) return { window, isBare: true };
  await assertIsNoSystemMenu(window);
  // A page reports late that an earlier click has moved the focus into a field.
  const node = await focusedControl(preparer, window, needsField && !snapshot ? takesTypedText : undefined);
  if (!(node && (isControl(node) || takesTypedText(node))) && (await window.isBare()))
    return { window, isBare: true };
  const seen = snapshot?.elements.items.find((item) => item.node.ref === node?.ref);
  const { focus, isWhole } = snapshot?.facts ?? {};
  if (focus ? node?.ref !== focus : node && isWhole && !seen)
    throw new TargetChanged("the focus is on another control");
  if (!node) return { window };
  const target = seen ? await recheck({ window, item: seen }) : { window, item: itemOf(node), node };
  yield asElement(preparer.context, target, snapshot);
  // Text sent to a button or a list would press it or pick from it.
  if (needsField && !takesTypedText(node)) {
    const message = `The focus is on a ${node.role}, which takes no text.`;
    const hint = node.role === "table" ? UNLISTED_EDITOR : "Click a field first, or use type with a target.";
    throw new DesktopError("NO_FOCUSED_ELEMENT", message, hint);
  }
  return { window, node };
}

export const takesTypedText = ({ editable, role }: Node): boolean =>
  editable || ["cell", "terminal", "canvas"].includes(role);
