import { NotSent } from "../../drivers/driver.ts";
import type { Node, Window } from "../../protocol/model.ts";
import { elementOf } from "../../tree/element.ts";
import type { Allowed } from "../access.ts";
import { hasCode, poll, within } from "../core/job.ts";
import type { Stage } from "../stage.ts";
import type { Action } from "./action.ts";

/** How long an app gets to show the effect of input. */
export const READ_BACK_MS = 2_000;
/** How long a result waits for an app that is busy with the input, only to say more about its effect. */
const GLANCE_MS = 1_000;
const UNANSWERED_POLL_MS = 50;
const SLOWEST_POLL_MS = 1_000;

/** Undefined once the app has ended, or while it does not answer. */
export async function windowsIfRunning({ driver, app }: Allowed): Promise<Window[] | undefined> {
  const listing = await within(
    GLANCE_MS,
    driver.windows(app).catch(() => undefined),
  );
  return listing?.items;
}

/** Reports a window that the app has opened since the stage was chosen. */
export async function noteOpened(
  action: Action,
  stage: Allowed & Pick<Stage, "windows">,
  withinMs = 0,
): Promise<boolean> {
  const opened = await poll(withinMs, async () =>
    (await windowsIfRunning(stage))?.find(({ id }) => !stage.windows.some((known) => known.id === id)),
  );
  if (!opened) return false;
  action.report.opened = {
    window_id: opened.id,
    window_title: opened.title,
    kind: opened.kind,
    is_modal: opened.modal,
  };
  return true;
}

/**
 * Sends an accessibility call and waits until it settles: by its reply, by the dialog or menu that it
 * opened appearing, or by the app ending. Toolkits hold the reply, or fail it, while a dialog is up.
 */
export async function sendAndSettle(action: Action, stage: Stage, call: () => Promise<void>): Promise<void> {
  const reply = action.send(call).then(() => true);
  try {
    for (
      let pause = UNANSWERED_POLL_MS;
      !(await within(pause, reply));
      pause = Math.min(pause * 1.5, SLOWEST_POLL_MS)
    ) {
      if (await noteOpened(action, stage)) return;
    }
  } catch (error) {
    if (!action.dispatched || error instanceof NotSent || !(await noteOpened(action, stage))) throw error;
  }
}

/** The node as it is after input; null when it or its app is gone; undefined while the app is busy. */
export function glance(stage: Stage, { ref }: Node): Promise<Node | null | undefined> {
  const read = stage.driver.describe({ ...stage.where, refs: [ref] }).then(
    ([node]) => node ?? null,
    (error) => (hasCode(error, "APP_NOT_FOUND") ? null : undefined),
  );
  return within(GLANCE_MS, read);
}

/** Watches a node until it shows the effect, and puts its new state in the result. */
export async function readBack(
  action: Action,
  stage: Stage,
  node: Node,
  shows: (now: Node) => boolean,
): Promise<boolean> {
  const now = await poll(READ_BACK_MS, async () => {
    const seen = await glance(stage, node);
    return seen && shows(seen) ? seen : undefined;
  });
  if (now) noteState(action, now);
  return now !== undefined;
}

export function noteState({ report }: Action, node: Node): void {
  if (!report.element) return;
  const { value, is_checked, is_selected, is_expanded, is_focused } = elementOf({ node, label: "" }, "");
  Object.assign(report.element, { value, is_checked, is_selected, is_expanded, is_focused });
}
