import type { Place } from "../../protocol/requests.ts";
import type { Element, Snapshot } from "../../protocol/results.ts";
import { CONTROL_ROLES, ITEM_ROLES, type Role } from "../../protocol/vocabulary.ts";
import { Failed } from "../../terminal/exit.ts";
import { openKeyboard } from "../../terminal/keyboard.ts";
import { outlineLine } from "../../tree/outline.ts";
import { ask } from "./ask.ts";
import type { Purpose, Where } from "./where.ts";

const OPERABLE: readonly Role[] = [...CONTROL_ROLES, ...ITEM_ROLES];

/** Lets the person at the terminal pick the target. Where there is no choice to offer, the host decides. */
export async function chooseTarget(where: Where, purpose: Purpose): Promise<Where & Place> {
  const keyboard = openKeyboard();
  if (!keyboard) return where;
  const snapshot = await look(where, purpose);
  const elements = offered(snapshot, purpose);
  if (elements.length < (snapshot.search ? 2 : 1)) return where;

  const choices = elements.map((element) => ({ value: element.id, label: outlineLine(element) }));
  const wholeWindow =
    purpose.reads && !snapshot.search ? [{ value: "window", label: "the whole window" }] : [];
  const { pick } = await import("../../terminal/picker.ts");
  const picked = await pick(keyboard, {
    question: `What do you want to ${purpose.verb} in ${snapshot.application_name}?`,
    choices: [...wholeWindow, ...choices],
    initial: purpose.reads ? undefined : elements.find((element) => element.is_focused)?.id,
  });
  return picked === "window"
    ? { ...where, selector: picked }
    : { snapshot: snapshot.snapshot_id, element: picked };
}

async function look(
  { snapshot, app = "", window, timeout_ms }: Where,
  { reads }: Purpose,
): Promise<Snapshot> {
  try {
    return await (snapshot
      ? ask({ op: "snapshot", snapshot })
      : ask({ op: "observe", app, window, timeout_ms }));
  } catch (error) {
    throw error instanceof Failed && !reads ? new Failed({ outcome: "refused", ...error.report }) : error;
  }
}

function offered({ search, ui_elements }: Snapshot, { roles = OPERABLE, reads }: Purpose): Element[] {
  if (search) return ui_elements;
  const usable = ui_elements.filter((element) => reads || element.is_enabled);
  const fitting = usable.filter((element) => roles === "all" || roles.includes(element.role));
  return fitting.length > 0 ? fitting : usable;
}
