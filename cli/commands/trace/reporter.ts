import { createConnection } from "node:net";
import { watchCalls } from "../../client/call.ts";
import { type Command, positionalsOf } from "../../framework/command.ts";
import type { SortedWords } from "../../framework/words.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { OPERATIONS } from "../../protocol/operations.ts";
import { parseRequest, type Request } from "../../protocol/requests.ts";
import { LineSplitter } from "../../protocol/wire.ts";
import { selfCommand } from "../../system/platform.ts";
import { checkFolder } from "../../system/socket-address.ts";
import { exitCodeOf, type FailureReport, failureOf } from "../../terminal/exit.ts";
import { print } from "../../terminal/streams.ts";
import type { AnyReply, Exchange, Report, View, Word } from "./report.ts";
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

type OnReply = (reply: AnyReply) => Promise<void>;

const concernsApps = ({ op }: Request): boolean => OPERATIONS[op].kind !== "host";

/** A request with what a trace keeps of its reply, and the views before and after it. */
async function exchangeOf(request: Request, reply: AnyReply, before?: View): Promise<Exchange> {
  const { image, changes, ui_elements, text, ...rest } = reply;
  const kept = {
    ...rest,
    ui_elements: reply.search ? ui_elements : undefined,
    // The clipboard may hold a password.
    text: request.op === "read" ? text?.slice(0, TEXT_LENGTH) : undefined,
  };
  return { request, reply: kept, before, after: await viewAfter(request, reply, before) };
}

/** Reports a program's request as a step. Call the result with its reply. */
async function reportRequest(request: Request, start = true): Promise<OnReply> {
  const begun = { id: crypto.randomUUID(), startedAt: Date.now(), request };
  if (!concernsApps(request) || !(await send(begun))) return async () => {};
  const before = await viewBefore(request, start);
  const sentAt = performance.now();
  return async (reply) => {
    const ending = { ms: performance.now() - sentAt, outcome: reply.outcome, error: reply.error };
    await send({ ...begun, ending, ...(await exchangeOf(request, reply, before)) });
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
  const untimed = <T>(work: Promise<T>): Promise<T> => {
    const began = performance.now();
    return work.finally(() => {
      tracingMs += performance.now() - began;
    });
  };

  // A command that runs or serves other steps is reported as a step only if it fails.
  const holdsSteps = command?.wraps || SERVERS.includes(name);
  if (SERVERS.includes(name)) watchCalls(reportRequest);
  if (!holdsSteps && (await untimed(send(begun)))) {
    watchCalls(async (request, start = true) => {
      if (!concernsApps(request)) return async () => {};
      const before = await untimed(viewBefore(request, start));
      return async (reply) => {
        exchange = await untimed(exchangeOf(request, reply, before));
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

/**
 * `desktop relay` under a trace. A plain relay carries the frames unchanged, and each is held back here
 * until its window has been looked at. Gives the exit code.
 */
export async function relayTraced(): Promise<number> {
  const relay = Bun.spawn(selfCommand("relay"), {
    env: { ...process.env, DESKTOP_TRACE: "" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const underWay = new Map<unknown, OnReply>();

  const passRequests = async (): Promise<void> => {
    for await (const line of linesOf(Bun.stdin.stream(), LIMITS.requestBytes)) {
      try {
        const { id, request } = JSON.parse(line);
        underWay.set(id, await reportRequest(parseRequest(request)));
      } catch {
        // A cancel, or a line that the host will turn down.
      }
      await relay.stdin.write(`${line}\n`);
      await relay.stdin.flush();
    }
    await relay.stdin.end();
  };
  // It fails only once the relay has ended, which ends the loop below.
  passRequests().catch(() => {});

  for await (const line of linesOf(relay.stdout)) {
    const { id, reply } = JSON.parse(line);
    await underWay.get(id)?.(reply);
    underWay.delete(id);
    print(line);
  }
  return relay.exited;
}

/** Ends at a line that is over the limit. */
async function* linesOf(stream: ReadableStream<Uint8Array>, maxBytes?: number): AsyncGenerator<string> {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(line), maxBytes);
  for await (const chunk of stream) {
    const fits = splitter.push(chunk);
    yield* lines.splice(0);
    if (!fits) return;
  }
}
