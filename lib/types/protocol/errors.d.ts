export type ErrorCode = "USAGE" | "INVALID_REQUEST" | "INVALID_SELECTOR" | "LIMIT_EXCEEDED" | "ONCE_KEY_CONFLICT" | "APP_NOT_FOUND" | "WINDOW_NOT_FOUND" | "ELEMENT_NOT_FOUND" | "TEXT_NOT_FOUND" | "AMBIGUOUS_TARGET" | "SNAPSHOT_STALE" | "ELEMENT_DISABLED" | "TARGET_BLOCKED" | "TARGET_OBSCURED" | "POINT_OUTSIDE_WINDOW" | "NO_FOCUSED_ELEMENT" | "FOCUS_FAILED" | "ACTION_UNSUPPORTED" | "WAIT_TIMEOUT" | "RESULT_INCOMPLETE" | "APP_NOT_ALLOWED" | "TARGET_EXCLUDED" | "POLICY_UNREADABLE" | "CLIPBOARD_NOT_ALLOWED" | "SECURE_FIELD" | "PEER_DENIED" | "PERMISSION_DENIED_ACCESSIBILITY" | "PERMISSION_DENIED_SCREEN_RECORDING" | "PERMISSION_DENIED_EVENT_SYNTHESIZING" | "PERMISSION_DENIED_CLIPBOARD" | "SECURE_INPUT" | "SCREEN_LOCKED" | "NO_DISPLAY" | "NO_ACCESSIBILITY_BUS" | "NEEDS_X11" | "MISSING_PROGRAM" | "HOST_UNAVAILABLE" | "HOST_BUSY" | "DESKTOP_PROTOCOL_MISMATCH" | "JOURNAL_UNAVAILABLE" | "APP_UNRESPONSIVE" | "INPUT_BUSY" | "CLIPBOARD_RESERVED" | "CAPTURE_FAILED" | "CANCELLED" | "TARGET_CHANGED" | "EFFECT_UNVERIFIED" | "INSERTION_UNVERIFIED" | "CLIPBOARD_WRITE_FAILED" | "DESKTOP_ACTION_FAILED" | "DESKTOP_ERROR";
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
export declare class DesktopError extends Error {
    readonly code: ErrorCode;
    readonly hint?: string | undefined;
    readonly candidates?: string[] | undefined;
    missingRule?: string;
    constructor(code: ErrorCode, message: string, hint?: string | undefined, candidates?: string[] | undefined);
}
export declare function errorBody(error: unknown): ErrorBody;
export declare function errorFrom({ code, message, hint, candidates }: ErrorBody): DesktopError;
