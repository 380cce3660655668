import { call } from "../../client/call.ts";
import type { Op, Request } from "../../protocol/requests.ts";
import type { Result, Snapshot } from "../../protocol/results.ts";
import { isAlive } from "../../system/processes.ts";
import { Failed, type FailureReport } from "../../terminal/exit.ts";
import { withProgress } from "../../terminal/notice.ts";
import { isAtTerminal, isFancy, isTerminal, printJson, STDERR, STDIN } from "../../terminal/streams.ts";

const INTERRUPTS = ["SIGINT", "SIGTERM"] as const;

/** Refusals for a missing rule or permission, which a person at a terminal can add at once. */
const FIXABLE_BY_PROMPT = /^(APP_NOT_ALLOWED|CLIPBOARD_NOT_ALLOWED|PERMISSION_DENIED_)/;

/**
 * Sends one request and throws `Failed` if its reply is a failure. An interrupt meanwhile asks the
 * host to cancel, and its answer says whether input was sent. At a terminal, a missing rule or permission
 * is offered, and the request is then made again.
 */
export async function ask<O extends Op>(
  request: Request<O> & { op: O },
  { activity = "Working", start = true, showAtOnce = false } = {},
): Promise<Result<O>> {
  for (;;) {
    const interrupt = new AbortController();
    const cancel = (signal: NodeJS.Signals): void => {
      interrupt.abort();
      if (signal === "SIGINT" && isInScriptAtTerminal()) process.once("exit", endBySigint);
    };
    for (const signal of INTERRUPTS) process.on(signal, cancel);
    const replying = call<O>(request, { signal: interrupt.signal, start });
    const reply = await withProgress(activity, replying, showAtOnce);
    for (const signal of INTERRUPTS) process.off(signal, cancel);
    if (!("error" in reply && reply.error)) return reply as Result<O>;
    const { error, outcome = "refused" } = reply as FailureReport;
    // Only a request that sent no input is ever made again.
    const mayAsk = outcome === "refused" && FIXABLE_BY_PROMPT.test(error.code) && canPrompt();
    if (!(mayAsk && (await (await import("../setup/first-use.ts")).offerWhatIsMissing(error))))
      throw new Failed(reply as FailureReport);
  }
}

/** A command that was typed at a prompt leads a process group. One in a script does not. */
function isInScriptAtTerminal(): boolean {
  return isAtTerminal() && !isAlive(-process.pid);
}

/** Unless we die of SIGINT, a shell takes Ctrl-C as handled and runs the script's next action. */
function endBySigint(): void {
  process.kill(process.pid, "SIGINT");
}

function canPrompt(): boolean {
  return isTerminal(STDIN) && isFancy(STDERR) && !process.env.CI;
}

/** As `ask`, but of an incomplete read it gives the part that was read, with its `error`, for `printResult`. */
export function askForPart<O extends Op>(
  request: Request<O> & { op: O },
  activity: string,
  { showAtOnce = false } = {},
): Promise<Result<O>> {
  return ask<O>(request, { activity, showAtOnce }).catch((thrown) => {
    const report =
      thrown instanceof Failed && thrown.report.error.code === "RESULT_INCOMPLETE" && thrown.report;
    if (report && ("text" in report || "ui_elements" in report)) return report as unknown as Result<O>;
    throw thrown;
  });
}

/** Prints a read's result, as JSON or through `inWords`. Of an incomplete one it prints the part, and fails. */
export async function printResult<T extends object>(
  result: T,
  json: boolean,
  inWords: (result: T) => unknown,
): Promise<void> {
  if (!json) await inWords(result);
  if ("error" in result) throw new Failed(result as FailureReport);
  if (json) printJson(result);
}

export async function printOutline(snapshot: Snapshot): Promise<void> {
  (await import("../../terminal/results.ts")).printSnapshot(snapshot);
}
