import { call } from "../../client/call.ts";
import type { Op, Request } from "../../protocol/requests.ts";
import type { Result, Snapshot } from "../../protocol/results.ts";
import { Failed, type FailureReport } from "../../terminal/exit.ts";
import { withProgress } from "../../terminal/notice.ts";
import { isFancy, isTerminal, printJson, STDERR, STDIN } from "../../terminal/streams.ts";

const INTERRUPTS = ["SIGINT", "SIGTERM"] as const;

/** Refusals that a person can lift on the spot. */
const LIFTABLE = /^(APP_NOT_ALLOWED|CLIPBOARD_NOT_ALLOWED|PERMISSION_DENIED_)/;

/**
 * Sends one request and throws `Failed` if its reply is a failure. An interrupt meanwhile asks the
 * host to cancel, and its answer says what became of the request.
 */
export async function ask<O extends Op>(
  request: Request<O> & { op: O },
  { activity = "Working", start = true } = {},
): Promise<Result<O>> {
  for (;;) {
    const interrupt = new AbortController();
    const cancel = (): void => interrupt.abort();
    for (const signal of INTERRUPTS) process.on(signal, cancel);
    const reply = await withProgress(activity, call<O>(request, { signal: interrupt.signal, start }));
    for (const signal of INTERRUPTS) process.off(signal, cancel);
    if (!("error" in reply && reply.error)) return reply as Result<O>;
    const { error, outcome = "refused" } = reply as FailureReport;
    // Only a request that sent no input is ever made again.
    const mayAsk = outcome === "refused" && LIFTABLE.test(error.code) && hasPerson();
    if (!(mayAsk && (await (await import("../setup/first-use.ts")).lift(error))))
      throw new Failed(reply as FailureReport);
  }
}

function hasPerson(): boolean {
  return isTerminal(STDIN) && isFancy(STDERR) && !process.env.CI;
}

/** Prints a read's result, as JSON or through `inWords`. Of an incomplete one it prints the part, and fails. */
export async function printResult<T extends object>(
  pending: Promise<T>,
  json: boolean,
  inWords: (result: T) => unknown,
): Promise<void> {
  const result = await pending.catch(async (error) => {
    const report =
      error instanceof Failed && error.report.error.code === "RESULT_INCOMPLETE" ? error.report : {};
    if (!json && ("text" in report || "ui_elements" in report)) await inWords(report as T);
    throw error;
  });
  await (json ? printJson(result) : inWords(result));
}

export async function printOutline(snapshot: Snapshot): Promise<void> {
  (await import("../../terminal/results.ts")).printSnapshot(snapshot);
}
