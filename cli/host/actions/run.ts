import { type Driver, NotSent } from "../../drivers/driver.ts";
import { DesktopError, errorBody } from "../../protocol/errors.ts";
import { completed, refused, unknown } from "../../protocol/outcomes.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import type { ActionReport, ActionResult, Delivery } from "../../protocol/results.ts";
import { elementOf } from "../../tree/element.ts";
import { nameOf } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { type Job, within } from "../core/job.ts";
import { Preparer } from "../input/preparer.ts";
import { type Facts, type Input, runSteps } from "../input/steps.ts";
import type { JournalFields, JournalRecord, PlannedAction } from "../journal/record.ts";
import { asStale, type StoredSnapshot } from "../snapshots/store.ts";
import { type Before, observeAfter, observeBefore } from "./observe-after.ts";
import { CLIPBOARD_LANE, type Plan, targetWaitMs } from "./plan.ts";

/** After a cancel, an action that is already on its way gets this long to say how it ended. */
const AFTER_CANCEL_MS = 250;

const NOT_SUBMITTED = "Some fields may have changed, but nothing was submitted. It is safe to run again.";

/** What an action has found out so far. Only this file writes to it. */
interface Progress {
  plan?: Plan;
  before?: Before;
  delivery?: Delivery;
  facts: Omit<Facts, "after" | "chosen">;
  /** How many inputs may have reached the app, in all and before the submit. */
  sent: number;
  sentBeforeSubmit?: number;
}

/** Takes an action from its request to its recorded outcome. Never rejects. */
export async function runAction(
  context: Context,
  request: Request<ActionOp>,
  resolve: () => Promise<Plan>,
): Promise<ActionResult> {
  const { job } = context;
  const snapshotId = "snapshot" in request ? request.snapshot : undefined;
  const snapshot = snapshotId === undefined ? undefined : context.snapshots.find(snapshotId);
  const record = context.journal.begin({
    request,
    deadline: job.endsAt,
    snapshot: snapshot && forJournal(snapshot),
  });
  const progress: Progress = { facts: {}, sent: 0 };
  let report: ActionReport;
  let work: Promise<void> | undefined;
  const completion = (): ActionReport =>
    completed(request.op, progress.delivery ?? "none", Boolean(progress.facts.verified));
  try {
    const replay = await record.replayOrReserve(job);
    if (replay) return { ...replay, ...(await observeAfter(context, request, {})) };
    // It starts again only while nothing has been sent: the target was not there yet, or not ready.
    work = job.retry(targetWaitMs(request), () => attempt(context, request, resolve, record, progress));
    await untilAnswered(job, work);
    report = completion();
  } catch (error) {
    report = job.hasSent
      ? unknown(request.op, errorBody(error))
      : refused(request.op, errorBody(snapshotId === undefined ? error : asStale(error)));
    // Whatever is left of the work must send nothing after this answer.
    job.stop(new DesktopError("CANCELLED", "The action has failed; nothing more will be sent."));
  }
  const { verified: _, ...facts } = progress.facts;
  const hasSubmitted = progress.sent > (progress.sentBeforeSubmit ?? Infinity);
  if (hasSubmitted) facts.submitted = true;
  const isRepeatable =
    progress.plan?.isRepeatableUntilSubmit && !hasSubmitted && report.outcome !== "completed";
  if (isRepeatable && report.outcome === "unknown" && report.error) report.error.hint = NOT_SUBMITTED;
  // A caller that was killed during the submit should not leave its record in doubt if the app took it.
  if (hasSubmitted && report.outcome === "unknown")
    work?.then(() => record.finish(completion())).catch(() => {});
  record.finish(report, { ...journalFieldsOf(request, progress, snapshot), isRepeatable });
  if (report.outcome !== "completed") return { ...report, ...facts };
  const app = facts.application?.target ?? facts.target_receipt;
  return { ...(await observeAfter(context, request, { app, before: progress.before })), ...report, ...facts };
}

/** The path of every action: resolve, lane, journal, and for each input prepare, check, send, verify. */
async function attempt(
  context: Context,
  request: Request<ActionOp>,
  resolve: () => Promise<Plan>,
  record: JournalRecord,
  progress: Progress,
): Promise<void> {
  const { access, job, lanes } = context;

  // Resolve: find the app, the window and the control. This only reads.
  const plan = await resolve();
  const facts = { ...plan.facts, took_focus: progress.facts.took_focus };
  Object.assign(progress, { plan, facts, sentBeforeSubmit: undefined });
  plan.assertReady?.();

  // Lane: wait until no other action is at work in this app.
  await lanes.run(plan.lane, job, async () => {
    plan.snapshot?.assertUnspent();

    // Journal: before any check, so that no disk stands between a check and its input.
    record.intend({ app: plan.apps[0], target: plan.target, isRepeatable: plan.isRepeatableUntilSubmit });
    progress.before = await observeBefore(context, request, plan);

    /** Gives the driver, unless the caller has cancelled or the user has revoked an app. */
    const gate = (): Driver => {
      job.checkpoint();
      return plan.lane === CLIPBOARD_LANE ? access.driverForClipboard() : access.driverFor(plan.apps);
    };
    const preparer = new Preparer(context, gate);
    try {
      // Prepare: the steps focus and scroll as they need, and stop at each input.
      const facts = await runSteps(plan.steps(preparer), async (step) => {
        if ("facts" in step) return note(progress, step.facts);
        if ("submits" in step) {
          job.checkpoint();
          record.intend({ isRepeatable: false });
          progress.sentBeforeSubmit = progress.sent;
          return;
        }
        // Check: the target is still what it was, and takes input now.
        await step.check?.();
        // Send: once. A held button is let go whatever has happened since it went down.
        await send(context, progress, step, step.releases ? access.driverFor([]) : gate());
        progress.delivery = step.delivery ?? progress.delivery;
        // Verify: read the effect back.
        return step.verify?.();
      });
      note(progress, facts);
    } finally {
      preparer.release();
      if (preparer.tookFocus) progress.facts.took_focus = true;
    }
  });
}

/** The input counts as sent from before it leaves, unless the driver is certain that it did not. */
async function send(
  { job, snapshots }: Context,
  progress: Progress,
  input: Input,
  driver: Driver,
): Promise<void> {
  const { snapshot, apps } = progress.plan as Plan;
  const countSent = (change: number): void => {
    progress.sent += change;
    job.hasSent = progress.sent > 0;
    if (snapshot) snapshot.spent = job.hasSent;
  };
  countSent(1);
  try {
    await input.send(driver);
  } catch (error) {
    if (error instanceof NotSent) countSent(-1);
    throw error;
  } finally {
    if (job.hasSent) snapshots.disturb(apps);
  }
}

function journalFieldsOf(
  { op }: Request<ActionOp>,
  { plan, facts }: Progress,
  snapshot?: StoredSnapshot,
): JournalFields {
  const { element, application } = facts;
  const app = plan?.apps[0] ?? snapshot?.facts.app;
  // An app that was launched had no process when the action was planned.
  const launched = application && {
    pid: application.target.pid,
    started: application.target.process_start_identity_decimal,
  };
  return {
    app: app && { ...app, ...launched },
    target: plan?.target ?? (element && nameOf(element)),
    // A password prompt cannot be recognized in a terminal, or in a window that names no control, so one is assumed.
    intoPassword: element
      ? element.is_secure || element.role === "terminal"
      : op === "key" || op === "insert",
  };
}

function note({ facts }: Progress, { after, chosen: _, ...found }: Facts): undefined {
  Object.assign(facts, found);
  if (!after || !facts.element) return;
  const { id, parent, role, label, bounds } = facts.element;
  facts.element = { ...elementOf({ node: after, label: label ?? "" }, id, parent), role, bounds };
}

/** Ends with the work, or when the caller stops waiting. The work keeps its lane until it has settled. */
async function untilAnswered(job: Job, work: Promise<void>): Promise<void> {
  try {
    await job.race(work);
  } catch (error) {
    if (!job.hasSent) throw error;
    const ended = work.then(() => true);
    if (!(await within(AFTER_CANCEL_MS, ended))) throw error;
  }
}

/** A script that runs again takes a new snapshot, so a `once` key remembers an element by how it reads. */
function forJournal(snapshot: StoredSnapshot): PlannedAction["snapshot"] {
  return {
    bundleId: snapshot.facts.app.bundleId,
    search: snapshot.facts.scope.find,
    describe(id) {
      const item = snapshot.elements.shown.find(({ element }) => element.id === id)?.item;
      return item && [item.node.role, item.label, item.row?.texts[0]];
    },
  };
}
