import { errorBody } from "../../protocol/errors.ts";
import type { Window } from "../../protocol/model.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import type { ActionResult, Receipt } from "../../protocol/results.ts";
import { type Shown, watchEffect } from "../../tree/diff.ts";
import type { Context } from "../context.ts";
import type { Allowed } from "../core/access.ts";
import { AppWindow } from "../core/app-window.ts";
import { changesSince, type Draft, draftOutline, publish } from "../snapshots/draft.ts";
import type { Plan } from "./plan.ts";

/** What a window showed before input. */
export interface Before {
  window: Window;
  shown: Shown[];
}

/** Apps draw the effect of input a moment after taking it, so the window is watched for up to this long. */
const EFFECT_MS = 400;

const wantsObservation = (request: Request<ActionOp>): boolean =>
  "observe" in request && request.observe === true;

/** A window that cannot be read is no reason to refuse the action. */
export async function observeBefore(
  { ids }: Context,
  request: Request<ActionOp>,
  { window, snapshot }: Plan,
): Promise<Before | undefined> {
  if (!wantsObservation(request) || !window) return undefined;
  const shown = snapshot?.facts.isWhole
    ? snapshot.elements.shown
    : (await draftOutline(ids, window).catch(() => undefined))?.shown;
  return shown && { window: window.info, shown };
}

/** The fresh snapshot of `observe: true`. A failure here never changes the outcome. */
export async function observeAfter(
  context: Context,
  request: Request<ActionOp>,
  { app, before }: { app?: Receipt; before?: Before },
): Promise<Partial<ActionResult>> {
  if (!wantsObservation(request)) return {};
  const { access, ids, job, snapshots } = context;
  try {
    const allowed = await (app ? access.running({ target: app }) : appNamedIn(context, request));
    const showsEffect = watchEffect(before?.shown ?? []);
    let draft: Draft | undefined;
    const look = async (): Promise<Draft> => {
      const window = await windowAfter(allowed, before?.window.id ?? app?.window_id);
      const outline = await draftOutline(ids, window);
      // A dialog that the action is closing can still be read for a moment.
      await window.refreshed();
      return outline;
    };
    await job.race(
      job.poll(job.hasSent && before ? EFFECT_MS : 0, async () => {
        draft = await look().catch(() => undefined);
        return draft && showsEffect(draft.shown);
      }),
    );
    const last = draft ?? (await job.race(look()));
    return { ...publish(snapshots, last), changes: before && changesSince(ids, before, last) };
  } catch (error) {
    return { observation_error: errorBody(error) };
  }
}

/** A replayed action has found no app yet. */
async function appNamedIn({ access, snapshots }: Context, request: Request<ActionOp>): Promise<Allowed> {
  if ("snapshot" in request && request.snapshot)
    return access.admit(snapshots.get(request.snapshot).facts.app);
  const named = "application" in request && request.application;
  return access.running(
    named && "bundle_id" in named ? { app: named.bundle_id } : (request as { app?: string }),
  );
}

/** A menu or dialog that is up now, else the window that was acted in, else the default one. */
async function windowAfter(allowed: Allowed, actedInId?: number): Promise<AppWindow> {
  const front = await AppWindow.of(allowed);
  const actedIn = front.all.find(({ id }) => id === actedInId);
  return actedIn && front.info.kind === "main" && !front.info.modal ? front.sibling(actedIn) : front;
}
