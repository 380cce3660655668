import { type Driver, type InputState, ifOffered, type Owner } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Context } from "../context.ts";
import type { Allowed } from "../core/access.ts";
import type { AppWindow } from "../core/app-window.ts";
import { hasCode, type Job } from "../core/job.ts";
import type { Target } from "../targets/recheck.ts";

export const FOCUS_WINDOW_MS = 2_000;

/**
 * The changes that ready a target and are no input: taking the focus, scrolling into view. Each is awaited
 * to its end, so a cancel never frees the lane or the input lock while one is on its way.
 */
export class Preparer {
  tookFocus = false;
  readonly job: Job;
  private unlockInput?: () => void;

  /** `gate` gives the driver, unless the action has been cancelled or its app is no longer allowed. */
  constructor(
    readonly context: Context,
    private readonly gate: () => Driver,
  ) {
    this.job = context.job;
  }

  /** Takes the desktop's one keyboard, pointer and focus until `release`. */
  async holdInput({ driver }: AppWindow): Promise<void> {
    this.unlockInput ??= await this.job.lock(driver.locks.input, "keyboard and pointer");
  }

  release(): void {
    this.unlockInput?.();
    this.unlockInput = undefined;
  }

  /** Makes the window the one that takes keys, and gives it as it then is. */
  async bringForward(window: AppWindow, { raise = false } = {}): Promise<AppWindow> {
    const { driver, app, info } = window;
    await this.holdInput(window);
    const state = await driver.inputState({ app });
    assertUnlocked(state);
    const hasFocus = receivesKeys(window, state.focus);
    const isMenuOpen = info.kind === "popup" && driver.capabilities.menusGrabInput;
    if (isMenuOpen || info.kind === "bar" || (hasFocus && !raise)) return window;
    await this.gate().commandWindow({ ...window.where, verb: "focus" });
    this.tookFocus ||= !hasFocus;
    const isFocused = await this.job.poll(FOCUS_WINDOW_MS, async () =>
      receivesKeys(window, (await driver.inputState({ app })).focus),
    );
    const now = await window.readyForInput();
    if (isFocused) return now;
    const hint = "Close any open menu or dialog of another app.";
    throw new DesktopError("FOCUS_FAILED", `The ${window} did not come to the front.`, hint);
  }

  /** False where the toolkit cannot. */
  focusNode({ window, node }: Target): Promise<boolean> {
    return ifOffered(this.gate().focusNode(window.on(node)));
  }

  /** False where the toolkit cannot. */
  async scrollIntoView({ window, node }: Target, align?: "top" | "bottom"): Promise<boolean> {
    const scrolled = await ifOffered(this.gate().scrollIntoView({ ...window.on(node), align }));
    if (scrolled) this.context.snapshots.disturb([window.app]);
    return scrolled;
  }
}

export function assertUnlocked({ screenLocked }: InputState): void {
  if (screenLocked) throw new DesktopError("SCREEN_LOCKED", "The screen is locked.", "Unlock it first.");
}

export async function assertScreenUnlocked({ driver }: Pick<Allowed, "driver">): Promise<void> {
  await driver.inputState({}).then(assertUnlocked, unlessInputUnavailable);
}

/** Passes over a step that needs synthetic input, where the window system has none and the action can do without. */
export function unlessInputUnavailable(error: unknown): undefined {
  if (!hasCode(error, "NEEDS_X11")) throw error;
}

/** A popup or sheet takes keys through the window that it belongs to, and the other way round. */
export function receivesKeys({ app, info, all }: AppWindow, focus?: Owner): boolean {
  if (focus?.pid !== app.pid) return false;
  if (focus.windowId === undefined || focus.windowId === info.id) return true;
  const focused = all.find(({ id }) => id === focus.windowId);
  return info.kind === "popup" || info.kind === "sheet" || focused?.kind === "popup";
}
