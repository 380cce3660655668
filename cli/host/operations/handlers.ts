import { DesktopError } from "../../protocol/errors.ts";
import type { ActionOp, Op, Request } from "../../protocol/requests.ts";
import type { Reply } from "../../protocol/results.ts";
import type { Action, Done } from "../actions/action.ts";
import type { Context } from "../context.ts";
import { activate, quit } from "./app-control.ts";
import { readClipboard, writeClipboard } from "./clipboard.ts";
import { drag } from "./drag.ts";
import { apps, identify, log, windows } from "./inventory.ts";
import { insert, key } from "./keys.ts";
import { launch, open } from "./launch.ts";
import { menu, menus } from "./menus.ts";
import { find, inspect, observe, screenshot } from "./observe.ts";
import { click, hover, perform, scroll } from "./pointing.ts";
import { read } from "./read.ts";
import { set } from "./set.ts";
import { select, type } from "./text-fields.ts";
import { wait } from "./wait.ts";
import { commandWindow } from "./window-control.ts";

type ReadOp = Exclude<Op, ActionOp>;

const READS: { [O in ReadOp]: (context: Context, request: Request<O>) => Promise<Reply<O>> } = {
  apps,
  windows,
  observe,
  inspect,
  find,
  wait,
  read,
  screenshot,
  menus,
  "clipboard-read": readClipboard,
  identify,
  log,
  async snapshot({ snapshots, access }, request) {
    const held = snapshots.get(request.snapshot);
    access.admit(held.app);
    return held.result;
  },
  status: async ({ status }) => status(),
  reload: async ({ reload }) => ({ allowed: reload() }),
  checks: async ({ access, journal }) => ({ checks: [...(await access.open.checks()), journal.check()] }),
  async permission({ access }, request) {
    await access.open.requestPermission(request.permission);
    return {};
  },
};

const ACTIONS: { [O in ActionOp]: (action: Action, request: Request<O>) => Promise<Done> } = {
  click,
  hover,
  scroll,
  drag,
  type,
  insert,
  select,
  set,
  perform,
  key,
  async choose() {
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      "This host cannot choose a file.",
      "Type its path into the dialog.",
    );
  },
  menu,
  activate,
  quit,
  focus: commandWindow,
  minimize: commandWindow,
  restore: commandWindow,
  close: commandWindow,
  maximize: commandWindow,
  hide: commandWindow,
  move: commandWindow,
  resize: commandWindow,
  launch,
  open,
  "clipboard-write": writeClipboard,
};

export function readHandler<O extends ReadOp>(
  request: Request<O> & { op: O },
): (context: Context) => Promise<Reply<O>> {
  return async (context) => READS[request.op](context, request);
}

export function actionHandler<O extends ActionOp>(
  request: Request<O> & { op: O },
): (action: Action) => Promise<Done> {
  return async (action) => ACTIONS[request.op](action, request);
}
