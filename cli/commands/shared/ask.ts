import { call } from "../../client/call.ts";
import { errorBody } from "../../protocol/errors.ts";
import type { ActionOp, Op, Request } from "../../protocol/requests.ts";
import type { ActionResult, Result } from "../../protocol/results.ts";
import { Failed, type FailureReport } from "../../terminal/exit.ts";
import { notify, withProgress } from "../../terminal/notice.ts";
import { printJson } from "../../terminal/streams.ts";

const INTERRUPTS = ["SIGINT", "SIGTERM"] as const;

/**
 * Sends one request and throws `Failed` if its reply is a failure. An interrupt meanwhile asks the
 * host to cancel, and its answer says what became of the request.
 */
export async function ask<O extends Op>(
  request: Request<O> & { op: O },
  { activity = "Working", start = true } = {},
): Promise<Result<O>> {
  const interrupt = new AbortController();
  const cancel = (): void => interrupt.abort();
  for (const signal of INTERRUPTS) process.on(signal, cancel);
  const reply = await withProgress(activity, call<O>(request, { signal: interrupt.signal, start }));
  for (const signal of INTERRUPTS) process.off(signal, cancel);
  if ("error" in reply && reply.error) throw new Failed(reply as FailureReport);
  return reply as Result<O>;
}

/** Spread into each command that takes `ACTION_FLAGS`. */
export const ACTION = { acts: true, pipes: "observe" } as const;

/** Sends an action and prints its result. `done` says what was done to `it`: the element, point or app. */
export async function act(
  request: Request<ActionOp>,
  { json, observe, once }: { json: boolean; observe?: true; once?: string },
  done: (it: string) => string,
): Promise<void> {
  const app = ("app" in request && request.app) || "the app";
  const whole = { ...request, observe, once } as Request<ActionOp>;
  const result: ActionResult = await ask<ActionOp>(whole, { activity: `Waiting for ${app}` });
  try {
    if (json) printJson(result);
    else await (await import("../../terminal/results.ts")).printAction(result, app, done);
  } catch (error) {
    // If this were thrown, the action would be reported as refused.
    await notify("warn", `The action completed. ${errorBody(error).message}`);
  }
}
