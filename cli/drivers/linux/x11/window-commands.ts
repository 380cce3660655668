import { unsupported, type WindowCommand } from "../../driver.ts";
import { managerCaughtUp, managerFeatures, serverTime } from "./server/barriers.ts";
import type { Connection } from "./server/connection.ts";
import { type AtomName, EVENT_MASK, ICONIC } from "./server/wire.ts";
import type { XWindow } from "./windows.ts";

/** Window managers obey a request from a pager. One from an app they may refuse as focus stealing. */
const FROM_PAGER = 2;
const [REMOVE, ADD] = [0, 1];
const REVERT_TO_PARENT = 2;
const ON_ALL_DESKTOPS = 0xffffffff;
/** Makes a position that of the app's own area, not of the frame. */
const STATIC_GRAVITY = 10;
const HAS_POSITION = 0x300;
const HAS_SIZE = 0xc00;

export async function commandWindow(x: Connection, window: XWindow, command: WindowCommand): Promise<void> {
  if (window.type === "popup") {
    // A popup is in front already, and moving the focus would close it.
    if (command.verb === "focus") return;
    throw unsupported(`A popup cannot ${command.verb}.`, "Close it with the key escape.");
  }
  if (command.verb === "close") return askToClose(x, [window]);
  const features = await managerFeatures(x);
  if (features.length > 0) {
    if (command.verb === "maximize" && !features.includes(x.atoms._NET_WM_STATE_MAXIMIZED_VERT))
      throw unsupported("This window manager does not maximize windows.", "Use: desktop window resize");
    await tellManager(x, window, command);
    await managerCaughtUp(x);
  } else {
    commandUnmanaged(x, window, command);
  }
  await x.sync();
}

/** Goes to the app itself: a window manager would kill one that does not take the request. */
export async function askToClose(x: Connection, windows: XWindow[]): Promise<void> {
  const { WM_PROTOCOLS, WM_DELETE_WINDOW } = x.atoms;
  const protocols = await Promise.all(windows.map(({ id }) => x.numbers(id, "WM_PROTOCOLS")));
  const willing = windows.filter((_, index) => protocols[index]?.includes(WM_DELETE_WINDOW));
  if (willing.length === 0) {
    throw unsupported(
      "The app has no window that can be asked to close.",
      "Use its own Close or Quit command.",
    );
  }
  const time = await serverTime(x);
  for (const { id } of willing) {
    x.client.SendClientMessage(id, id, WM_PROTOCOLS, 32, [WM_DELETE_WINDOW, time], EVENT_MASK.none);
  }
  await x.sync();
}

async function tellManager(x: Connection, { id, minimized }: XWindow, command: WindowCommand): Promise<void> {
  const tell = (type: AtomName, data: number[], about = id) =>
    x.client.SendClientMessage(x.root, about, x.atoms[type], 32, data);
  const { _NET_WM_STATE_FULLSCREEN, _NET_WM_STATE_MAXIMIZED_HORZ, _NET_WM_STATE_MAXIMIZED_VERT } = x.atoms;
  const changeMaximized = (change: number) =>
    tell("_NET_WM_STATE", [change, _NET_WM_STATE_MAXIMIZED_HORZ, _NET_WM_STATE_MAXIMIZED_VERT, FROM_PAGER]);
  const place = (given: number, values: number[]) => {
    // A window in one of these states ignores its geometry.
    tell("_NET_WM_STATE", [REMOVE, _NET_WM_STATE_FULLSCREEN, 0, FROM_PAGER]);
    changeMaximized(REMOVE);
    tell("_NET_MOVERESIZE_WINDOW", [STATIC_GRAVITY | given | (FROM_PAGER << 12), ...values.map(Math.round)]);
  };
  if (command.verb === "move") return place(HAS_POSITION, [command.position.x, command.position.y, 0, 0]);
  if (command.verb === "resize") return place(HAS_SIZE, [0, 0, command.size.width, command.size.height]);
  if (command.verb === "minimize" || command.verb === "hide") return tell("WM_CHANGE_STATE", [ICONIC]);
  if (command.verb === "maximize") changeMaximized(ADD);
  // As with a title bar's buttons, a minimized window comes back as it was.
  if (command.verb === "restore" && !minimized) changeMaximized(REMOVE);
  if (command.verb !== "focus" && !minimized) return;

  const [time, [home], [current]] = await Promise.all([
    serverTime(x),
    x.numbers(id, "_NET_WM_DESKTOP"),
    x.numbers(x.root, "_NET_CURRENT_DESKTOP"),
  ]);
  if (home !== undefined && home !== current && home !== ON_ALL_DESKTOPS) {
    tell("_NET_CURRENT_DESKTOP", [home, time], x.root);
  }
  tell("_NET_ACTIVE_WINDOW", [FROM_PAGER, time, 0]);
}

function commandUnmanaged({ client }: Connection, { id }: XWindow, command: WindowCommand): void {
  if (command.verb === "move") client.ConfigureWindow(id, { x: command.position.x, y: command.position.y });
  if (command.verb === "resize")
    client.ConfigureWindow(id, { width: command.size.width, height: command.size.height });
  if (command.verb === "focus") {
    client.RaiseWindow(id);
    client.SetInputFocus(id, REVERT_TO_PARENT);
  }
  if (["minimize", "maximize", "hide"].includes(command.verb)) {
    throw unsupported("No window manager runs on this display.", "Start one, such as openbox.");
  }
}
