import { errorBody } from "../../protocol/errors.ts";
import type { ActionResult } from "../../protocol/results.ts";
import { diff } from "../../tree/diff.ts";
import { watchEffect } from "../../tree/settling.ts";
import type { Allowed } from "../access.ts";
import { Stage } from "../stage.ts";
import { type Draft, draftOutline, publish } from "../views.ts";
import type { Action } from "./action.ts";

/** Apps draw the effect of input a moment after taking it, so the window is watched for up to this long. */
const EFFECT_MS = 400;

function wantsObservation({ request }: Action): boolean {
  return "observe" in request && request.observe === true;
}

/** Notes what the window shows before input, where no snapshot has it already. */
export async function noteBefore(action: Action, stage: Stage): Promise<void> {
  if (!wantsObservation(action) || !action.subject) return;
  const { snapshot } = action;
  const whole = snapshot?.isWhole ? snapshot.shown : undefined;
  action.subject.before = whole ?? (await draftOutline(action.context, stage)).shown;
}

/** The fresh snapshot of `observe: true`. A failure here never changes the outcome. */
export async function observeAfter(action: Action): Promise<Partial<ActionResult>> {
  if (!wantsObservation(action)) return {};
  const { context, subject, dispatched } = action;
  try {
    const allowed = await subjectOf(action);
    const before = subject?.before;
    const showsEffect = watchEffect(before ?? []);
    let draft: Draft | undefined;
    await context.job.race(
      context.job.poll(dispatched && before ? EFFECT_MS : 0, async () => {
        draft = await draftOutline(context, await stageAfter(allowed, subject?.windowId));
        return showsEffect(draft.shown);
      }),
    );
    const { target_receipt, ...fresh } = publish(context, draft as Draft);
    return {
      ...fresh,
      target_receipt: action.report.target_receipt ?? target_receipt,
      changes: before && diff(before, (draft as Draft).shown),
    };
  } catch (error) {
    return { observation_error: errorBody(error) };
  }
}

/** A replayed action has found no app yet. */
async function subjectOf({ context: { access, snapshots }, request, subject }: Action): Promise<Allowed> {
  if (subject) return access.admit(subject.allowed.app);
  if ("snapshot" in request && request.snapshot) return access.admit(snapshots.get(request.snapshot).app);
  return access.running(
    "application" in request && request.application && "bundle_id" in request.application
      ? { app: request.application.bundle_id }
      : (request as { app?: string }),
  );
}

/** A menu or modal dialog that is up now, else the window that was acted in, else the main one. */
async function stageAfter(allowed: Allowed, windowId?: number): Promise<Stage> {
  const stage = await Stage.of(allowed);
  const actedIn = stage.windows.find(({ id }) => id === windowId);
  return actedIn && stage.window.kind !== "popup" && !stage.window.modal ? stage.beside(actedIn) : stage;
}
