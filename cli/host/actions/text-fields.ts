import type { TextContent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { TextRange } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { itemsUnder, readsAsPartOf, shortened } from "../../tree/items.ts";
import type { Intent } from "../../tree/pick.ts";
import { quote } from "../../tree/spelling.ts";
import { numberIn } from "../../tree/text.ts";
import type { Context } from "../context.ts";
import { nodeAfterInput, readBack } from "../input/effects.ts";
import { chordEvents, focusControl, sendChords, sendKeys, textEvents } from "../input/keyboard.ts";
import { type Preparer, unlessInputUnavailable } from "../input/preparer.ts";
import { ifSupported, type Steps } from "../input/steps.ts";
import {
  asStored,
  assertMayEnter,
  commitEdit,
  type Entry,
  enterText,
  growsBy,
  hasEnterOrTab,
  paste,
  readBackMsFor,
  type TextTest,
  textComesTo,
} from "../input/text.ts";
import { recheck, spellItem, type Target } from "../targets/recheck.ts";
import { type DateKeys, enterDate, keysForDate } from "./dates.ts";
import { type Plan, planOnElement } from "./plan.ts";

const NO_TEXT_HINTS: Partial<Record<Role, string>> = {
  cell: "If it can be edited, open its editor by a click, a double click or the key f2. Then use insert, and press enter.",
  textField: "It is read-only. A click on it may open a list or a calendar.",
};

export const takesText: Intent = ({ editable, role }) =>
  editable || role === "comboBox" || role === "textField";

export function type(context: Context, request: Request<"type">): Promise<Plan> {
  return planOnElement(context, request, takesText, async function* (preparer, target) {
    return yield* replaceText(preparer, await fieldOf(target), request);
  });
}

/** A combo box or spin button may leave its text to a field inside it, which has no label of its own. */
export async function fieldOf(target: Target): Promise<Target> {
  const { window, item, node } = target;
  if ((node.role !== "comboBox" && node.role !== "spinButton") || node.editable) return target;
  const inside = itemsUnder(item, (await window.tree({ root: node.ref })).nodes);
  const field = inside.find((each) => each.node.role === "textField" && each.node.editable);
  return field ? { window, item: field, node: field.node } : target;
}

/** Throws unless the field can take the entry. For a date or time field, it gives the keys for each part. */
export async function checkEntry(target: Target, entry: Entry): Promise<DateKeys | undefined> {
  assertMayEnter(target.node, entry);
  if (target.node.editable) return undefined;
  const date = await keysForDate(target, entry.text);
  if (date) return date;
  const hint = NO_TEXT_HINTS[target.node.role] ?? "Name a text field, or use set for other controls.";
  throw new DesktopError("ACTION_UNSUPPORTED", `The ${spellItem(target.item)} takes no text.`, hint);
}

/** Replaces a field's text, makes the app take it, and reads it back after that. */
export async function* replaceText(preparer: Preparer, target: Target, entry: Entry): Steps {
  const { window, node, item } = target;
  const { text } = entry;
  const date = await checkEntry(target, entry);
  if (date) return yield* enterDate(preparer, target, date);
  if (node.role === "cell") return yield* enterInCell(preparer, target, text);

  const isExact: TextTest = node.secure
    ? growsBy({ text: "" }, text)
    : (now) =>
        asStored(now.text) === asStored(text) || (node.range !== undefined && isSameNumber(now.text, text));
  // Some password fields pass for plain ones while they are empty.
  const isHidden: TextTest = (now) => /^[•●]+$/.test(now.text) && growsBy({ text: "" }, text)(now);
  // A page's style can show a field in capitals, and the tree then has those.
  const spellings = node.secure ? [] : node.lagMs ? [text, text.toUpperCase()] : [text];
  const arrived: TextTest = (now) =>
    isExact(now) || isHidden(now) || spellings.some((each) => isMasked(now.text, each));
  const wasSet = yield* ifSupported({
    delivery: "accessibility",
    check: () => recheck(target),
    send: (driver) => driver.setText({ ...window.on(node), text }),
  });
  if (!wasSet && !(yield* retype(preparer, target, entry, arrived))) return { verified: true };
  if (node.secure && (await window.text(node)) === null) return {};

  const readBackText = async (): Promise<string> => {
    const shown = await textComesTo(window, node, arrived, readBackMsFor(text, preparer.job));
    if (shown) return shown.text;
    if (node.secure)
      throw new DesktopError("EFFECT_UNVERIFIED", `The ${spellItem(item)} did not take the whole password.`);
    throw showsOther(target, (await window.text(node).catch(() => null))?.text);
  };
  let value = await readBackText();
  if (node.commitsOnLeave) await preparer.bringForward(window).catch(unlessInputUnavailable);
  if (yield* commitEdit(target)) {
    // A field that edits something in place closes once it is left.
    const now = await nodeAfterInput(window, node);
    if (now !== null && now?.visibility !== "hidden") value = await readBackText();
  }
  // Only the length of a password can be compared.
  if (node.secure) return { verified: false };
  const after = { ...node, value, focused: node.focused || !wasSet };
  if (isExact({ text: value })) return { verified: true, after };
  if (isHidden({ text: value })) return { verified: false, after: { ...node, secure: true } };
  const change = isMasked(value, text) ? "added its own separators" : "shows it in capitals";
  return { verified: false, after, message: `The field ${change}: ${quote(shortened(value))}.` };
}

/** Whether a mask has only put separators into the text, as in a phone number. A decimal point is none. */
function isMasked(shown: string, text: string): boolean {
  const bare = (all: string): string => all.replace(/[ ()./:_-]/g, "");
  const isDecimal = /^\D*\d*\.\d+\D*$/.test(shown) || shown.startsWith("-");
  return (
    bare(text) !== "" && bare(text) === bare(shown) && readsAsPartOf([...text], [...shown]) && !isDecimal
  );
}

/** `42` and `42.0` are one number. `00123` is a code, which `123` is not, and so are digits that a number would round. */
export function isSameNumber(shown: string, text: string): boolean {
  const isPercent = shown.endsWith("%") && text.endsWith("%");
  const [a, b] = [shown, text].map((each) => numberIn(isPercent ? each.slice(0, -1) : each));
  const isCode = /^\s*0\d/.test(text) || (/^\s*\d+\s*$/.test(text) && !Number.isSafeInteger(b));
  return a === b && !isCode;
}

/** Selects all and enters the text in its place. False if the field was empty, and is meant to be. */
async function* retype(
  preparer: Preparer,
  start: Target,
  { text, secure }: Entry,
  arrived: TextTest,
): Steps<boolean> {
  const target = yield* focusControl(preparer, start);
  const { window, node } = target;
  const old = await window.text(node);
  if (old?.text === "" && text === "") return false;
  if (old?.text !== "") {
    yield* sendChords(target, "mod+a");
    if (old?.selection) await textComesTo(window, node, (now) => now.selection?.length !== 0);
  }
  if (text === "") {
    yield* sendChords(target, "backspace");
    return true;
  }
  // A field that completes what is typed leaves its addition selected.
  const isCompleted = (now: TextContent | null): boolean =>
    now?.text.startsWith(text) === true &&
    now.selection?.location === text.length &&
    now.selection.length > 0;
  yield* enterText(preparer, target, { text, secure }, (now) => arrived(now) || isCompleted(now));
  if (isCompleted(await window.text(node))) yield* sendChords(target, "delete");
  return true;
}

/** A spreadsheet reads a number or a formula only when it is entered, and then shows the result. */
async function* enterInCell(preparer: Preparer, start: Target, text: string): Steps {
  if (hasEnterOrTab(text))
    throw new DesktopError(
      "INVALID_REQUEST",
      "A line break or tab would leave the cell.",
      "Fill one cell at a time, or use insert.",
    );
  const target = yield* focusControl(preparer, start);
  const { window, node } = target;
  // Autocorrection leaves numbers and formulas alone. A leading apostrophe works only as a key.
  if (node.rewritesTyping && /^[^='].*\p{L}|^\p{L}/u.test(text)) {
    if (node.value === text) return { verified: true };
    const field = { window, node, before: { text: node.value ?? "" } };
    yield* paste(preparer, field, text, (now) => now.text !== field.before.text);
    const after = (await window.describe(node)) ?? undefined;
    if (after?.value === text) return { verified: true, after };
    throw showsOther(target, after?.value);
  }
  // Delete clears the cell, or drops what the sheet offers to complete the text with.
  const keys = chordEvents(window, "delete", ...(text === "" ? [] : ["enter"]));
  yield* sendKeys(target, [...textEvents(text), ...keys]);
  const isFormula = text.startsWith("=");
  const holdsText = ({ value = "", range }: Node): boolean =>
    value === text.replace(/^'/, "") ||
    value === text ||
    isSameNumber(String(range?.current ?? value), text) ||
    isSameNumber(value, text);
  const after = await readBack(
    window,
    node,
    (now) => holdsText(now) || (now.value !== node.value && !now.focused),
  );
  if (after && (isFormula || holdsText(after))) return { verified: true, after };
  // A formula's result may be what the cell showed before.
  if (isFormula) return { verified: false };
  yield { facts: { after } };
  throw showsOther(target, (after ?? node).value);
}

function showsOther({ item }: Target, shown?: string): DesktopError {
  const what =
    shown === undefined
      ? "cannot be read back"
      : `shows ${quote(shortened(shown))}, which is not exactly the text that was entered`;
  return new DesktopError("EFFECT_UNVERIFIED", `The ${spellItem(item)} ${what}.`);
}

export function select(context: Context, request: Request<"select">): Promise<Plan> {
  const { selection: selectionType = "text" } = request;
  return planOnElement(
    context,
    request,
    ({ editable, role }) => editable || role === "document",
    async function* (preparer, start) {
      await rangeIn(start, request);
      // Text inserted next goes to the focused control, so selecting in a field also focuses it.
      const target =
        start.node.focused || !start.node.editable ? start : yield* focusControl(preparer, start);
      const { window, node } = target;
      const matchedRange = await rangeIn(target, request);
      const caret = matchedRange.location + (selectionType === "cursor_after" ? matchedRange.length : 0);
      const range = selectionType === "text" ? matchedRange : { location: caret, length: 0 };
      yield {
        delivery: "accessibility",
        check: () => recheck(target),
        send: (driver) => driver.setSelection({ ...window.on(node), range }),
      };
      const isSelected: TextTest = ({ selection }) =>
        selection?.location === range.location && selection.length === range.length;
      if (!(await textComesTo(window, node, isSelected)))
        throw new DesktopError("EFFECT_UNVERIFIED", "The field did not show that selection.");
      return { verified: true, selection: { matchedRange, selectedRange: range, selectionType } };
    },
  );
}

async function rangeIn(
  { window, node, item }: Target,
  { text, prefix = "", suffix = "" }: Request<"select">,
): Promise<TextRange> {
  const content = await window.text(node);
  const name = spellItem(item);
  if (!content)
    throw new DesktopError("ACTION_UNSUPPORTED", `The ${name} has no text to select.`, "Name a text field.");
  const sought = prefix + text + suffix;
  const start = content.text.indexOf(sought);
  if (start < 0)
    throw new DesktopError(
      "TEXT_NOT_FOUND",
      `The ${name} does not hold that text.`,
      "Read it to see what it holds.",
    );
  if (content.text.includes(sought, start + 1))
    throw new DesktopError(
      "AMBIGUOUS_TARGET",
      `The ${name} holds that text more than once.`,
      "Tell them apart with --prefix or --suffix.",
    );
  return { location: start + prefix.length, length: text.length };
}
