import type { ocrOptions, where } from "../../protocol/fields.ts";
import type { Place, Request } from "../../protocol/requests.ts";
import type { Element, Snapshot } from "../../protocol/results.ts";
import { CONTROL_ROLES, ITEM_ROLES, type Role } from "../../protocol/vocabulary.ts";
import { Failed } from "../../terminal/exit.ts";
import { openKeyboard, pick } from "../../terminal/prompts.ts";
import { outlineLine } from "../../tree/outline.ts";
import { ask } from "./ask.ts";

/** The fields of a request that name the window. */
export type Where = Pick<Request<"click">, keyof typeof where | keyof typeof ocrOptions>;

/** What the picker asks and offers. */
export interface Purpose {
  /** Finishes "What do you want to …?" */
  verb: string;
  /** By default, whatever can be operated. */
  roles?: readonly Role[] | "all";
  /** The command sends no input, and the whole window is a valid target. */
  reads?: true;
}

const OPERABLE: readonly Role[] = [...CONTROL_ROLES, ...ITEM_ROLES];

/** Lets the person at the terminal pick the target. Where there is no choice to offer, the host decides. */
export async function chooseTarget(where: Where, purpose: Purpose): Promise<Where & Place> {
  const keyboard = openKeyboard();
  if (!keyboard) return where;
  const snapshot = await snapshotOf(where, purpose);
  const elements = offered(snapshot, purpose);
  if (elements.length < (snapshot.search ? 2 : 1)) return where;

  const choices = new Map(purpose.reads && !snapshot.search ? [["window", "the whole window"]] : []);
  for (const element of elements) choices.set(element.id, outlineLine(element));
  const question = `What do you want to ${purpose.verb} in ${snapshot.application_name}?`;
  const focused = purpose.reads ? undefined : elements.find((element) => element.is_focused);
  const picked = await pick(keyboard, question, choices, focused?.id);
  return picked === "window"
    ? { ...where, selector: picked }
    : { snapshot: snapshot.snapshot_id, element: picked };
}

async function snapshotOf({ snapshot, app = "", ...others }: Where, { reads }: Purpose): Promise<Snapshot> {
  try {
    return await (snapshot ? ask({ op: "snapshot", snapshot }) : ask({ op: "observe", app, ...others }));
  } catch (error) {
    throw error instanceof Failed && !reads ? new Failed({ outcome: "refused", ...error.report }) : error;
  }
}

function offered({ search, ui_elements }: Snapshot, { roles = OPERABLE, reads }: Purpose): Element[] {
  if (search) return ui_elements;
  const usable = ui_elements.filter((element) => reads || element.is_enabled);
  const fitting = usable.filter(
    (element) => roles === "all" || element.is_ocr || roles.includes(element.role),
  );
  return fitting.length > 0 ? fitting : usable;
}
