import { DesktopError } from "../../protocol/errors.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Identity } from "../../tree/app-names.ts";
import { quote } from "../../tree/spelling.ts";
import type { Allowed, AppNaming } from "../access.ts";
import type { Action, Done } from "../actions/action.ts";
import { noteOpened } from "../actions/effects.ts";
import { hasCode, poll } from "../core/job.ts";
import { assertUnlocked, receivesKeys, withInput } from "../input/foreground.ts";
import { defaultWindow, Stage } from "../stage.ts";

const ACTIVATE_MS = 2_000;
const QUIT_MS = 10_000;

/** Passes over a step that only X11 can do, where the action itself does not need it. */
export function unlessWayland(error: unknown): undefined {
  if (!hasCode(error, "NEEDS_X11")) throw error;
}

export async function assertScreenUnlocked({ driver }: Allowed<Identity>): Promise<void> {
  await driver.inputState({}).then(assertUnlocked, unlessWayland);
}

/** Runs `act` in the lane of the running app that a request names. */
export async function onApp(
  action: Action,
  naming: AppNaming,
  act: (allowed: Allowed) => Promise<Done>,
): Promise<Done> {
  const allowed = await action.context.access.running(naming);
  action.concerns(allowed.app);
  action.aimsAt(allowed);
  await assertScreenUnlocked(allowed);
  return action.inLane(allowed.app, () => act(allowed));
}

/** Brings a window to the front, as the point of an action and not as a step towards one. */
export function focusWindow(action: Action, stage: Stage): Promise<Done> {
  const { driver, app } = stage;
  const hasFocus = async (): Promise<boolean> => {
    const { focus } = await driver.inputState({ app });
    // A window manager hands the focus of a blocked window on to its dialog.
    return receivesKeys(stage, focus) || (stage.blocker !== undefined && focus?.pid === app.pid);
  };
  return withInput(action, stage, async () => {
    const hadFocus = await hasFocus();
    await action.send(() => driver.commandWindow({ ...stage.where, verb: "focus" }));
    if (!(await poll(ACTIVATE_MS, hasFocus)))
      throw new DesktopError("FOCUS_FAILED", `${quote(app.name)} did not come to the front.`);
    action.report.took_focus ||= !hadFocus;
    return { delivery: "system", verified: true };
  });
}

export function activate(action: Action, request: Request<"activate">): Promise<Done> {
  return onApp(action, request, async (allowed) => {
    const { driver, app } = allowed;
    const { items } = await driver.windows(app);
    const window = defaultWindow(items.filter(({ kind }) => kind !== "popup"));
    if (window) return focusWindow(action, new Stage(allowed, window, items));
    throw new DesktopError(
      "WINDOW_NOT_FOUND",
      `${quote(app.name)} has no window here to bring forward.`,
      "Use launch, which opens one.",
    );
  });
}

export function quit(action: Action, request: Request<"quit">): Promise<Done> {
  return onApp(action, request, async (allowed) => {
    const { driver, app } = allowed;
    const { items: windows } = await driver.windows(app);
    await action.send(() => driver.quit(app));
    const ending = await poll(request.timeout_ms ?? QUIT_MS, async () => {
      if (!(await driver.isRunning(app))) return "ended";
      return (await noteOpened(action, { ...allowed, windows })) && "asked";
    });
    action.report.terminated = ending === "ended";
    if (ending === "ended") return { delivery: "system", verified: true };
    const why = ending === "asked" ? "it has opened a dialog" : "it may be asking what to save";
    throw new DesktopError("EFFECT_UNVERIFIED", `${quote(app.name)} is still running: ${why}.`);
  });
}
