import type { MouseButton } from "../../drivers/driver.ts";
import type { Node } from "../../protocol/model.ts";
import type { Place } from "../../protocol/requests.ts";
import { labelOf } from "../../tree/items.ts";
import type { Action, Done } from "../actions/action.ts";
import { glance, noteOpened, noteState, sendAndSettle } from "../actions/effects.ts";
import { poll } from "../core/job.ts";
import type { Stage } from "../stage.ts";
import type { Aim, Target } from "../targets/aim.ts";
import { pointerInput } from "./pointer.ts";

/** How long a control that promises a dialog, a menu or a new state gets to show it. */
const PROMISE_MS = 1_000;

/** Runs one of the node's own actions, which needs neither focus nor pointer. */
export async function performOn(
  action: Action,
  { stage, node }: Pick<Target, "stage" | "node">,
  name: string,
): Promise<Done> {
  await sendAndSettle(action, stage, () => stage.driver.perform({ ...stage.on(node.ref), action: name }));
  const verified = await effectOn(action, stage, node, name === "showMenu");
  if (await hasComeForward(stage)) action.report.took_focus = true;
  return { delivery: "accessibility", verified };
}

/** An app may answer a press by taking the focus, as Chromium does on Reload. */
async function hasComeForward({ driver, app, windows }: Stage): Promise<boolean> {
  if (driver.platform !== "linux" || windows.some(({ focused }) => focused)) return false;
  return (await driver.inputState({}).catch(() => undefined))?.focus?.pid === app.pid;
}

/** A left click: by the action that means "press" where there is one, else by the pointer. */
export function press(action: Action, target: Target): Promise<Done> {
  if (target.node.actions?.includes("press")) return performOn(action, target, "press");
  return clickWithPointer(action, target, {}, { button: "left", count: 1 });
}

export async function clickWithPointer(
  action: Action,
  aim: Aim & { node?: Node },
  place: Place,
  click: { button: MouseButton; count: number },
): Promise<Done> {
  const stage = await pointerInput(action, aim, place, (at) => ({ type: "click", at, ...click }));
  const isPlain = click.button === "left" && click.count === 1;
  return {
    delivery: "pointer",
    verified: await effectOn(action, stage, isPlain ? aim.node : undefined, click.button === "right"),
  };
}

/** Whether the input was seen to do something: open a window, or change the control. */
async function effectOn(
  action: Action,
  stage: Stage,
  node: Node | undefined,
  opensMenu: boolean,
): Promise<boolean> {
  if (action.report.opened) return true;
  const promisesWindow =
    opensMenu || (node && (["menu", "comboBox"].includes(node.role) || /(…|\.\.\.)\s*$/.test(node.name)));
  const promisesState = node?.checked !== undefined && flipsWhenPressed(node);
  const seen = await poll(promisesWindow || promisesState ? PROMISE_MS : 0, async () => {
    // An app answers in turn, so by this answer its handler has run or has put its dialog up.
    const now = node && (await glance(stage, node));
    if (now) noteState(action, now);
    const opened = await noteOpened(action, stage);
    if (opened || !node || now === undefined) return opened;
    // An item of a closed menu was hidden all along, which shows nothing.
    const isGone = now === null || (now.visibility === "hidden" && node.visibility !== "hidden");
    return isGone ? !promisesWindow : stateOf(now) !== stateOf(node);
  });
  return seen === true;
}

/** Not so a toggle button: some apps use one as a plain key, which springs back. */
function flipsWhenPressed({ role, checked }: Node): boolean {
  return role !== "button" && !(role === "radioButton" && checked);
}

function stateOf(node: Node): string {
  return JSON.stringify([
    labelOf(node),
    node.value,
    node.enabled,
    node.checked,
    node.selected,
    node.expanded,
  ]);
}
