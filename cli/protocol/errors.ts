/** Every error code, and its cause as the manual gives it. */
export const ERROR_MEANINGS = {
  // The request is wrong.
  USAGE: "The command line, or a file that it names, is wrong.",
  INVALID_REQUEST: "A field of the request is missing, unknown or out of range.",
  INVALID_SELECTOR: "The selector or its pattern is malformed or too costly.",
  LIMIT_EXCEEDED: "Something is larger than its limit.",
  ONCE_KEY_CONFLICT: "That `--once` key was used for another request.",
  // The target is not there, or not as it was.
  APP_NOT_FOUND: "No such app is running, or installed.",
  WINDOW_NOT_FOUND: "The app has no such window.",
  ELEMENT_NOT_FOUND: "Nothing matches.",
  TEXT_NOT_FOUND: "The field lacks that text, or the list that option.",
  AMBIGUOUS_TARGET: "Several things fit, or no target was named.",
  SNAPSHOT_STALE: "The snapshot is spent, expired or unknown, or its target has changed.",
  ELEMENT_DISABLED: "The control is disabled.",
  TARGET_BLOCKED: "A modal dialog is in the way.",
  TARGET_OBSCURED: "The target is covered or out of view.",
  POINT_OUTSIDE_WINDOW: "The point is not in the window.",
  NO_FOCUSED_ELEMENT: "No control has the keyboard focus.",
  FOCUS_FAILED: "The window or control did not take the focus.",
  ACTION_UNSUPPORTED: "The target does not offer that.",
  WAIT_TIMEOUT: "`wait` ran out.",
  RESULT_INCOMPLETE: "Only a part could be read or searched, so there is no whole answer.",
  // It is not permitted.
  APP_NOT_ALLOWED: "No rule allows the app, or one denies it.",
  TARGET_EXCLUDED: "No rule can allow it.",
  POLICY_UNREADABLE: "A group file is broken, so everything is denied.",
  CLIPBOARD_NOT_ALLOWED: "It needs `desktop allow --clipboard`.",
  SECURE_FIELD: "A password field is never read, and is filled only with `--secure`.",
  PEER_DENIED: "The host does not admit this executable.",
  PERMISSION_DENIED_ACCESSIBILITY: "On macOS, Accessibility is not granted.",
  PERMISSION_DENIED_SCREEN_RECORDING: "On macOS, Screen Recording is not granted.",
  PERMISSION_DENIED_EVENT_SYNTHESIZING: "On macOS, sending keys and clicks is not granted.",
  PERMISSION_DENIED_CLIPBOARD: "On macOS, reading the clipboard is not granted.",
  SECURE_INPUT: "On macOS an app has turned on secure keyboard entry.",
  SCREEN_LOCKED: "The screen is locked.",
  // The machine or the host cannot do it.
  NO_DISPLAY: "On Linux, there is no desktop to work on, or no way to choose one.",
  NO_ACCESSIBILITY_BUS: "On Linux, the accessibility bus is missing or does not answer.",
  NEEDS_X11: "On Linux, it needs X11, or an extension that the server lacks.",
  MISSING_PROGRAM: "On Linux, a program is not installed.",
  HOST_UNAVAILABLE: "The host cannot be reached, or has ended.",
  HOST_BUSY: "The host is at a limit, or one is running already.",
  DESKTOP_PROTOCOL_MISMATCH: "The host speaks another version of the protocol.",
  JOURNAL_UNAVAILABLE: "The journal cannot be used, so no action is sent.",
  APP_UNRESPONSIVE: "The app does not answer.",
  INPUT_BUSY: "Another action holds the keyboard, pointer or clipboard.",
  CLIPBOARD_RESERVED: "An earlier paste has not been seen to arrive.",
  CAPTURE_FAILED: "The window could not be captured.",
  // It began and did not end well.
  CANCELLED: "The caller cancelled or left.",
  TARGET_CHANGED: "The target changed while the request was under way.",
  EFFECT_UNVERIFIED: "The action was sent, and its effect was not seen.",
  INSERTION_UNVERIFIED: "The text was sent, and the field did not show it.",
  CLIPBOARD_WRITE_FAILED: "The clipboard did not take the content.",
  DESKTOP_ACTION_FAILED: "The app or the system declined.",
  DESKTOP_ERROR: "Any other failure.",
};

export type ErrorCode = keyof typeof ERROR_MEANINGS;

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
