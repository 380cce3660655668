import { DesktopError, type ErrorBody, type ErrorCode, errorBody } from "../protocol/errors.ts";
import type { Outcome } from "../protocol/results.ts";

export const EXIT = { done: 0, no: 1, usage: 2, refused: 3, unknown: 4 } as const;

/** What `--json` prints for a failure. */
export interface FailureReport {
  error: ErrorBody;
  outcome?: Outcome;
  /** For an action that `--once` did not repeat: when it was sent. */
  sent_at?: string;
  /** Set on the failure of an earlier command in a pipeline, to pass its exit code on. */
  exit_code?: number;
}

/** Ends a command with a failed reply, all of which `--json` prints. */
export class Failed extends Error {
  constructor(readonly report: FailureReport) {
    super(report.error.message);
  }
}

/** What a command threw. One that `acts` and did not get as far as a reply has sent nothing. */
export function failureOf(thrown: unknown, acts?: boolean): FailureReport {
  return thrown instanceof Failed
    ? thrown.report
    : { ...(acts && { outcome: "refused" }), error: errorBody(thrown) };
}

export function usageError(message: string, hint?: string): DesktopError {
  return new DesktopError("USAGE", message, hint);
}

const USAGE_CODES: readonly ErrorCode[] = [
  "USAGE",
  "INVALID_REQUEST",
  "INVALID_SELECTOR",
  "ONCE_KEY_CONFLICT",
];
const NO_CODES: readonly ErrorCode[] = ["ELEMENT_NOT_FOUND", "WAIT_TIMEOUT"];

export function exitCodeOf({ error, outcome, exit_code }: FailureReport): number {
  if (outcome === "unknown") return EXIT.unknown;
  if (exit_code) return exit_code;
  if (USAGE_CODES.includes(error.code)) return EXIT.usage;
  return !outcome && NO_CODES.includes(error.code) ? EXIT.no : EXIT.refused;
}
