import { type ErrorBody, errorBody } from "../protocol/errors.ts";
import type { DesktopImage } from "../protocol/index.ts";
import type { Op, Request } from "../protocol/requests.ts";
import type { Failure, Reply, Result } from "../protocol/results.ts";

/** Carries a valid request to a host. Never rejects. */
export type Transport = (request: Request, signal?: AbortSignal) => Promise<Reply>;

/** A transport, with each reply typed by its request. */
export type Runtime = <O extends Op>(request: Request & { op: O }, signal?: AbortSignal) => Promise<Reply<O>>;

/** A result before its size is bounded. */
export interface Answer {
  data: object;
  image?: DesktopImage;
  isError?: boolean;
}

/** What a failed read throws. */
export class ReadError extends Error {
  readonly code: string;
  readonly hint?: string;
  readonly candidates?: string[];

  constructor(readonly body: ErrorBody) {
    super([`${body.code}: ${body.message}`, body.hint].filter(Boolean).join(" "));
    this.code = body.code;
    this.hint = body.hint;
    this.candidates = body.candidates;
  }
}

export const bodyOf = (error: unknown): ErrorBody =>
  error instanceof ReadError ? error.body : errorBody(error);

export function resultOf<O extends Op>(reply: Result<O> | Failure): Result<O> {
  if ("error" in reply && reply.error) throw new ReadError(reply.error);
  return reply as Result<O>;
}
