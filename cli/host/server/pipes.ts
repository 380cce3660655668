import { NotSent } from "../../drivers/driver.ts";
import { openPipedDriver } from "../../drivers/open.ts";
import { DesktopError, type ErrorBody } from "../../protocol/errors.ts";
import { LineSplitter } from "../../protocol/wire.ts";
import { type Channel, createHost, serialize } from "../host.ts";

/** What the Swift runtime writes to our stdin, one a line. A channel is one checked caller. */
type RuntimeFrame =
  | { channel: number; open: true }
  | { channel: number; line: string }
  | { channel: number; close: true }
  | { call: number; result: unknown }
  | { call: number; error: ErrorBody & { notSent?: boolean } }
  | { drain: true };

type HostFrame =
  { ready: true } | { channel: number; line: string } | { call: number; method: string; params: unknown };

function send(frame: HostFrame): void {
  process.stdout.write(`${serialize(frame)}\n`);
}

/** The driver's primitives, which the runtime carries out. */
class RuntimeCalls {
  private readonly waiting = new Map<number, PromiseWithResolvers<unknown>>();
  private last = 0;

  call(method: string, params: unknown): Promise<unknown> {
    const answer = Promise.withResolvers<unknown>();
    this.waiting.set(++this.last, answer);
    send({ call: this.last, method, params });
    return answer.promise;
  }

  settle(frame: Extract<RuntimeFrame, { call: number }>): void {
    const answer = this.waiting.get(frame.call);
    this.waiting.delete(frame.call);
    if ("error" in frame) {
      const { code, message, hint, notSent } = frame.error;
      answer?.reject(new (notSent ? NotSent : DesktopError)(code, message, hint));
    } else answer?.resolve(frame.result);
  }
}

/** Runs the host for the runtime that spawned it, until that has it drain or goes away. */
export async function servePipes(): Promise<void> {
  const socket = process.env.DESKTOP_SOCKET;
  if (!socket) {
    throw new DesktopError("USAGE", "--pipes is for Desktop.app alone.", "Run: desktop host start");
  }
  const over = Promise.withResolvers<void>();
  const calls = new RuntimeCalls();
  const driver = openPipedDriver({
    call: (method, params) => calls.call(method, params),
    ended: over.promise,
  });
  const host = createHost({ driver, socket });
  const channels = new Map<number, Channel>();
  const drain = (): void => void host.drain().then(() => process.stdout.end(() => over.resolve()));

  const take = (frame: RuntimeFrame): void => {
    if ("call" in frame) calls.settle(frame);
    else if ("drain" in frame) drain();
    else if ("line" in frame) channels.get(frame.channel)?.receive(frame.line);
    else if ("open" in frame) {
      channels.set(
        frame.channel,
        host.accept((line) => send({ channel: frame.channel, line })),
      );
    } else {
      channels.get(frame.channel)?.close();
      channels.delete(frame.channel);
    }
  };
  const lines = new LineSplitter((line) => take(JSON.parse(line)));
  process.stdin.on("data", (chunk: Buffer) => lines.push(chunk));
  for (const stream of [process.stdin, process.stdout]) stream.on("error", () => over.resolve());
  process.stdin.on("end", () => over.resolve());
  process.on("SIGTERM", drain);
  process.on("SIGHUP", () => host.reload());

  send({ ready: true });
  await over.promise;
}
