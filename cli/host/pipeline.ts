import type { Driver } from "../drivers/driver.ts";
import { AllowList } from "../policy/allow-list.ts";
import { errorBody } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { refused } from "../protocol/outcomes.ts";
import { type ActionOp, isActionOp, parseRequest, type Request } from "../protocol/requests.ts";
import type { Reply } from "../protocol/results.ts";
import { isRecord } from "../protocol/schema.ts";
import { EPOCH } from "../protocol/wire.ts";
import { VERSION } from "../system/platform.ts";
import { Access } from "./access.ts";
import { Action } from "./actions/action.ts";
import { runAction } from "./actions/run.ts";
import type { Context, Services } from "./context.ts";
import type { Job } from "./core/job.ts";
import { ElementIds } from "./element-ids.ts";
import { ClipboardLoan } from "./input/clipboard-loan.ts";
import { Journal } from "./journal/journal.ts";
import { Lanes } from "./lanes.ts";
import { actionHandler, readHandler } from "./operations/handlers.ts";
import { Snapshots } from "./snapshots.ts";

/** The one way from a request to the driver: validation, then the operation behind the policy. */
export class Pipeline {
  readonly services: Services;
  private readonly allowList = new AllowList();
  private readonly actions = new WeakMap<Job, Action>();

  constructor(
    private readonly driver: Driver,
    socket: string,
  ) {
    this.services = {
      snapshots: new Snapshots(),
      ids: new ElementIds(),
      lanes: new Lanes(),
      journal: new Journal(),
      loan: new ClipboardLoan(driver, new Access(driver, this.allowList)),
      reload: () => this.allowList.reload(),
      status: () => ({
        pid: process.pid,
        socket,
        platform: driver.platform,
        version: VERSION,
        epoch: EPOCH,
        executable: process.execPath,
        uptime_ms: Math.round(performance.now()),
      }),
    };
  }

  /** Time that the caller asked to wait for a target comes on top of the deadline. */
  deadlineOf(request: unknown): number {
    const waitMs = isRecord(request) && typeof request.timeout_ms === "number" ? request.timeout_ms : 0;
    return LIMITS.deadlineMs + Math.min(Math.max(waitMs, 0), LIMITS.waitMs);
  }

  actionOf(job: Job): Action | undefined {
    return this.actions.get(job);
  }

  /** Never rejects. */
  async answer(unchecked: unknown, job: Job): Promise<Reply> {
    let request: Request;
    try {
      job.checkpoint();
      request = parseRequest(unchecked);
    } catch (error) {
      const op = isRecord(unchecked) ? unchecked.op : undefined;
      return isActionOp(op) ? refused(op, errorBody(error)) : { error: errorBody(error) };
    }
    const context: Context = {
      ...this.services,
      access: new Access(this.driver, this.allowList, request),
      job,
    };
    if (isAction(request)) {
      const action = new Action(context, request);
      this.actions.set(job, action);
      return runAction(action, actionHandler(request));
    }
    try {
      return await job.race(readHandler(request)(context));
    } catch (error) {
      return { error: errorBody(error) };
    }
  }

  close(): void {
    this.services.loan.close();
    this.services.journal.close();
  }
}

function isAction(request: Request): request is Request<ActionOp> {
  return isActionOp(request.op);
}
