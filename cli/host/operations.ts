import { DesktopError, errorBody } from "../protocol/errors.ts";
import { refused } from "../protocol/outcomes.ts";
import { type ActionOp, isActionOp, type Op, parseRequest, type Request } from "../protocol/requests.ts";
import type { Reply } from "../protocol/results.ts";
import { isRecord } from "../protocol/schema.ts";
import { choose } from "./actions/choose.ts";
import { readClipboard, writeClipboard } from "./actions/clipboard.ts";
import { drag } from "./actions/drag.ts";
import { fill } from "./actions/fill.ts";
import { insert, key } from "./actions/keys.ts";
import { launch, open } from "./actions/launch.ts";
import { menu, menus } from "./actions/menus.ts";
import type { Plan } from "./actions/plan.ts";
import { click, hover, perform, scroll } from "./actions/pointing.ts";
import { runAction } from "./actions/run.ts";
import { set } from "./actions/set.ts";
import { select, type } from "./actions/text-fields.ts";
import { activate, commandWindow, quit } from "./actions/windows.ts";
import type { Context } from "./context.ts";
import type { Job } from "./core/job.ts";
import { find } from "./reads/find.ts";
import { apps, identify, log, windows } from "./reads/inventory.ts";
import { inspect, observe, screenshot } from "./reads/observe.ts";
import { pointed } from "./reads/pointed.ts";
import { read } from "./reads/read.ts";
import { wait } from "./reads/wait.ts";
import { watch } from "./reads/watch.ts";
import { record } from "./recording/recording.ts";

type ReadOp = Exclude<Op, ActionOp>;

const READS: { [O in ReadOp]: (context: Context, request: Request<O>) => Promise<Reply<O>> } = {
  apps,
  windows,
  observe,
  inspect,
  find,
  wait,
  watch,
  read,
  screenshot,
  menus,
  "clipboard-read": readClipboard,
  identify,
  log,
  pointed,
  record,
  async snapshot({ snapshots, access }, request) {
    const { facts, elements } = snapshots.get(request.snapshot);
    access.admit(facts.app);
    return elements.result;
  },
  status: async ({ status }) => status(),
  reload: async ({ reload }) => ({ allowed: reload() }),
  forget: async ({ journal }, { once }) => ({ forgotten: journal.forget(once) }),
  checks: async ({ access, journal }) => ({
    checks: [...(await access.unrestricted.checks()), journal.check()],
  }),
  async report({ access }, request) {
    const { app, driver } = await access.running(request);
    if (driver.report) return { report: await driver.report({ app, showText: request.show_text === true }) };
    const hint = "Attach the output of: desktop observe APP --json";
    throw new DesktopError("ACTION_UNSUPPORTED", "Only macOS has reports of an app's raw tree.", hint);
  },
  async permission({ access }, request) {
    await access.unrestricted.requestPermission(request.permission);
    return {};
  },
};

const ACTIONS: { [O in ActionOp]: (context: Context, request: Request<O>) => Promise<Plan> } = {
  click,
  hover,
  scroll,
  drag,
  type,
  insert,
  select,
  set,
  fill,
  perform,
  key,
  choose,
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

/** The one way from a request to the driver: validation, then the operation behind the policy. Never rejects. */
export async function answer(
  unchecked: unknown,
  job: Job,
  contextFor: (request: Request) => Context,
): Promise<Reply> {
  try {
    job.checkpoint();
    const request = parseRequest(unchecked);
    const context = contextFor(request);
    if (isAction(request)) return runAction(context, request, () => resolve(context, request));
    return await job.race(runRead(context, request));
  } catch (error) {
    const op = isRecord(unchecked) ? unchecked.op : undefined;
    return isActionOp(op) ? refused(op, errorBody(error)) : { error: errorBody(error) };
  }
}

const isAction = (request: Request): request is Request<ActionOp> => isActionOp(request.op);

const runRead = <O extends ReadOp>(context: Context, request: Request<O> & { op: O }): Promise<Reply<O>> =>
  READS[request.op](context, request);

const resolve = <O extends ActionOp>(context: Context, request: Request<O> & { op: O }): Promise<Plan> =>
  ACTIONS[request.op](context, request);
