import type { ErrorBody, ErrorCode } from "../../protocol/errors.ts";

export type RpcCode =
  | "bad_request"
  | "method_not_found"
  | "internal"
  | "invalid_params"
  | "permission_denied"
  | "target_excluded"
  | "peer_denied"
  | "app_not_found"
  | "element_stale"
  | "element_not_found"
  | "action_unsupported"
  | "action_failed"
  | "not_frontmost"
  | "focus_timeout"
  | "window_offscreen"
  /** Our addition to the protocol. Every other code means that nothing was sent. */
  | "outcome_unknown";

export class RpcError extends Error {
  constructor(
    readonly code: RpcCode,
    message: string,
    /** The host's own code. */
    readonly reason?: ErrorCode,
  ) {
    super(message);
  }
}

/** Any other failure is `action_failed`. */
const CODES: Partial<Record<ErrorCode, RpcCode>> = {
  INVALID_REQUEST: "invalid_params",
  INVALID_SELECTOR: "invalid_params",
  LIMIT_EXCEEDED: "invalid_params",
  ONCE_KEY_CONFLICT: "invalid_params",
  APP_NOT_FOUND: "app_not_found",
  WINDOW_NOT_FOUND: "element_not_found",
  ELEMENT_NOT_FOUND: "element_stale",
  SNAPSHOT_STALE: "element_stale",
  ACTION_UNSUPPORTED: "action_unsupported",
  FOCUS_FAILED: "focus_timeout",
  APP_NOT_ALLOWED: "permission_denied",
  POLICY_UNREADABLE: "permission_denied",
  SECURE_FIELD: "permission_denied",
  PERMISSION_DENIED_ACCESSIBILITY: "permission_denied",
  PERMISSION_DENIED_EVENT_SYNTHESIZING: "permission_denied",
  TARGET_EXCLUDED: "target_excluded",
  PEER_DENIED: "peer_denied",
  DESKTOP_ERROR: "internal",
};

export function translated({ code, message, hint }: ErrorBody): RpcError {
  const step = code === "SECURE_FIELD" ? "Pass allow_secure_field." : hint;
  return new RpcError(CODES[code] ?? "action_failed", [message, step].filter(Boolean).join(" "), code);
}

export const invalid = (message: string): RpcError => new RpcError("invalid_params", message);
