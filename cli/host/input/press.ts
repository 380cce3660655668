import { type MouseButton, NotSent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Modifier } from "../../protocol/vocabulary.ts";
import type { AppWindow } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import { recheck, spellItem, type Target } from "../targets/recheck.ts";
import { differsInState, NewWindows, nodeAfterInput, windowsIfRunning } from "./effects.ts";
import { type Aim, aimAtTarget, sendPointer } from "./pointer.ts";
import type { Preparer } from "./preparer.ts";
import type { Facts, Steps } from "./steps.ts";

/** How long a control gets to show the dialog, menu or new state that is expected of it. */
const EFFECT_MS = 1_000;
/** Some apps make a plain key from a toggle button, and let it out again within this time. */
export const SPRINGS_BACK_MS = 200;

export interface Click {
  button: MouseButton;
  count: number;
  modifiers?: Modifier[];
}

export const LEFT_CLICK: Click = { button: "left", count: 1 };

/** A left click: by the action that means "press" where there is one, else by the pointer. */
export async function* press(preparer: Preparer, start: Target): Steps {
  const target = start.node.opensPicker
    ? { ...start, window: await preparer.bringForward(start.window) }
    : start;
  const { window, node } = target;
  const { pressedToggles } = preparer.context;
  const key = `${window.app.pid}:${node.ref}`;
  const pressedAt = pressedToggles.get(key);
  // A toggle that serves as a key ignores a press while it is still in from the last.
  if (pressedAt !== undefined)
    await poll(
      pressedAt + SPRINGS_BACK_MS - performance.now(),
      async () => !(await window.describe(node))?.checked,
    );
  // Unlike a sleep, this wait ends when the action is cancelled.
  if (node.guardMs) await preparer.job.poll(node.guardMs, async () => false);
  const effect = node.actions?.includes("press")
    ? yield* performOn(preparer, target, "press")
    : yield* clickAt(yield* aimAtTarget(preparer, target), LEFT_CLICK);
  // A page's script may never mark its tabs as selected.
  if (isUnchosenTab(node) && !effect.verified && effect.after && !node.lagMs)
    throw new DesktopError(
      "EFFECT_UNVERIFIED",
      `The ${spellItem(target.item)} was clicked, but is not chosen.`,
    );
  const now = performance.now();
  for (const [other, time] of pressedToggles) if (time + SPRINGS_BACK_MS < now) pressedToggles.delete(other);
  if (node.role === "button" && node.checked !== undefined) pressedToggles.set(key, now);
  return effect;
}

/** Runs one of the node's own actions, which needs neither focus nor pointer. */
export async function* performOn(
  { context: { access } }: Preparer,
  target: Target,
  action: string,
  check = recheck,
): Steps {
  let { window, node } = target;
  let windows: NewWindows;
  let failure: unknown;
  const effect = yield {
    delivery: "accessibility",
    async check() {
      ({ window, node } = await check(target));
      windows = new NewWindows(window, window.all);
    },
    // Some apps report a failure for an action that worked, so only the effect can tell.
    send: (driver) =>
      windows
        .during((onSent) => driver.perform({ ...window.on(node), action, onSent }))
        .catch((error: unknown) => {
          if (error instanceof NotSent) throw error;
          failure = error;
        }),
    verify: () => effectOn(window, windows, node, action === "showMenu"),
  };
  if (failure && !effect.opened && !(effect.after && differsInState(effect.after, node))) {
    // A row that opens a folder is gone afterwards, and the window has the folder's name.
    const now = (await windowsIfRunning(window))?.find(({ id }) => id === window.info.id);
    if (!effect.verified || !now || now.title === window.info.title) throw failure;
  }
  if (await hasComeForward(window)) effect.took_focus = true;
  if (!effect.opened && usuallyOpensWindow(node))
    effect.message = access.helperNote(window.app, (await access.unrestricted.apps()).items);
  return effect;
}

/** An app may answer a press by taking the focus, as a browser does on Reload. */
async function hasComeForward({ driver, app, all }: AppWindow): Promise<boolean> {
  if (!driver.capabilities.pressMayTakeFocus || all.some(({ focused }) => focused)) return false;
  return (await driver.inputState({}).catch(() => undefined))?.focus?.pid === app.pid;
}

export async function* clickAt(aim: Aim, click: Click): Steps {
  const { window, at, target } = aim;
  yield* sendPointer(aim, { type: "click", at, ...click });
  // Drawn text may read otherwise just because the pointer is on it, which proves no effect.
  const node = click.button === "left" && click.count === 1 && !target?.node.ocr ? target?.node : undefined;
  return effectOn(window, new NewWindows(window, window.all), node, click.button === "right");
}

function usuallyOpensWindow({ role, name, opensPicker }: Node): boolean {
  return opensPicker || role === "menu" || role === "comboBox" || /(…|\.\.\.)\s*$/.test(name);
}

/** What the input was seen to do: open a window, or change the control. */
async function effectOn(
  window: AppWindow,
  windows: NewWindows,
  node: Node | undefined,
  opensMenu: boolean,
): Promise<Facts> {
  const opensWindow = opensMenu || (node !== undefined && usuallyOpensWindow(node));
  const effect: Facts = {};
  const seen = await poll(opensWindow || (node && flipsWhenPressed(node)) ? EFFECT_MS : 0, async () => {
    // An app handles events in order, so once it answers this read its handler has run or has opened its dialog.
    const now = node && !windows.hasOpened ? await nodeAfterInput(window, node) : undefined;
    effect.after = now ?? undefined;
    effect.opened = await windows.opened();
    if (effect.opened || !node || now === undefined) return effect.opened !== undefined;
    // An item of a closed menu was hidden all along, which shows nothing.
    const isGone = now === null || (now.visibility === "hidden" && node.visibility !== "hidden");
    return isGone ? !opensWindow : differsInState(now, node);
  });
  return { ...effect, after: effect.after ?? node, verified: seen === true };
}

const isUnchosenTab = ({ role, selected }: Node): boolean => role === "tab" && selected === false;

/** A toggle button does not count: some apps use one as a plain key, which springs back. */
function flipsWhenPressed(node: Node): boolean {
  const { role, checked } = node;
  if (role === "tab") return isUnchosenTab(node);
  return checked !== undefined && role !== "button" && !(role === "radioButton" && checked);
}
