/** Every error code, and its cause as the manual gives it. */
export declare const ERROR_MEANINGS: {
    USAGE: string;
    INVALID_REQUEST: string;
    INVALID_SELECTOR: string;
    LIMIT_EXCEEDED: string;
    ONCE_KEY_CONFLICT: string;
    APP_NOT_FOUND: string;
    WINDOW_NOT_FOUND: string;
    ELEMENT_NOT_FOUND: string;
    TEXT_NOT_FOUND: string;
    AMBIGUOUS_TARGET: string;
    SNAPSHOT_STALE: string;
    ELEMENT_DISABLED: string;
    TARGET_BLOCKED: string;
    TARGET_OBSCURED: string;
    POINT_OUTSIDE_WINDOW: string;
    NO_FOCUSED_ELEMENT: string;
    FOCUS_FAILED: string;
    ACTION_UNSUPPORTED: string;
    WAIT_TIMEOUT: string;
    RESULT_INCOMPLETE: string;
    APP_NOT_ALLOWED: string;
    TARGET_EXCLUDED: string;
    POLICY_UNREADABLE: string;
    CLIPBOARD_NOT_ALLOWED: string;
    SECURE_FIELD: string;
    PEER_DENIED: string;
    PERMISSION_DENIED_ACCESSIBILITY: string;
    PERMISSION_DENIED_SCREEN_RECORDING: string;
    PERMISSION_DENIED_EVENT_SYNTHESIZING: string;
    PERMISSION_DENIED_CLIPBOARD: string;
    SECURE_INPUT: string;
    SCREEN_LOCKED: string;
    NO_DISPLAY: string;
    NO_ACCESSIBILITY_BUS: string;
    NEEDS_X11: string;
    MISSING_PROGRAM: string;
    HOST_UNAVAILABLE: string;
    HOST_BUSY: string;
    DESKTOP_PROTOCOL_MISMATCH: string;
    JOURNAL_UNAVAILABLE: string;
    APP_UNRESPONSIVE: string;
    INPUT_BUSY: string;
    CLIPBOARD_RESERVED: string;
    CAPTURE_FAILED: string;
    CANCELLED: string;
    TARGET_CHANGED: string;
    EFFECT_UNVERIFIED: string;
    INSERTION_UNVERIFIED: string;
    CLIPBOARD_WRITE_FAILED: string;
    DESKTOP_ACTION_FAILED: string;
    DESKTOP_ERROR: string;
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
export declare class DesktopError extends Error {
    readonly code: ErrorCode;
    readonly hint?: string | undefined;
    readonly candidates?: string[] | undefined;
    missingRule?: string;
    constructor(code: ErrorCode, message: string, hint?: string | undefined, candidates?: string[] | undefined);
}
export declare function errorBody(error: unknown): ErrorBody;
export declare function errorFrom({ code, message, hint, candidates }: ErrorBody): DesktopError;
