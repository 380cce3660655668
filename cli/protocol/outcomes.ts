import { type ErrorBody, errorBody } from "./errors.ts";
import type { ActionOp } from "./requests.ts";
import type { ActionReport, Check, Delivery } from "./results.ts";

export function refused(action: ActionOp, error: ErrorBody): ActionReport {
  return {
    outcome: "refused",
    action,
    error,
    requires_fresh_observation: error.code === "SNAPSHOT_STALE",
    native_outcome: {
      state: "refused",
      evidence: "none",
      dispatch_state: "not_dispatched",
      retry_safety: "safe",
      refusal_reason: error.code,
    },
  };
}

export function unknown(action: ActionOp, error: ErrorBody): ActionReport {
  return {
    outcome: "unknown",
    action,
    error: { ...error, hint: "Input may have been delivered. Observe the app before doing more." },
    requires_fresh_observation: true,
    native_outcome: {
      state: "indeterminate",
      evidence: "none",
      dispatch_state: "may_have_dispatched",
      retry_safety: "unsafe",
    },
  };
}

export function completed(action: ActionOp, delivery: Delivery, verified: boolean): ActionReport {
  const sent = delivery !== "none";
  return {
    outcome: "completed",
    action,
    delivery,
    verified,
    requires_fresh_observation: sent,
    native_outcome: {
      state: sent ? (verified ? "confirmed_change" : "dispatched_unverified") : "confirmed_no_change",
      evidence: verified ? "read_back" : "delivery_accepted",
      dispatch_state: sent ? "dispatched" : "not_dispatched",
      retry_safety: sent ? "unsafe" : "safe",
      delivery_mechanism: delivery,
    },
  };
}

/** What `doctor` shows for a check that threw. */
export function failedCheck(name: string, error: unknown): Check {
  const { message, hint } = errorBody(error);
  return { name, ok: false, detail: message, fix: hint };
}
