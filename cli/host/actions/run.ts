import { DesktopError, errorBody } from "../../protocol/errors.ts";
import { completed, refused, unknown } from "../../protocol/outcomes.ts";
import type { ActionReport, ActionResult } from "../../protocol/results.ts";
import { within } from "../core/job.ts";
import { replayOrReserve } from "../journal/once.ts";
import type { Action, Done } from "./action.ts";
import { observeAfter } from "./aftermath.ts";

/** After a cancel, an action that is already on its way gets this long to say how it ended. */
const LAST_WORD_MS = 250;

/** Takes an action from its key to its recorded outcome. Never rejects. */
export async function runAction(
  action: Action,
  operation: (action: Action) => Promise<Done>,
): Promise<ActionResult> {
  const { context, request, entry } = action;
  let report: ActionReport;
  try {
    const replay = request.once === undefined ? undefined : await replayOrReserve(context, request, entry);
    if (replay) return { ...replay, ...(await observeAfter(action)) };
    const { delivery, verified } = await outcomeOf(action, operation(action));
    report = completed(request.op, delivery, verified);
  } catch (error) {
    report = (action.dispatched ? unknown : refused)(request.op, errorBody(error));
    // Whatever is left of the operation must send nothing after this answer.
    context.job.stop(new DesktopError("CANCELLED", "The action has been answered."));
  }
  record(action, report);
  const result = { ...report, ...action.report };
  return report.outcome === "completed" ? { ...result, ...(await observeAfter(action)) } : result;
}

async function outcomeOf(action: Action, work: Promise<Done>): Promise<Done> {
  try {
    return await action.context.job.race(work);
  } catch (error) {
    const done = action.dispatched && (await within(LAST_WORD_MS, work));
    if (!done) throw error;
    return done;
  }
}

function record({ entry, context }: Action, { outcome, delivery, verified, error }: ActionReport): void {
  Object.assign(entry, {
    outcome,
    delivery: delivery ?? null,
    verified: verified === undefined ? null : Number(verified),
    error_code: error?.code ?? null,
  });
  try {
    context.journal.save(entry, { durable: false });
  } catch {
    // The outcome stands. Any intent is on the disk already, and reads as unknown.
  }
}
