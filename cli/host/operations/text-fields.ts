import { DesktopError } from "../../protocol/errors.ts";
import type { Request } from "../../protocol/requests.ts";
import type { TextRange } from "../../protocol/results.ts";
import { itemsOf } from "../../tree/items.ts";
import { type Action, type Done, ifSupported } from "../actions/action.ts";
import { glance, noteState, READ_BACK_MS } from "../actions/effects.ts";
import { poll } from "../core/job.ts";
import { inForeground } from "../input/foreground.ts";
import { focusControl, sendKeys, textEvents } from "../input/keyboard.ts";
import { asStored, assertMayEnter, enterText, sendChord, textComesTo, textOf } from "../input/text.ts";
import { onElement, type Target } from "../targets/aim.ts";
import { recheck, spellItem } from "../targets/recheck.ts";

export function type(action: Action, request: Request<"type">): Promise<Done> {
  return onElement(action, request, async (target) => replaceText(action, await fieldOf(target), request));
}

/** A combo box that takes text often leaves that to a field inside it, which has no label of its own. */
export async function fieldOf(target: Target): Promise<Target> {
  const { stage, node } = target;
  if (node.role !== "comboBox" || node.editable) return target;
  const inside = itemsOf((await stage.tree({ root: node.ref })).nodes);
  const field = inside.find((each) => each.node.role === "textField" && each.node.editable);
  return field ? { stage, node: field.node, item: { ...field, viewports: target.item.viewports } } : target;
}

export async function replaceText(
  action: Action,
  target: Target,
  entry: { text: string; secure?: boolean },
): Promise<Done> {
  const { stage, node, item } = target;
  const { text } = entry;
  if (!node.editable) {
    const message = `The ${spellItem(item)} takes no text.`;
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      message,
      "Name a text field, or use set for other controls.",
    );
  }
  assertMayEnter(node, entry);
  // A spreadsheet reads a number or a formula only when it is entered, and then shows the result.
  if (node.role === "cell") return enterInCell(action, target, text);
  const wasSet = await ifSupported(action.send(() => stage.driver.setText({ ...stage.on(node.ref), text })));
  const delivery = wasSet ? "accessibility" : await retype(action, target, text);
  if (node.secure) return { delivery, verified: false };
  if (!(await textComesTo(stage, node, (now) => asStored(now.text) === asStored(text)))) {
    const message = `The ${spellItem(item)} did not come to hold exactly that text within ${READ_BACK_MS / 1000} s.`;
    throw new DesktopError("EFFECT_UNVERIFIED", message);
  }
  noteState(action, { ...node, value: text, focused: node.focused || !wasSet });
  return { delivery, verified: true };
}

/** Runs `work` with the target holding the keyboard focus. */
function withFocus<T>(action: Action, target: Target, work: (target: Target) => Promise<T>): Promise<T> {
  return inForeground(action, target.stage, async (stage) => {
    await focusControl(action, { ...target, stage });
    return work({ ...target, stage, node: await recheck(stage, target.item) });
  });
}

function retype(action: Action, target: Target, text: string): Promise<Done["delivery"]> {
  return withFocus(action, target, async ({ stage, node }) => {
    const old = await textOf(stage, node);
    if (old?.text === "" && text === "") return "none";
    if (old?.text !== "") {
      await sendChord(action, stage, "mod+a");
      if (old?.selection) await textComesTo(stage, node, (now) => now.selection?.length !== 0);
    }
    if (text !== "") return (await enterText(action, stage, node, { text })).delivery;
    await sendChord(action, stage, "backspace");
    return "keyboard";
  });
}

function enterInCell(action: Action, target: Target, text: string): Promise<Done> {
  if (/[\r\n\t]/.test(text)) {
    throw new DesktopError(
      "INVALID_REQUEST",
      "A line break or tab would leave the cell.",
      "Fill one cell at a time, or use insert.",
    );
  }
  return withFocus(action, target, async ({ stage, node }) => {
    // Delete clears the cell, or drops what the sheet offers to complete the text with.
    const keys = (text === "" ? ["delete"] : ["delete", "enter"]).map((key) => ({
      type: "chord" as const,
      key,
      modifiers: [],
    }));
    await sendKeys(action, stage, [...textEvents(text), ...keys]);
    const now = await poll(READ_BACK_MS, async () => {
      const seen = await glance(stage, node);
      return seen && (seen.value === text || (seen.value !== node.value && !seen.focused)) ? seen : undefined;
    });
    if (now) noteState(action, now);
    return { delivery: "keyboard", verified: now !== undefined };
  });
}

export function select(action: Action, request: Request<"select">): Promise<Done> {
  const { selection: selectionType = "text" } = request;
  return onElement(action, request, async (target) => {
    await rangeIn(target, request);
    // Text inserted next goes to the focused control, so selecting in a field also focuses it.
    const apply = async ({ stage, node }: Target): Promise<Done> => {
      const matchedRange = await rangeIn({ ...target, stage }, request);
      const caret = matchedRange.location + (selectionType === "cursor_after" ? matchedRange.length : 0);
      const range = selectionType === "text" ? matchedRange : { location: caret, length: 0 };
      await action.send(() => stage.driver.setSelection({ ...stage.on(node.ref), range }));
      const isSelected = await textComesTo(
        stage,
        node,
        ({ selection }) => selection?.location === range.location && selection.length === range.length,
      );
      if (!isSelected) throw new DesktopError("EFFECT_UNVERIFIED", "The field did not show that selection.");
      action.report.selection = { matchedRange, selectedRange: range, selectionType };
      return { delivery: "accessibility", verified: true };
    };
    return target.node.focused || !target.node.editable ? apply(target) : withFocus(action, target, apply);
  });
}

async function rangeIn(
  { stage, node, item }: Target,
  { text, prefix = "", suffix = "" }: Request<"select">,
): Promise<TextRange> {
  const content = await textOf(stage, node);
  const name = spellItem(item);
  if (!content)
    throw new DesktopError("ACTION_UNSUPPORTED", `The ${name} has no text to select.`, "Name a text field.");
  const context = prefix + text + suffix;
  const start = content.text.indexOf(context);
  if (start < 0)
    throw new DesktopError(
      "TEXT_NOT_FOUND",
      `The ${name} does not hold that text.`,
      "Read it to see what it holds.",
    );
  if (content.text.includes(context, start + 1)) {
    throw new DesktopError(
      "AMBIGUOUS_TARGET",
      `The ${name} holds that text more than once.`,
      "Tell them apart with --prefix or --suffix.",
    );
  }
  return { location: start + prefix.length, length: text.length };
}
