import { on, once } from "node:events";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { call } from "../../client/call.ts";
import { errorBody } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { isRecord } from "../../protocol/schema.ts";
import { LineSplitter } from "../../protocol/wire.ts";
import { listen, type Service } from "../../system/socket-server.ts";
import { note, STDOUT, write } from "../../terminal/streams.ts";
import { escapeControls } from "../../terminal/text.ts";
import { type RpcCode, RpcError, translated } from "./errors.ts";
import { Exchange, type ServerState } from "./exchange.ts";
import { METHODS } from "./methods.ts";
import { Params } from "./params.ts";
import { ElementIds, type ListFile, openPeers, openPolicy } from "./state.ts";

/** How long the requests under way have to be answered, once it is told to stop. */
const STOP_MS = 5_000;

const log = (message: string): void => note(`[computer-helper] ${escapeControls(message)}`);

/** Serves the socket, or else stdio. Gives the exit code. */
export async function serveRpc(socket: string | undefined): Promise<number> {
  const state: ServerState = { policy: openPolicy(), ids: new ElementIds() };
  const peers = socket === undefined ? undefined : openPeers();
  const lists = peers ? [state.policy, peers] : [state.policy];
  logFaults(lists);
  process.on("SIGHUP", () => {
    for (const list of lists) list.reload();
    logFaults(lists);
    state.reloading = call({ op: "reload" }, { start: false }).then(() => log("Reloaded."));
  });
  const stop = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stop.abort());

  if (socket === undefined || !peers) {
    const print = async (text: string): Promise<void> => write(STDOUT, text);
    return (await serveChannel(state, { input: process.stdin, write: print, signal: stop.signal })) ? 0 : 1;
  }
  // Absolute, so that digits are never taken for a network port.
  const listener = await listen(resolve(socket), socketService(state, peers, stop.signal)).catch(
    (error: Error) => log(`Cannot listen on ${socket}: ${error.message}.`),
  );
  if (!listener) return 1;
  log(`Listening on ${socket}.`);
  if (!stop.signal.aborted) await once(stop.signal, "abort");
  await Promise.race([listener.stop(), Bun.sleep(STOP_MS)]);
  return 0;
}

function socketService(state: ServerState, peers: ListFile, stop: AbortSignal): Service {
  return {
    reasonToDeny(executable) {
      if (peers.entries?.includes(executable)) return undefined;
      return `${executable} may not use this socket. ${peers.fault ?? `List it in ${peers.path}, then send SIGHUP.`}`;
    },
    rejection: (code, message) => errorLine(code === "busy" ? "internal" : code, message),
    serve(caller) {
      const gone = new AbortController();
      caller.once("close", () => gone.abort());
      return serveChannel(state, {
        input: caller,
        write: (text) => new Promise((written) => caller.write(text, () => written())),
        signal: AbortSignal.any([gone.signal, stop]),
      });
    },
  };
}

function logFaults(lists: ListFile[]): void {
  for (const { fault } of lists) if (fault) log(fault);
}

interface Channel {
  input: Readable;
  /** Resolves once the text is on its way, so a caller that does not read is not read from. */
  write(text: string): Promise<void>;
  /** Cancels the request under way and drops the rest. */
  signal: AbortSignal;
}

const NEWLINE = Uint8Array.of(10);
const TOO_LARGE = `A line can have at most ${LIMITS.requestBytes} bytes and ${LIMITS.requestValues} values.`;

const errorLine = (code: RpcCode, message: string): string =>
  `${JSON.stringify({ id: null, error: { code, message } })}\n`;

/** Answers in order until the input ends. Gives false if an oversized line ended it. */
async function serveChannel(state: ServerState, { input, write, signal }: Channel): Promise<boolean> {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(line), LIMITS.requestBytes, LIMITS.requestValues);
  const take = async (chunk: Uint8Array): Promise<boolean> => {
    const fits = splitter.push(chunk);
    for (const line of lines.splice(0)) {
      if (!signal.aborted) await write(await answer(line, state, signal));
    }
    if (!fits) await write(errorLine("bad_request", TOO_LARGE));
    return fits;
  };
  try {
    // Unlike the stream's own iterator, this heeds an abort and leaves the stream writable.
    for await (const [chunk] of on(input, "data", { signal, close: ["end", "close"], highWaterMark: 1 })) {
      if (!(await take(chunk))) return false;
    }
  } catch {
    // It was told to stop, or the caller has gone.
  }
  return take(NEWLINE);
}

async function answer(line: string, state: ServerState, signal: AbortSignal): Promise<string> {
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
  const body = await run(frame.method, new Exchange(new Params(frame.params), state, signal));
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
    const method = Object.hasOwn(METHODS, name) && METHODS[name];
    if (!method)
      throw new RpcError("method_not_found", `The methods are: ${Object.keys(METHODS).join(", ")}.`);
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
