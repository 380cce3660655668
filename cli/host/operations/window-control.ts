import type { WindowCommand } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Window } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { quote } from "../../tree/spelling.ts";
import type { Action, Done } from "../actions/action.ts";
import { noteBefore } from "../actions/aftermath.ts";
import { noteOpened, READ_BACK_MS, windowsIfRunning } from "../actions/effects.ts";
import { poll } from "../core/job.ts";
import { defaultWindow, Stage, spellWindow } from "../stage.ts";
import { assertUnblocked } from "../targets/recheck.ts";
import { focusWindow, onApp } from "./app-control.ts";

type WindowRequest = Request<WindowCommand["verb"]>;

function commandIn(request: WindowRequest): WindowCommand {
  if (request.op === "move") return { verb: "move", position: request.position };
  if (request.op === "resize") return { verb: "resize", size: request.size };
  return { verb: request.op };
}

/** Whether the window, undefined once it is gone, is as the command wants it. */
function isAsWanted(command: WindowCommand, window: Window | undefined): boolean {
  if (!window) return command.verb === "close";
  const { x, y, width, height } = window.bounds;
  const near = (a: number, b: number): boolean => Math.abs(a - b) < 1;
  if (command.verb === "move") return near(x, command.position.x) && near(y, command.position.y);
  if (command.verb === "resize") return near(width, command.size.width) && near(height, command.size.height);
  return command.verb === (window.minimized ? "minimize" : "restore");
}

export function commandWindow(action: Action, request: WindowRequest): Promise<Done> {
  const command = commandIn(request);
  return onApp(action, request, async (allowed) => {
    const { driver, app } = allowed;
    const stage = windowFor(await Stage.of(allowed, request.target?.window_id ?? request.window), request);
    action.aimsAt(stage);
    action.entry.target = `window ${quote(stage.window.title)}`;
    if (command.verb === "focus") return focusWindow(action, stage);
    if (command.verb === "close") assertUnblocked(stage);
    if (isAsWanted(command, stage.window)) return { delivery: "none", verified: true };
    await noteBefore(action, stage);
    await action.send(() => driver.commandWindow({ ...stage.where, ...command }));

    let now: Window | undefined = stage.window;
    const ending = await poll(READ_BACK_MS, async () => {
      const windows = await windowsIfRunning(allowed);
      if (windows || !(await driver.isRunning(app))) now = windows?.find(({ id }) => id === stage.window.id);
      if (isAsWanted(command, now)) return "done";
      return command.verb === "close" && (await noteOpened(action, stage)) && "asked";
    });
    if (ending === "done") return { delivery: "system", verified: true };
    const { x, y, width, height } = now?.bounds ?? stage.window.bounds;
    const state = ending === "asked" ? "it has opened a dialog" : `it is ${width}x${height} at ${x},${y}`;
    throw new DesktopError(
      "EFFECT_UNVERIFIED",
      `The window ${spellWindow(stage.window)} did not ${command.verb} as asked: ${state}.`,
    );
  });
}

/** An open menu is the default for reading, but no window to move or close. */
function windowFor(stage: Stage, { target, window }: WindowRequest): Stage {
  if (target || window !== undefined) return stage;
  return stage.beside(defaultWindow(stage.windows.filter(({ kind }) => kind !== "popup")) ?? stage.window);
}
