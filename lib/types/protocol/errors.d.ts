import type { ERROR_MEANINGS } from "./error-codes.ts";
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
