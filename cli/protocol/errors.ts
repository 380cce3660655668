export type ErrorCode =
  // The request is wrong.
  | "USAGE"
  | "INVALID_REQUEST"
  | "INVALID_SELECTOR"
  | "LIMIT_EXCEEDED"
  | "ONCE_KEY_CONFLICT"
  // The target is not there, or not as it was.
  | "APP_NOT_FOUND"
  | "WINDOW_NOT_FOUND"
  | "ELEMENT_NOT_FOUND"
  | "TEXT_NOT_FOUND"
  | "AMBIGUOUS_TARGET"
  | "SNAPSHOT_STALE"
  | "ELEMENT_DISABLED"
  | "TARGET_BLOCKED"
  | "TARGET_OBSCURED"
  | "POINT_OUTSIDE_WINDOW"
  | "NO_FOCUSED_ELEMENT"
  | "FOCUS_FAILED"
  | "ACTION_UNSUPPORTED"
  | "WAIT_TIMEOUT"
  | "RESULT_INCOMPLETE"
  // It is not permitted.
  | "APP_NOT_ALLOWED"
  | "TARGET_EXCLUDED"
  | "POLICY_UNREADABLE"
  | "CLIPBOARD_NOT_ALLOWED"
  | "SECURE_FIELD"
  | "PEER_DENIED"
  | "PERMISSION_DENIED_ACCESSIBILITY"
  | "PERMISSION_DENIED_SCREEN_RECORDING"
  | "PERMISSION_DENIED_EVENT_SYNTHESIZING"
  | "PERMISSION_DENIED_CLIPBOARD"
  | "SECURE_INPUT"
  | "SCREEN_LOCKED"
  // The machine or the host cannot do it.
  | "NO_DISPLAY"
  | "NO_ACCESSIBILITY_BUS"
  | "NEEDS_X11"
  | "MISSING_PROGRAM"
  | "HOST_UNAVAILABLE"
  | "HOST_BUSY"
  | "DESKTOP_PROTOCOL_MISMATCH"
  | "JOURNAL_UNAVAILABLE"
  | "APP_UNRESPONSIVE"
  | "INPUT_BUSY"
  | "CLIPBOARD_RESERVED"
  | "CAPTURE_FAILED"
  // It began and did not end well.
  | "CANCELLED"
  | "TARGET_CHANGED"
  | "EFFECT_UNVERIFIED"
  | "INSERTION_UNVERIFIED"
  | "CLIPBOARD_WRITE_FAILED"
  | "DESKTOP_ACTION_FAILED"
  | "DESKTOP_ERROR";

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  /** The next step. */
  hint?: string;
  /** Selectors that each pick one of the elements that the message speaks of. */
  candidates?: string[];
  /** Where only a rule is lacking: the id that `desktop allow` would add. */
  missing_rule?: string;
}

export class DesktopError extends Error {
  missingRule?: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
    readonly candidates?: string[],
  ) {
    super(message);
  }
}

export function errorBody(error: unknown): ErrorBody {
  if (!(error instanceof DesktopError)) {
    return { code: "DESKTOP_ERROR", message: error instanceof Error ? error.message : String(error) };
  }
  const { code, message, hint, candidates, missingRule: missing_rule } = error;
  return {
    code,
    message,
    ...(hint && { hint }),
    ...(candidates?.length && { candidates }),
    ...(missing_rule && { missing_rule }),
  };
}

export function errorFrom({ code, message, hint, candidates }: ErrorBody): DesktopError {
  return new DesktopError(code, message, hint, candidates);
}
