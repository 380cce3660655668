import { NotSent } from "../../drivers/driver.ts";
import type { App } from "../../protocol/model.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import type { ActionReport, Delivery } from "../../protocol/results.ts";
import type { Identity } from "../../tree/app-names.ts";
import type { Shown } from "../../tree/diff.ts";
import { type Allowed, keyOf, targetOf } from "../access.ts";
import type { Context } from "../context.ts";
import { hasCode } from "../core/job.ts";
import type { Row } from "../journal/journal.ts";
import { assertUnspent, type Held } from "../snapshots.ts";
import type { Stage } from "../stage.ts";

/** What an operation says when it has done its work. Anything else it throws. */
export interface Done {
  delivery: Delivery;
  verified: boolean;
}

/** One action on its way. All that changes an app goes through `send`, which is what makes its outcome true. */
export class Action {
  /** From here on nothing may be reported as refused. */
  dispatched = false;
  /** Facts for the result, whatever its outcome. */
  readonly report: Partial<ActionReport> = {};
  readonly entry: Row;
  snapshot?: Held;
  /** The app to observe afterwards, and what its window showed before. */
  subject?: { allowed: Allowed; windowId?: number; before?: Shown[] };
  private readonly gates: (() => unknown)[] = [];

  constructor(
    readonly context: Context,
    readonly request: Request<ActionOp>,
  ) {
    // biome-ignore format: a table
    this.entry = {
      time: Date.now(), op: request.op, once: request.once ?? null, intended: 0,
      host_pid: process.pid, deadline: context.job.endsAt,
      app: "app" in request ? (request.app ?? null) : null, bundle_id: null, pid: null, target: null,
      exact_hash: null, described_hash: null, snapshot: null,
      outcome: null, delivery: null, verified: null, error_code: null,
    };
  }

  /** Names an app that the action reaches, so that its rule is read again before each input. */
  concerns(app: Identity & Partial<App>): void {
    if (this.gates.length === 0) {
      Object.assign(this.entry, { app: app.name, bundle_id: app.bundleId, pid: app.pid ?? null });
    }
    this.gates.push(() => this.context.access.admit(app));
  }

  aimsAt(allowed: Allowed | Stage): void {
    const stage = "window" in allowed ? allowed : undefined;
    this.report.target_receipt = stage?.receipt ?? targetOf(allowed.app);
    this.subject = { ...this.subject, allowed, windowId: stage?.window.id };
  }

  /** Runs `work` alone among the actions on this app, with the intent on the disk first. */
  inLane<T>(app: App | string, work: () => Promise<T>): Promise<T> {
    const { lanes, job, journal } = this.context;
    return lanes.run(typeof app === "string" ? app : keyOf(app), job, () => {
      assertUnspent(this.snapshot);
      // The write comes before the last check of the target, so that no disk stands between it and the input.
      this.entry.intended = 1;
      journal.save(this.entry, { durable: true });
      return work();
    });
  }

  /** For a step that readies the target and is no input: taking the focus, scrolling into view. */
  prepare<T>(step: () => Promise<T>): Promise<T> {
    this.checkpoint();
    return this.context.job.race(step());
  }

  async send<T>(input: () => Promise<T>): Promise<T> {
    this.checkpoint();
    const dispatchedBefore = this.dispatched;
    this.markDispatched(true);
    try {
      return await input();
    } catch (error) {
      if (error instanceof NotSent) this.markDispatched(dispatchedBefore);
      throw error;
    } finally {
      const { allowed, windowId } = this.subject ?? {};
      if (this.dispatched && allowed && windowId) this.context.snapshots.disturb(allowed.app, windowId);
    }
  }

  private checkpoint(): void {
    this.context.job.checkpoint();
    for (const gate of this.gates) gate();
  }

  private markDispatched(dispatched: boolean): void {
    this.dispatched = dispatched;
    if (this.snapshot && !this.snapshot.reusable) this.snapshot.spent = dispatched;
  }
}

/** False where the toolkit has no such route. Nothing was sent then, so another route is no retry. */
export async function ifSupported(attempt: Promise<unknown>): Promise<boolean> {
  try {
    await attempt;
    return true;
  } catch (error) {
    if (error instanceof NotSent && hasCode(error, "ACTION_UNSUPPORTED")) return false;
    throw error;
  }
}
