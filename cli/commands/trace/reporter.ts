import { createConnection } from "node:net";
import { watchCalls } from "../../client/call.ts";
import { type Command, positionalsOf } from "../../framework/command.ts";
import type { SortedWords } from "../../framework/words.ts";
import { OPERATIONS } from "../../protocol/operations.ts";
import type { Request } from "../../protocol/requests.ts";
import { checkFolder } from "../../system/socket-address.ts";
import { exitCodeOf, type FailureReport, failureOf } from "../../terminal/exit.ts";
import type { AnyReply, Exchange, Report, Word } from "./report.ts";
import { viewAfter, viewBefore } from "./views.ts";

/** The part of a trace that runs in each traced process. Nothing in it throws or changes a result. */

/** For these commands, each request that they serve is a step. */
const SERVERS = ["mcp", "rpc", "relay"];
const SEND_MS = 5_000;
const TEXT_LENGTH = 10_000;

/** Gives whether the trace took it. A process can outlive its trace. */
function send(report: Report): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    const path = process.env.DESKTOP_TRACE ?? "";
    checkFolder(path);
    const socket = createConnection({ path, timeout: SEND_MS });
    socket.on("timeout", () => socket.destroy(new Error("No answer")));
    socket.on("error", () => {}).on("close", (hadError) => resolve(!hadError));
    // The trace hangs up once it has the line, so no step is lost when the script ends right after.
    socket.resume().write(`${JSON.stringify(report)}\n`);
  }).catch(() => false);
}

const concernsApps = ({ op }: Request): boolean => OPERATIONS[op].kind !== "host";

/** Takes the view before a request. Gives the function that adds the reply and the view after it. */
async function beginExchange(
  request: Request,
  start = true,
): Promise<(reply: AnyReply) => Promise<Exchange>> {
  const before = await viewBefore(request, start);
  return async (reply) => {
    const { image, changes, ui_elements, text, ...rest } = reply;
    const kept = {
      ...rest,
      ui_elements: reply.search ? ui_elements : undefined,
      // The clipboard may hold a password.
      text: request.op === "read" ? text?.slice(0, TEXT_LENGTH) : undefined,
    };
    return { request, reply: kept, before, after: await viewAfter(request, reply, before) };
  };
}

/** Reports a program's request as a step. Call the result with its reply. */
export async function reportRequest(
  request: Request,
  start = true,
): Promise<(reply: AnyReply) => Promise<void>> {
  const begun = { id: crypto.randomUUID(), startedAt: Date.now(), request };
  if (!concernsApps(request) || !(await send(begun))) return async () => {};
  const finish = await beginExchange(request, start);
  const sentAt = performance.now();
  return async (reply) => {
    const ending = { ms: performance.now() - sentAt, outcome: reply.outcome, error: reply.error };
    await send({ ...begun, ending, ...(await finish(reply)) });
  };
}

/** Runs this process's command, and reports it as a step. */
export async function reportCommand(
  name: string,
  command: Command | undefined,
  words: SortedWords,
  run: () => Promise<number>,
): Promise<number> {
  const begun = {
    id: crypto.randomUUID(),
    startedAt: performance.timeOrigin,
    words: wordsOf(name, command, words),
  };
  let exchange: Exchange | undefined;
  let tracingMs = 0;
  const untimed = async <T>(work: Promise<T>): Promise<T> => {
    const began = performance.now();
    return work.finally(() => {
      tracingMs += performance.now() - began;
    });
  };

  // A command that runs or serves other steps is reported as a step only if it fails.
  const holdsSteps = command?.wraps || SERVERS.includes(name);
  if (SERVERS.includes(name)) watchCalls(reportRequest);
  if (!holdsSteps && (await untimed(send(begun)))) {
    watchCalls(async (request, start) => {
      if (!concernsApps(request)) return async () => {};
      const finish = await untimed(beginExchange(request, start));
      return async (reply) => {
        exchange = await untimed(finish(reply));
      };
    });
  }
  const end = (exitCode: number, failure?: FailureReport): Promise<boolean> => {
    const outcome = failure?.outcome ?? exchange?.reply?.outcome;
    const ending = { ms: performance.now() - tracingMs, exitCode, outcome, error: failure?.error };
    return send({ ...begun, ...exchange, ending });
  };
  try {
    const exitCode = await run();
    if (!holdsSteps) await end(exitCode);
    return exitCode;
  } catch (thrown) {
    const failure = failureOf(thrown, command?.acts);
    await end(exitCodeOf(failure), failure);
    throw thrown;
  }
}

function wordsOf(name: string, command: Command | undefined, { positionals, flags }: SortedWords): Word[] {
  const values = command ? positionalsOf(command).map(([, { value }]) => value) : [];
  // In a line with a mistake, any word may be the one that was meant as text.
  const takesText = !command || values.some(({ literal }) => literal);
  const isVerb = (text: string, index: number): boolean =>
    index === 0 && Array.isArray(values[0]?.complete) && values[0].complete.includes(text);
  return [
    { text: name },
    ...positionals.map((text, index) => ({ text, mayBeTyped: takesText && !isVerb(text, index) })),
    ...flags.flatMap(({ spelling, known, value }) => [
      { text: spelling, mayBeTyped: takesText && !known },
      ...(value === undefined ? [] : [{ text: value, mayBeTyped: !known || known.flag.value?.literal }]),
    ]),
  ];
}
