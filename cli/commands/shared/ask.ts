import { call } from "../../client/call.ts";
import type { Op, Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { Failed, type FailureReport } from "../../terminal/exit.ts";

const QUIET_MS = 500;
const INTERRUPTS = ["SIGINT", "SIGTERM"] as const;

/**
 * Sends one request and throws `Failed` if its reply is a failure. An interrupt meanwhile asks the
 * host to cancel, and its answer says what became of the request.
 */
export async function ask<O extends Op>(
  request: Request<O> & { op: O },
  { activity = "Working", start = true } = {},
): Promise<Result<O>> {
  const since = performance.now();
  const interrupt = new AbortController();
  const cancel = (): void => interrupt.abort();
  for (const signal of INTERRUPTS) process.on(signal, cancel);
  let spinning: Promise<() => void> | undefined;
  const timer = setTimeout(() => {
    spinning = import("../../terminal/spinner.ts").then(({ spin }) => spin(activity, since));
  }, QUIET_MS);

  const reply = await call<O>(request, { signal: interrupt.signal, start });

  clearTimeout(timer);
  (await spinning)?.();
  for (const signal of INTERRUPTS) process.off(signal, cancel);
  if ("error" in reply && reply.error) throw new Failed(reply as FailureReport);
  return reply as Result<O>;
}
