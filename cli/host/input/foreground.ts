import type { InputState, Owner } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Allowed } from "../access.ts";
import type { Action } from "../actions/action.ts";
import { type Stage, spellWindow } from "../stage.ts";
import { assertUnblocked, changed } from "../targets/recheck.ts";
import { holding } from "./locks.ts";

const FOCUS_MS = 2_000;
const holdsInput = new WeakSet<Action>();

export function assertUnlocked({ screenLocked }: InputState): void {
  if (screenLocked) throw new DesktopError("SCREEN_LOCKED", "The screen is locked.", "Unlock it first.");
}

/** Runs `work` with the desktop's one keyboard, pointer and focus to itself. */
export async function withInput<T>(action: Action, { driver }: Allowed, work: () => Promise<T>): Promise<T> {
  if (holdsInput.has(action)) return work();
  return holding(action.context.job, driver.locks.input, "keyboard and pointer", async () => {
    holdsInput.add(action);
    try {
      return await work();
    } finally {
      holdsInput.delete(action);
    }
  });
}

/** A popup or sheet takes keys through the window that it belongs to, and the other way round. */
export function receivesKeys({ app, window, windows }: Stage, focus?: Owner): boolean {
  if (focus?.pid !== app.pid) return false;
  if (focus.windowId === undefined || focus.windowId === window.id) return true;
  const focused = windows.find(({ id }) => id === focus.windowId);
  return window.kind === "popup" || window.kind === "sheet" || focused?.kind === "popup";
}

/** Makes the window the one that takes keys, and gives it as it then is. */
export async function bringForward(action: Action, stage: Stage, { raise = false } = {}): Promise<Stage> {
  const { driver, app, window } = stage;
  const state = await driver.inputState({ app });
  assertUnlocked(state);
  const hasFocus = receivesKeys(stage, state.focus);
  // An open menu holds the keyboard and the pointer, and a change of focus would close it.
  const isMenuOpen = window.kind === "popup" && driver.platform === "linux";
  if (isMenuOpen || (hasFocus && !raise)) return stage;
  await action.prepare(() => driver.commandWindow({ ...stage.where, verb: "focus" }));
  action.report.took_focus ||= !hasFocus;
  const focused = await action.context.job.poll(FOCUS_MS, async () =>
    receivesKeys(stage, (await driver.inputState({ app })).focus),
  );
  const now = await stage.again();
  if (!now) throw changed("The window has closed");
  assertUnblocked(now);
  if (focused) return now;
  const message = `The window ${spellWindow(window)} did not come to the front.`;
  throw new DesktopError("FOCUS_FAILED", message, "Close any open menu or dialog of another app.");
}

/** Synthetic input: the lock, then the window in front, then `work`. */
export function inForeground<T>(
  action: Action,
  stage: Stage,
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  return withInput(action, stage, async () => work(await bringForward(action, stage)));
}
