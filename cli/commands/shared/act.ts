import { errorBody } from "../../protocol/errors.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import type { ActionResult } from "../../protocol/results.ts";
import { note, printJson } from "../../terminal/streams.ts";
import { ask } from "./ask.ts";

/** Spread into each command that takes `ACTION_FLAGS`. */
export const ACTION = { acts: true, pipes: ({ observe }: { observe?: true }) => observe === true } as const;

interface ActionInput {
  json: boolean;
  observe?: true;
  once?: string;
}

/** Says in the past tense what was done to `it`: the element, point or app that the action hit. */
export type Done = (it: string, result: ActionResult) => string;

/** Sends an action and prints its result. */
export async function act(
  request: Request<ActionOp>,
  { json, observe, once }: ActionInput,
  done: Done,
): Promise<void> {
  const app = ("app" in request && request.app) || "the app";
  const result: ActionResult = await ask<ActionOp>({ ...request, observe, once } as Request<ActionOp>, {
    activity: `Waiting for ${app}`,
  });
  try {
    if (json) printJson(result);
    else (await import("../../terminal/action.ts")).printAction(result, app, (it) => done(it, result));
  } catch (error) {
    // Thrown on, it would be reported as a refusal.
    note(`The action completed. ${errorBody(error).message}`);
  }
}
