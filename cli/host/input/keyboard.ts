import type { InputEvent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import { labelOf } from "../../tree/items.ts";
import { quote } from "../../tree/spelling.ts";
import { type Action, ifSupported } from "../actions/action.ts";
import { windowsIfRunning } from "../actions/effects.ts";
import type { Stage } from "../stage.ts";
import type { Target } from "../targets/aim.ts";
import { changed, spellItem } from "../targets/recheck.ts";
import { assertUnlocked, receivesKeys } from "./foreground.ts";
import { pointerInput } from "./pointer.ts";

/** How long a toolkit may take to note that its window or a control has the focus. */
const FOCUS_MS = 500;
/** The focus is checked again after this many characters. */
const CHARACTERS_PER_CHECK = 100;

/** The control that an action found focused, until its first keys go out. */
const meantFor = new WeakMap<Action, Node>();

async function hasKeys(stage: Stage): Promise<boolean> {
  const state = await stage.driver.inputState({ app: stage.app });
  assertUnlocked(state);
  if (state.secureInputHolder) {
    const message = `${quote(state.secureInputHolder)} has secure input on, which blocks synthetic keys.`;
    throw new DesktopError(
      "SECURE_INPUT",
      message,
      "Leave its password field, or switch off its Secure Keyboard Entry.",
    );
  }
  return receivesKeys(stage, state.focus);
}

/** Sends each event in turn, and stops as soon as the focus has left the app. */
export async function sendKeys(
  action: Action,
  stage: Stage,
  events: InputEvent[],
  { pauseMs = 0, onSent }: { pauseMs?: number; onSent?: () => void } = {},
): Promise<void> {
  for (const [index, event] of events.entries()) {
    if (index > 0 && pauseMs > 0) await Bun.sleep(pauseMs);
    // An earlier key may have opened a dialog, which the later ones are then meant for.
    const holds = index === 0 ? await isReadyForKeys(action, stage) : await appHasKeys(stage);
    if (!holds) throw changed(`The window lost the focus after ${index} of ${events.length} inputs`);
    await action.send(() => {
      onSent?.();
      return stage.driver.post([event]);
    });
  }
  if (await appHasKeys(stage)) return;
  // A key that closes or minimizes the window gives the focus away by itself.
  const isStillThere = (await windowsIfRunning(stage))?.some(
    ({ id, onScreen }) => id === stage.window.id && onScreen,
  );
  if (isStillThere) throw changed("The window lost the focus as the keys were sent");
}

/** The last check. Saving the clipboard or waiting for its lock may have taken long since the one before. */
async function isReadyForKeys(action: Action, stage: Stage): Promise<boolean> {
  const control = meantFor.get(action);
  meantFor.delete(action);
  const [holds, [now]] = await Promise.all([
    hasKeys(stage),
    control ? stage.driver.describe({ ...stage.where, refs: [control.ref] }) : [],
  ]);
  if (!holds || !control) return holds;
  if (!now?.focused) throw changed("The focus is on another control");
  if (labelOf(now) !== labelOf(control)) throw changed("The focused control has another label");
  return true;
}

async function appHasKeys({ driver, app }: Stage): Promise<boolean> {
  return (await driver.inputState({})).focus?.pid === app.pid;
}

export function textEvents(text: string, charactersEach = CHARACTERS_PER_CHECK): InputEvent[] {
  const characters = [...text.replace(/\r\n?/g, "\n")];
  return Array.from({ length: Math.ceil(characters.length / charactersEach) }, (_, index) => ({
    type: "text",
    text: characters.slice(index * charactersEach, (index + 1) * charactersEach).join(""),
  }));
}

/** The focused control of a window that is in front. */
export async function focusedControl(action: Action, stage: Stage): Promise<Node | undefined> {
  const look = async (): Promise<Node | undefined> =>
    (await stage.driver.focusedNode(stage.where)) ?? undefined;
  const node = await action.context.job.poll(action.report.took_focus ? FOCUS_MS : 0, look);
  if (node?.focused) meantFor.set(action, node);
  return node;
}

/** Gives the target the keyboard focus of its window, which is in front. */
export async function focusControl(action: Action, target: Target): Promise<void> {
  const { stage, item, node } = target;
  const isFocused = async (): Promise<boolean> => {
    const [now] = await stage.driver.describe({ ...stage.where, refs: [node.ref] });
    if (now?.focused) meantFor.set(action, now);
    return Boolean(now?.focused);
  };
  const { job } = action.context;
  if (await isFocused()) return;
  const asked = await ifSupported(action.prepare(() => stage.driver.focusNode(stage.on(node.ref))));
  if (asked && (await job.poll(FOCUS_MS, isFocused))) return;
  // A click on anything but a field or a cell would do more than focus it.
  if (node.editable || node.role === "cell") {
    await pointerInput(action, target, {}, (at) => ({ type: "click", at, button: "left", count: 1 }));
    if (await job.poll(FOCUS_MS, isFocused)) return;
  }
  throw new DesktopError(
    "FOCUS_FAILED",
    `The ${spellItem(item)} does not take the focus.`,
    "Click it, or reach it with the tab key.",
  );
}
