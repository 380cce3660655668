import type { InputEvent } from "../../drivers/driver.ts";
import { parseChord } from "../../protocol/chords.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import { isEntry, labelOf } from "../../tree/items.ts";
import { quote } from "../../tree/spelling.ts";
import { type AppWindow, TargetChanged } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import { recheck, spellItem, type Target } from "../targets/recheck.ts";
import { windowsIfRunning } from "./effects.ts";
import { aimAtTarget, sendPointer } from "./pointer.ts";
import { assertUnlocked, type Preparer, receivesKeys } from "./preparer.ts";
import { LEFT_CLICK } from "./press.ts";
import type { Steps } from "./steps.ts";

/** How long a toolkit may take to note that its window or a control has the focus. */
export const FOCUS_MS = 500;
/** The focus is checked again after this many characters. */
const CHARACTERS_PER_CHECK = 32;

/** Where keys are to go: a window that is in front, and the control that was found focused in it. */
export interface KeyTarget {
  window: AppWindow;
  node?: Node;
}

export function chordEvents({ driver }: AppWindow, ...chords: string[]): InputEvent[] {
  return chords.map((chord) => ({
    type: "chord",
    ...parseChord(chord, driver.capabilities.shortcutModifier),
  }));
}

export function textEvents(text: string, charactersEach = CHARACTERS_PER_CHECK): InputEvent[] {
  const characters = [...text.replace(/\r\n?/g, "\n")];
  return Array.from({ length: Math.ceil(characters.length / charactersEach) }, (_, index) => ({
    type: "text",
    text: characters.slice(index * charactersEach, (index + 1) * charactersEach).join(""),
  }));
}

export function sendChords(target: KeyTarget, ...chords: string[]): Steps<void> {
  return sendKeys(target, chordEvents(target.window, ...chords));
}

/** Sends each event in turn, and stops as soon as the focus is where the keys are not meant to go. */
export async function* sendKeys({ window, node }: KeyTarget, events: InputEvent[], pauseMs = 0): Steps<void> {
  // Plain text leaves the focus in its field. Any other key may move it on, or open a dialog for the next key.
  let field = node?.editable && node.role !== "cell" ? node : undefined;
  for (const [index, event] of events.entries()) {
    if (index > 0 && pauseMs > 0) await Bun.sleep(pauseMs);
    const checkLater = async (): Promise<void> => {
      const holds = await Promise.all([appHasKeys(window), !field || keepsFocus(window, field)]);
      if (holds.includes(false))
        throw new TargetChanged(`it lost the focus after ${index} of ${events.length} inputs`);
    };
    yield {
      delivery: "keyboard",
      check: index === 0 ? () => checkKeys({ window, node }) : checkLater,
      send: (driver) => driver.post([event], window.app),
    };
    if (event.type !== "text" || /[\n\t]/.test(event.text)) field = undefined;
  }
  await assertKeptKeys(window);
}

/** The check before keys. A wait for a lock may have been long since the focus was last seen. */
export async function checkKeys({ window, node }: KeyTarget): Promise<void> {
  const { driver, app } = window;
  const [state, now] = await Promise.all([
    driver.inputState({ app }),
    node?.focused ? window.describe(node) : null,
  ]);
  assertUnlocked(state);
  if (state.secureInputHolder) {
    const message = `${quote(state.secureInputHolder)} has secure input on, which blocks synthetic keys.`;
    throw new DesktopError(
      "SECURE_INPUT",
      message,
      "Leave its password field, or switch off its Secure Keyboard Entry.",
    );
  }
  // An open menu of the app holds the keyboard itself.
  if (state.keyboardHeld && !window.hasMenuOpen)
    throw new DesktopError(
      "INPUT_BUSY",
      "Another app has grabbed the keyboard.",
      "Close its menu or prompt.",
    );
  if (!receivesKeys(window, state.focus)) throw new TargetChanged("its window lost the focus");
  if (!node?.focused) return;
  if (!now?.focused) throw new TargetChanged("the focus is on another control");
  if (labelOf(now) !== labelOf(node)) throw new TargetChanged("the focused control has another label");
}

export async function assertKeptKeys(window: AppWindow): Promise<void> {
  if (await appHasKeys(window)) return;
  // A key that closes or minimizes the window gives the focus away by itself, and may do that first.
  const hasGone = async (): Promise<boolean> =>
    !(await windowsIfRunning(window))?.some(({ id, onScreen }) => id === window.info.id && onScreen);
  if (!(await poll(FOCUS_MS, hasGone)))
    throw new TargetChanged("its window lost the focus as the keys were sent");
}

async function appHasKeys({ driver, app }: AppWindow): Promise<boolean> {
  return (await driver.inputState({})).focus?.pid === app.pid;
}

/** While a field shows suggestions, one of those may claim the focus, though keys still reach the field. */
async function keepsFocus(window: AppWindow, field: Node): Promise<boolean> {
  if ((await window.describe(field))?.focused) return true;
  const other = await window.driver.focusedNode(window.where);
  return !other || other.ref === field.ref || isEntry(other) || other.role === "menuItem";
}

/** The control that keys would reach in a window that is in front. With `fits` it waits a moment for such a one. */
export async function focusedControl(
  { job, tookFocus }: Preparer,
  window: AppWindow,
  fits?: (node: Node) => boolean,
): Promise<Node | undefined> {
  let node: Node | undefined;
  await job.poll(tookFocus || fits ? FOCUS_MS : 0, async () => {
    node = (await window.driver.focusedNode(window.where)) ?? undefined;
    return node && (fits?.(node) ?? true);
  });
  return node;
}

/** Brings the target's window forward, and gives the target the keyboard focus in it. */
export async function* focusControl(preparer: Preparer, start: Target): Steps<Target> {
  const target = await recheck({ ...start, window: await preparer.bringForward(start.window) });
  const { window, item, node } = target;
  if (node.focused) return target;
  const focused = (): Promise<Target | undefined> =>
    preparer.job.poll(FOCUS_MS + (node.lagMs ?? 0), async () => {
      const now = await window.describe(node);
      const hasKeys =
        now && (now.focused || (now.suggests && now.expanded && (await keepsFocus(window, now))));
      return hasKeys ? { ...target, node: now } : undefined;
    });
  let now = (await preparer.focusNode(target)) ? await focused() : undefined;
  // A click on anything but a field or a cell would do more than focus it.
  if (!now && (node.editable || node.role === "cell")) {
    const aim = yield* aimAtTarget(preparer, target);
    yield* sendPointer(aim, { type: "click", at: aim.at, ...LEFT_CLICK });
    now = await focused();
  }
  if (now) return now;
  const hint = "Click it, or reach it with the tab key.";
  throw new DesktopError("FOCUS_FAILED", `The ${spellItem(item)} does not take the focus.`, hint);
}
