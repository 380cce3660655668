import type { WindowCommand } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Window } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { AppWindow, defaultWindow } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import { NewWindows, READ_BACK_MS, windowsIfRunning } from "../input/effects.ts";
import { assertScreenUnlocked, FOCUS_WINDOW_MS, type Preparer, receivesKeys } from "../input/preparer.ts";
import type { Steps } from "../input/steps.ts";
import { type Plan, planOnApp } from "./plan.ts";

type WindowRequest = Request<WindowCommand["verb"]>;

const QUIT_MS = 10_000;

/** As `defaultWindow`, but never an open menu. */
export const frontWindow = (all: Window[]): Window | undefined =>
  defaultWindow(all.filter(({ kind }) => kind !== "popup"));

export async function commandWindow({ access }: Context, request: WindowRequest): Promise<Plan> {
  const allowed = await access.running(request);
  await assertScreenUnlocked(allowed);
  const name = request.target?.window_id ?? request.window;
  const found = await AppWindow.of(allowed, name);
  const window = name === undefined ? found.sibling(frontWindow(found.all) ?? found.info) : found;
  const plan = planOnApp(allowed, async function* (preparer) {
    const now = await (request.op === "close" ? window.readyForInput() : window.refreshed());
    return yield* request.op === "focus" ? focusWindow(preparer, now) : changeWindow(now, commandIn(request));
  });
  return {
    ...plan,
    window,
    target: `window ${quote(window.info.title)}`,
    facts: { target_receipt: window.receipt },
  };
}

function commandIn(request: WindowRequest): WindowCommand {
  if (request.op === "move") return { verb: "move", position: request.position };
  if (request.op === "resize") return { verb: "resize", size: request.size };
  return { verb: request.op };
}

/** Whether the app's windows are as the command wants them. */
function isAsWanted(command: WindowCommand, { info, app }: AppWindow, all: Window[]): boolean {
  const window = all.find(({ id }) => id === info.id);
  if (!window) return command.verb === "close";
  const { x, y, width, height } = window.bounds;
  const near = (a: number, b: number): boolean => Math.abs(a - b) < 1;
  if (command.verb === "move") return near(x, command.position.x) && near(y, command.position.y);
  if (command.verb === "resize") return near(width, command.size.width) && near(height, command.size.height);
  if (command.verb === "hide") return !all.some(({ onScreen, kind }) => onScreen && kind !== "bar");
  if (command.verb === "maximize") return Boolean(window.maximized) && !window.minimized;
  // A window that was minimized or hidden comes back as large as it was.
  if (command.verb === "restore" && app.hidden) return window.onScreen;
  if (command.verb === "restore") return !window.minimized && (info.minimized || !window.maximized);
  return command.verb === "minimize" && window.minimized;
}

async function* changeWindow(window: AppWindow, command: WindowCommand): Steps {
  if (isAsWanted(command, window, window.all)) return { verified: true };
  const windows = new NewWindows(window, window.all);
  yield { delivery: "system", send: (driver) => driver.commandWindow({ ...window.where, ...command }) };
  let { all } = window;
  const ending = await poll(READ_BACK_MS, async () => {
    all = (await windowsIfRunning(window)) ?? ((await window.driver.isRunning(window.app)) ? all : []);
    return isAsWanted(command, window, all) ? "done" : command.verb === "close" && windows.opened();
  });
  // A window that is missing from an incomplete list may still be open.
  const listing =
    ending === "done" && command.verb === "close"
      ? await window.driver.windows(window.app).catch(() => undefined)
      : undefined;
  if (ending === "done") return { verified: !listing?.warnings.length };
  yield { facts: { opened: ending } };
  const { x, y, width, height } = (all.find(({ id }) => id === window.info.id) ?? window.info).bounds;
  const state = ending ? "it has opened a dialog" : `it is ${width}x${height} at ${x},${y}`;
  throw new DesktopError("EFFECT_UNVERIFIED", `The ${window} did not ${command.verb} as asked: ${state}.`);
}

/** Brings a window to the front, as the point of an action and not as a step towards one. */
export async function* focusWindow(preparer: Preparer, window: AppWindow): Steps {
  const { app } = window;
  const hasFocus = async (): Promise<boolean> => {
    const { focus } = await window.driver.inputState({ app });
    // A window manager hands the focus of a blocked window on to its dialog.
    return receivesKeys(window, focus) || (window.blocker !== undefined && focus?.pid === app.pid);
  };
  await preparer.holdInput(window);
  const hadFocus = await hasFocus();
  yield { delivery: "system", send: (driver) => driver.commandWindow({ ...window.where, verb: "focus" }) };
  if (await poll(FOCUS_WINDOW_MS, hasFocus)) return { verified: true, took_focus: !hadFocus };
  throw new DesktopError("FOCUS_FAILED", `${quote(app.name)} did not come to the front.`);
}

export async function activate({ access }: Context, request: Request<"activate">): Promise<Plan> {
  const allowed = await access.running(request);
  await assertScreenUnlocked(allowed);
  return planOnApp(allowed, async function* (preparer) {
    const { items } = await allowed.driver.windows(allowed.app);
    const info = frontWindow(items);
    if (info) return yield* focusWindow(preparer, new AppWindow(allowed, info, items));
    const message = `${quote(allowed.app.name)} has no window here to bring forward.`;
    throw new DesktopError("WINDOW_NOT_FOUND", message, "Use launch, which opens one.");
  });
}

export async function quit({ access }: Context, request: Request<"quit">): Promise<Plan> {
  const allowed = await access.running(request);
  const { app } = allowed;
  await assertScreenUnlocked(allowed);
  return planOnApp(allowed, async function* () {
    const windows = new NewWindows(allowed, (await allowed.driver.windows(app)).items);
    yield { delivery: "system", send: (driver) => driver.quit(app) };
    const ending = await poll(request.timeout_ms ?? QUIT_MS, async () =>
      (await allowed.driver.isRunning(app)) ? windows.opened() : "ended",
    );
    if (ending === "ended") return { verified: true, terminated: true };
    yield { facts: { opened: ending, terminated: false } };
    const why = ending ? "it has opened a dialog" : "it may be asking what to save";
    throw new DesktopError("EFFECT_UNVERIFIED", `${quote(app.name)} is still running: ${why}.`);
  });
}
