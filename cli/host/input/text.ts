import { NotSent, type TextContent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import { shortened } from "../../tree/items.ts";
import { quote } from "../../tree/spelling.ts";
import type { AppWindow } from "../core/app-window.ts";
import { hasCode, type Job, poll, within } from "../core/job.ts";
import type { Target } from "../targets/recheck.ts";
import { READ_BACK_MS } from "./effects.ts";
import { assertKeptKeys, checkKeys, chordEvents, type KeyTarget, sendKeys, textEvents } from "./keyboard.ts";
import type { Preparer } from "./preparer.ts";
import { type Facts, ifSupported, notOffered, type Steps } from "./steps.ts";

export interface Entry {
  text: string;
  secure?: boolean;
  method?: "paste" | "keys";
  char_delay_ms?: number;
}

/** A focused field, with its text before the input. */
interface Field {
  window: AppWindow;
  node: Node;
  before: TextContent;
}

/** Judges a field's text after input. */
export type TextTest = (now: TextContent) => boolean;

/** More characters than this are too slow as keys. One that is on no key takes far longer than the others. */
const MOST_KEYS = { any: 4_000, beyondAscii: 500 };

const CLIPBOARD_UNTOUCHED: Facts = {
  clipboard_changed: false,
  clipboard_cleanup: "not_needed",
  clipboard_ownership: "released",
};

/** Toolkits store line ends and spaces at the edge of rich text in their own way. */
export const asStored = (text: string): string =>
  text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replaceAll("\u00a0", " ");

/** As keys, these may submit or leave the field. */
export const hasEnterOrTab = (text: string): boolean => /[\r\n\t]/.test(text);

/** Some apps take very long to lay a long text out, so that gets the whole seconds that the request has left. */
export const readBackMsFor = (text: string, { timeLeftMs }: Job): number =>
  Math.max(READ_BACK_MS, text.length > LIMITS.keyedLength ? Math.floor(timeLeftMs / 1000) * 1000 : 0);

/** Watches a field's text until it fits. It never outstays `withinMs`, however busy the app is. */
export function textComesTo(
  window: AppWindow,
  node: Node,
  fits: TextTest,
  withinMs = READ_BACK_MS,
): Promise<TextContent | undefined> {
  const watch = poll(withinMs, async () => {
    const now = await window.text(node).catch(() => null);
    return now !== null && fits(now) && now;
  });
  return within(withinMs, watch);
}

export function assertMayEnter(node: Node, { text, secure }: Entry): void {
  if (!node.secure) return;
  if (!secure)
    throw new DesktopError("SECURE_FIELD", "That is a password field.", "Pass --secure to fill it.");
  if (hasEnterOrTab(text)) {
    throw new DesktopError(
      "INVALID_REQUEST",
      "A line break or tab would leave the password field.",
      "Take it out of the text.",
    );
  }
}

/**
 * Puts text in place of the selection of the focused control, whose window is in front. It takes the first
 * route that is exact: the accessibility call, keys, or a paste. `arrived` judges the field afterwards.
 */
export async function* enterText(
  preparer: Preparer,
  target: KeyTarget,
  entry: Entry,
  arrived?: TextTest,
): Steps {
  const { window, node } = target;
  const { text, method, char_delay_ms: pauseMs = 0 } = entry;
  const isField = node?.editable && node.role !== "cell" && node.role !== "terminal";
  const before = isField ? await window.text(node) : null;
  const field = node && before ? { window, node, before } : undefined;
  const test = field && (arrived ?? (field.node.secure ? growsBy : shows)(field.before, text));
  yield { facts: CLIPBOARD_UNTOUCHED };

  if (field && test && !field.node.secure) {
    const inserted =
      method === undefined &&
      pauseMs === 0 &&
      (yield* ifSupported({
        delivery: "accessibility",
        check: () => checkKeys(field),
        send: (driver) => driver.insertText?.({ ...window.on(field.node), text }) ?? notOffered(),
        verify: () => confirm(field, test, readBackMsFor(text, preparer.job)),
      }));
    if (inserted) return inserted;
    try {
      if (method ? method === "paste" : pauseMs === 0 && needsPaste(field.node, text))
        return yield* paste(preparer, field, text, test);
    } catch (error) {
      // Keys are only slower, or less sure, and the field is read back.
      if (!hasCode(error, "CLIPBOARD_RESERVED") || method || hasEnterOrTab(text)) throw error;
    }
  }
  if (text.length > LIMITS.keyedLength) {
    throw new DesktopError(
      "LIMIT_EXCEEDED",
      `Here text goes in key by key, and so can have at most ${LIMITS.keyedLength.toLocaleString("en")} characters.`,
      "Copy it with desktop clipboard write and press the app's paste key, or send it in parts.",
    );
  }
  yield { facts: { consumption: "unverified" } };
  yield* sendKeys(target, textEvents(text, pauseMs > 0 ? 1 : undefined), pauseMs);
  return field && test && !hasEnterOrTab(text) ? confirmKeys(field, text, test) : { verified: false };
}

/** Leaves a field and returns to it, where its app takes the text only then. False where nothing was done. */
export async function* commitEdit({ window, node }: Target): Steps<boolean> {
  return Boolean(
    yield* ifSupported({ send: (driver) => driver.commitEdit?.(window.on(node)) ?? notOffered() }),
  );
}

function needsPaste({ rewritesTyping }: Node, text: string): boolean {
  const isLong = text.length > MOST_KEYS.any || text.replace(/[ -~]/g, "").length > MOST_KEYS.beyondAscii;
  return Boolean(rewritesTyping) || isLong || hasEnterOrTab(text);
}

async function confirm({ window, node }: Field, test: TextTest, withinMs: number): Promise<Facts> {
  if (await textComesTo(window, node, test, withinMs)) return shownIn(node);
  throw notShown(node, withinMs);
}

/** A busy app works through keys slowly, so its time starts again with each that shows. */
async function confirmKeys({ window, node, before }: Field, text: string, test: TextTest): Promise<Facts> {
  let last = before.text;
  for (let keys = 0; keys <= text.length; keys++) {
    const seen = await textComesTo(window, node, (now) => test(now) || now.text !== last);
    if (!seen) break;
    if (test(seen)) return shownIn(node);
    last = seen.text;
  }
  if (node.secure || last === before.text) throw notShown(node, READ_BACK_MS);
  const message = `The field shows ${quote(shortened(last))}, which is not exactly the text that was entered.`;
  throw new DesktopError("INSERTION_UNVERIFIED", message);
}

/** Only the length of a password can be compared. */
const shownIn = ({ secure }: Node): Facts => ({ verified: !secure, consumption: "observed" });

function notShown({ secure }: Node, withinMs: number): DesktopError {
  const what = secure ? "take the whole password" : "show the text";
  return new DesktopError("INSERTION_UNVERIFIED", `The field did not ${what} within ${withinMs / 1000} s.`);
}

/** Where each paragraph is a field, several lines end in a new one, which then holds the last line and what followed. */
async function confirmPaste(field: Field, text: string, test: TextTest, withinMs: number): Promise<Facts> {
  const { window, node, before } = field;
  const [last, ...earlier] = asStored(text).split("\n").reverse();
  if (earlier.length === 0 || node.nativeRole !== "paragraph" || !before.selection)
    return confirm(field, test, withinMs);
  const expected = last + before.text.slice(before.selection.location + before.selection.length);
  const hasArrived = async (): Promise<boolean> => {
    const own = await window.text(node).catch(() => null);
    if (own && test(own)) return true;
    const focused = await window.driver.focusedNode(window.where);
    const now = focused && (await window.text(focused));
    if (!now || (focused.ref === node.ref && now.text === before.text)) return false;
    return now.text === expected && now.selection?.location === last?.length;
  };
  if (await within(withinMs, poll(withinMs, hasArrived))) return shownIn(node);
  throw notShown(node, withinMs);
}

/** Borrows the clipboard for one paste. It stays reserved while the app may still come to read it. */
export async function* paste(
  { context: { clipboard, job } }: Preparer,
  field: Field,
  text: string,
  test: TextTest,
): Steps {
  const { window, node, before } = field;
  using _ = await clipboard.lock(job);
  const loan = await clipboard.loanFor({ ...window.on(node), before: before.text, pasted: text });
  let mayBePending = false;
  try {
    job.checkpoint();
    await clipboard.borrow(loan, text);
    yield { facts: { clipboard_changed: true, consumption: "unverified" } };
    const facts = yield {
      delivery: "paste",
      check: () => checkKeys(field),
      send(driver) {
        mayBePending = true;
        return driver.post(chordEvents(window, "mod+v"), window.app);
      },
      verify: () =>
        assertKeptKeys(window).then(() => confirmPaste(field, text, test, readBackMsFor(text, job))),
    };
    mayBePending = false;
    return facts;
  } catch (error) {
    mayBePending &&= !(error instanceof NotSent) && !(await clipboard.isOver(loan));
    throw error;
  } finally {
    const cleanup = mayBePending ? "retained_unverified" : await clipboard.giveBack(loan);
    const isReserved = mayBePending || cleanup === "failed";
    if (isReserved) clipboard.watch();
    yield {
      facts: { clipboard_cleanup: cleanup, clipboard_ownership: isReserved ? "reserved" : "released" },
    };
  }
}

/** The test for a password field, which shows a bullet for each character. Toolkits count those in three ways. */
export function growsBy({ text: old, selection }: TextContent, text: string): TextTest {
  const counts = [text.length, [...text].length, [...new Intl.Segmenter().segment(text)].length];
  return (now) => counts.includes(now.text.length - old.length + (selection?.length ?? 0));
}

/** The test for `text` having replaced the selection. */
export function shows({ text: old, selection }: TextContent, text: string): TextTest {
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
