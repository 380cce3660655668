import type { Readable } from "node:stream";
import { errorBody } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { isRecord } from "../../protocol/schema.ts";
import { LineSplitter } from "../../protocol/wire.ts";
import { type RpcCode, RpcError, translated } from "./errors.ts";
import { Exchange, type Helper } from "./exchange.ts";
import { METHODS } from "./methods.ts";
import { Params } from "./params.ts";

export interface Channel {
  input: Readable;
  /** Resolves once the text is on its way, so a caller that does not read is not read from. */
  write(text: string): Promise<void>;
  /** Cancels the request in hand and drops the rest. */
  signal: AbortSignal;
}

const NEWLINE = Uint8Array.of(10);
const TOO_LARGE = `A line can have at most ${LIMITS.rpcLineBytes} bytes and ${LIMITS.requestValues} values.`;
const STREAM_EVENTS = ["readable", "end", "close", "error"];

export const errorLine = (code: RpcCode, message: string): string =>
  `${JSON.stringify({ id: null, error: { code, message } })}\n`;

/** Answers in order until the input ends. Gives false if an oversized line ended it. */
export async function serveChannel(helper: Helper, { input, write, signal }: Channel): Promise<boolean> {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(line), LIMITS.rpcLineBytes, LIMITS.requestValues);
  const take = async (chunk: Uint8Array): Promise<boolean> => {
    const fits = splitter.push(chunk);
    for (const line of lines.splice(0)) {
      if (!signal.aborted) await write(await answer(line, helper, signal));
    }
    if (!fits) await write(errorLine("bad_request", TOO_LARGE));
    return fits;
  };
  for (let chunk = await nextChunk(input, signal); chunk; chunk = await nextChunk(input, signal)) {
    if (!(await take(chunk))) return false;
  }
  return take(NEWLINE);
}

/** Undefined at the end. Unlike the stream's iterator, this heeds an abort and leaves it writable. */
async function nextChunk(input: Readable, signal: AbortSignal): Promise<Uint8Array | undefined> {
  while (!signal.aborted && !input.readableEnded && !input.destroyed) {
    const chunk = input.read();
    if (chunk) return chunk;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        for (const event of STREAM_EVENTS) input.off(event, wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      for (const event of STREAM_EVENTS) input.on(event, wake);
      signal.addEventListener("abort", wake);
    });
  }
  return undefined;
}

async function answer(line: string, helper: Helper, signal: AbortSignal): Promise<string> {
  let frame: unknown;
  let id: string | undefined;
  try {
    frame = JSON.parse(line);
    if (isRecord(frame)) id = spelledId(frame.id, line);
  } catch {
    return errorLine("bad_request", "The line is not JSON.");
  }
  if (!isRecord(frame) || id === undefined || typeof frame.method !== "string") {
    return errorLine("bad_request", "A request is an object with id and method.");
  }
  const body = await run(frame.method, new Exchange(new Params(frame.params), helper, signal));
  return `{"id":${id},${JSON.stringify(body).slice(1)}\n`;
}

/** A 64-bit id, such as a time in nanoseconds, is echoed as it came: a double would round it. */
function spelledId(id: unknown, line: string): string | undefined {
  if (typeof id !== "number" || Number.isSafeInteger(id)) return JSON.stringify(id);
  const keepSource = (key: string, value: unknown, context?: { source?: string }): unknown =>
    key === "id" ? context?.source : value;
  return JSON.parse(line, keepSource).id;
}

async function run(name: string, exchange: Exchange): Promise<object> {
  const replay = (): object => (exchange.replayed ? { replayed: true } : {});
  try {
    const method = METHODS.get(name);
    if (!method)
      throw new RpcError("method_not_found", `The methods are: ${[...METHODS.keys()].join(", ")}.`);
    return { result: { ...(await method(exchange)), ...replay() } };
  } catch (thrown) {
    const { code, message, reason } = thrown instanceof RpcError ? thrown : translated(errorBody(thrown));
    if (!exchange.mayHaveSent) return { error: { code, message, reason } };
    const warning = "Input may have been delivered. Look at the app before doing more.";
    return {
      error: { code: "outcome_unknown", message: `${warning} Cause: ${message}`, reason, ...replay() },
    };
  }
}
