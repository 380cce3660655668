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
