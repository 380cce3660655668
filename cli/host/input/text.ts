import type { ClipboardContent, TextContent } from "../../drivers/driver.ts";
import { parseChord } from "../../protocol/chords.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Action, Done } from "../actions/action.ts";
import { READ_BACK_MS } from "../actions/effects.ts";
import { hasCode, poll, within } from "../core/job.ts";
import type { Stage } from "../stage.ts";
import { digest } from "./clipboard-loan.ts";
import { sendKeys, textEvents } from "./keyboard.ts";

export interface Entry {
  text: string;
  method?: "paste" | "keys";
  char_delay_ms?: number;
}

/** Toolkits store line ends and spaces at the edge of rich text in their own way. */
export const asStored = (text: string): string =>
  text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replaceAll("\u00a0", " ");

export function textOf(stage: Stage, { ref }: Node): Promise<TextContent | null> {
  return stage.driver.text({ ...stage.on(ref), maxLength: LIMITS.readLength });
}

/** Watches a field's text. It never outstays `READ_BACK_MS`, however busy the app is. */
export async function textComesTo(
  stage: Stage,
  node: Node,
  fits: (now: TextContent) => boolean,
): Promise<boolean> {
  const watch = poll(READ_BACK_MS, async () => {
    const now = await textOf(stage, node).catch(() => null);
    return now !== null && fits(now);
  });
  return (await within(READ_BACK_MS, watch)) === true;
}

export function sendChord(action: Action, stage: Stage, chord: string): Promise<void> {
  return sendKeys(action, stage, [
    { type: "chord", ...parseChord(chord, stage.driver.capabilities.shortcutModifier) },
  ]);
}

export function assertMayEnter(node: Node, { text, secure }: { text: string; secure?: boolean }): void {
  if (!node.secure) return;
  if (!secure)
    throw new DesktopError("SECURE_FIELD", "That is a password field.", "Pass --secure to fill it.");
  if (/[\r\n\t]/.test(text)) {
    throw new DesktopError(
      "INVALID_REQUEST",
      "A line break or tab would leave the password field.",
      "Take it out of the text.",
    );
  }
}

/**
 * Puts text in place of the selection of the focused control, whose window is in front. A paste is
 * exact and quick, but only a field that can be read back can confirm one, and no password goes on the clipboard.
 */
export async function enterText(action: Action, stage: Stage, node: Node, entry: Entry): Promise<Done> {
  const isField = node.editable && !node.secure && node.role !== "cell" && node.role !== "terminal";
  const before = isField ? await textOf(stage, node) : null;
  if (before && entry.method !== "keys") {
    const pasted = await paste(action, stage, node, before, entry).catch((error: unknown) => {
      if (!hasCode(error, "CLIPBOARD_RESERVED") || needsPaste(entry)) throw error;
    });
    if (pasted) return pasted;
  }
  Object.assign(action.report, {
    clipboard_changed: false,
    clipboard_cleanup: "not_needed",
    clipboard_ownership: "released",
  });
  const pauseMs = entry.char_delay_ms ?? 0;
  await sendKeys(action, stage, textEvents(entry.text, pauseMs > 0 ? 1 : undefined), { pauseMs });
  // Enter and Tab may submit or leave the field, so its text proves nothing then.
  const isCheckable = before !== null && !/[\r\n\t]/.test(entry.text);
  const verified = isCheckable && (await textComesTo(stage, node, shows(before, entry.text)));
  action.report.consumption = verified ? "observed" : "unverified";
  if (isCheckable && !verified) throw unconfirmed();
  return { delivery: "keyboard", verified };
}

/** As keys, Enter and Tab would submit or leave the field. */
const needsPaste = ({ text, method }: Entry): boolean => method === "paste" || /[\r\n\t]/.test(text);

/** Undefined where the clipboard cannot be saved, and keys can do as well. */
function paste(
  action: Action,
  stage: Stage,
  node: Node,
  before: TextContent,
  { text, method }: Entry,
): Promise<Done | undefined> {
  const { loan, job } = action.context;
  return loan.gate(job, async () => {
    let saved: ClipboardContent | null;
    try {
      saved = await stage.driver.readClipboard("saved");
    } catch (error) {
      if (needsPaste({ text, method })) throw error;
      return undefined;
    }
    const terms = { ...stage.on(node.ref), before: digest(before.text), pasted: digest(text), saved };
    const { report } = action;
    let isOwed = false;
    try {
      job.checkpoint();
      await loan.borrow(terms, text);
      Object.assign(report, { clipboard_changed: true, consumption: "unverified" });
      const chord = {
        type: "chord",
        ...parseChord("mod+v", stage.driver.capabilities.shortcutModifier),
      } as const;
      await sendKeys(action, stage, [chord], { onSent: () => (isOwed = true) });
      if (!(await textComesTo(stage, node, shows(before, text)))) throw unconfirmed();
      isOwed = false;
      report.consumption = "observed";
      return { delivery: "paste", verified: true };
    } finally {
      isOwed &&= action.dispatched;
      report.clipboard_cleanup = isOwed ? "retained_unverified" : await loan.giveBack(terms);
      report.clipboard_ownership = isOwed ? "reserved" : "released";
      if (isOwed) loan.watch();
    }
  });
}

/** The test for `text` having replaced the selection. */
export function shows({ text: old, selection }: TextContent, text: string): (now: TextContent) => boolean {
  if (!selection) {
    const count = (whole: string): number => asStored(whole).split(asStored(text)).length;
    return (now) =>
      count(now.text) > count(old) || (now.text !== old && asStored(now.text) === asStored(text));
  }
  const [head, tail] = [old.slice(0, selection.location), old.slice(selection.location + selection.length)];
  const expected = asStored(head + text + tail);
  const isPartOfIt = (now: string): boolean =>
    now.startsWith(head) &&
    now.endsWith(tail) &&
    text.startsWith(now.slice(head.length, now.length - tail.length));
  return (now) => {
    // Text that replaces its equal changes nothing but the selection.
    if (asStored(now.text) === expected) return now.text !== old || !now.selection?.length;
    // Chromium reports a new selection late, so the one read before may not be the one that was replaced.
    return now.text !== old && !isPartOfIt(now.text) && replacedUpToCaret(old, text, now);
  };
}

/** Whether `now` is `old` with one range replaced by `text`, and the caret just behind that. */
function replacedUpToCaret(old: string, text: string, now: TextContent): boolean {
  const caret = now.selection?.location ?? 0;
  const [upToCaret, tail] = [now.text.slice(0, caret), now.text.slice(caret)];
  return (
    upToCaret.endsWith(text) && old.startsWith(upToCaret.slice(0, caret - text.length)) && old.endsWith(tail)
  );
}

function unconfirmed(): DesktopError {
  return new DesktopError(
    "INSERTION_UNVERIFIED",
    `The field did not show the text within ${READ_BACK_MS / 1000} s.`,
  );
}
