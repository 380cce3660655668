import { type Driver, isUnsupported, unsupported } from "../../drivers/driver.ts";
import type { Node } from "../../protocol/model.ts";
import type { ActionReport, Delivery } from "../../protocol/results.ts";

/** What goes into an action's result. A later fact replaces an earlier one. */
export interface Facts extends Partial<Omit<ActionReport, "outcome" | "action" | "error" | "delivery">> {
  /** The target as it was read after the input. It gives `element` its value and states. */
  after?: Node;
  /** The entry of a list that has been chosen, as it was read then. It is no part of the result. */
  chosen?: Node;
}

/** One thing to send. `runAction` takes it through these three functions, in this order. */
export interface Input {
  /** The route that the result names. Absent for a follow-up to an earlier input, such as committing a field's text. */
  delivery?: Delivery;
  /** Throws if it must not be sent. */
  check?(): Promise<unknown>;
  send(driver: Driver): Promise<unknown>;
  /** Reads the effect back. */
  verify?(): Promise<Facts | undefined>;
  /** It lets go of a held button, so it goes out even after a cancel or a revoke. */
  releases?: boolean;
}

/**
 * An action's work. It prepares, and yields each input for `runAction` to send. The `yield` gives what
 * `verify` found, or throws what went wrong. Facts that are yielded hold even if the action then fails.
 * `submits` says that the input which follows must never be sent twice.
 */
export type Steps<Result = Facts> = AsyncGenerator<Step, Result, Facts>;

type Step = Input | { facts: Facts } | { submits: true };

/** Hands each step to `take`, and what that gives or throws back to the steps. */
export async function runSteps(
  steps: Steps,
  take: (step: Step) => Promise<Facts | undefined>,
): Promise<Facts> {
  let next = await steps.next({});
  while (!next.done) {
    next = await take(next.value).then(
      (found = {}) => steps.next(found),
      (error: unknown) => steps.throw(error),
    );
  }
  return next.value;
}

/** Undefined where the toolkit has no such route. Nothing was sent then, so another route is no retry. */
export async function* ifSupported(input: Input): Steps<Facts | undefined> {
  try {
    return yield input;
  } catch (error) {
    if (isUnsupported(error)) return undefined;
    throw error;
  }
}

/** For a call that a driver need not have. */
export function notOffered(): Promise<never> {
  return Promise.reject(unsupported("This platform has no such call."));
}
