import { isManagementOp } from "../protocol/contract.ts";
import { DesktopError, errorFrom } from "../protocol/errors.ts";
import { OPERATIONS } from "../protocol/operations.ts";
import type { ActionOp, Request } from "../protocol/requests.ts";
import type { ActionResult, Receipt } from "../protocol/results.ts";
import { type Answer, bodyOf, resultOf, type Send, withImageApart } from "./reads.ts";
import type { InventoryAfter, ObservationFailure, Report } from "./types.ts";

export interface ActionAnswer extends Answer {
  data: { action: Report };
}

const INSPECTED_AFTERWARDS: ActionOp[] = ["focus", "restore", "move", "resize"];
// biome-ignore format: a table
const SNAPSHOT_FIELDS = [
  "snapshot_id", "application_name", "window_title", "element_count", "truncated", "truncation_hint", "changes",
  "ui_elements",
] as const;

/** The action's report, and a new listing or inspection of what it acted on. Never rejects. */
export async function act(send: Send, request: Request<ActionOp>): Promise<ActionAnswer> {
  const result = await send(request);
  const answer = splitResult(result);
  if ("snapshot" in request) answer.data.action.snapshot_id = request.snapshot;
  if (result.replayed || ("observe" in request && request.observe !== undefined)) return answer;
  const { op } = request;
  const { outcome, target_receipt: receipt } = result;
  const onSnapshot = "snapshot" in OPERATIONS[op].optional;
  const completed = outcome === "completed";
  const inDoubt = outcome === "unknown" && !!receipt && (op === "close" || result.terminated === false);
  const listsApp = (completed && (isManagementOp(op) || op === "launch" || op === "open")) || inDoubt;
  try {
    if (listsApp) Object.assign(answer.data, await inventory(send, required(receipt)));
    if (completed && (onSnapshot || INSPECTED_AFTERWARDS.includes(op))) {
      const { data, image } = await inspection(send, required(receipt));
      return { data: { ...answer.data, ...data }, image };
    }
  } catch (error) {
    Object.assign(onSnapshot ? answer.data.action : answer.data, observationFailure(error));
  }
  return answer;
}

/** Splits the host's flat result into the report and the snapshot that `observe: true` added. */
export function splitResult(result: ActionResult): ActionAnswer {
  const reason = result.outcome === "completed" ? undefined : result.error?.message;
  const action: ActionResult & Report = { ...result, reason };
  if (!result.ui_elements) return { data: { action } };
  const snapshot = Object.fromEntries(SNAPSHOT_FIELDS.map((name) => [name, result[name]]));
  for (const name of SNAPSHOT_FIELDS) delete action[name];
  return { data: { action, ...snapshot } };
}

export function observationFailure(error: unknown): ObservationFailure {
  const { code, message } = bodyOf(error);
  return {
    observation_error: { code, message },
    message: "The outcome stands, but observing afterwards failed. Observe again; do not repeat the action.",
  };
}

function required(receipt?: Receipt): Receipt {
  if (!receipt) throw new DesktopError("DESKTOP_ERROR", "The reply does not say what was acted on.");
  return receipt;
}

const sameProcess = (one: Partial<Receipt>, other: Receipt): boolean =>
  one.pid === other.pid && one.process_start_identity_decimal === other.process_start_identity_decimal;

async function inspection(send: Send, receipt: Receipt): Promise<Answer> {
  const { pid, window_id: window } = receipt;
  if (window === undefined) throw new DesktopError("WINDOW_NOT_FOUND", "The reply names no window.");
  const result = resultOf<"inspect">(await send({ op: "inspect", pid, window }));
  if (!sameProcess(result.target_receipt, receipt)) {
    throw new DesktopError("TARGET_CHANGED", "Another process has taken the app's pid.");
  }
  return withImageApart(result);
}

async function inventory(send: Send, receipt: Receipt): Promise<InventoryAfter> {
  const apps = resultOf<"apps">(await send({ op: "apps" }));
  const application = apps.apps.find((app) => sameProcess(app, receipt)) ?? null;
  const found = {
    application,
    application_inventory_completeness: apps.inventory_completeness,
    application_inventory_warnings: apps.inventory_warnings,
  };
  if (!application) return found;
  const windows = await send({ op: "windows", pid: receipt.pid });
  if ("error" in windows) return { ...found, ...observationFailure(errorFrom(windows.error)) };
  return {
    ...found,
    windows: windows.windows,
    window_inventory_completeness: windows.inventory_completeness,
    window_inventory_warnings: windows.inventory_warnings,
  };
}
