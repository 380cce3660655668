import { LIMITS } from "../../../../protocol/limits.ts";
import { type Call, encode, type Message } from "./messages.ts";
import { MessageSocket } from "./socket.ts";

export type { Call };

/** The peer answered with a D-Bus error. */
export class Declined extends Error {
  constructor(
    readonly errorName: string,
    detail: unknown,
  ) {
    super(typeof detail === "string" ? detail.trim() : errorName);
  }
}

/** No answer will come: the peer said nothing for too long, or the connection closed. */
export class Unanswered extends Error {
  constructor(
    readonly reason: "silent" | "closed",
    message: string,
  ) {
    super(message);
  }
}

/** Calls sent by this process, for benchmarks and tests. */
export const traffic = { calls: 0 };

/** While a peer has this many calls in hand, further ones wait to go in one write. */
const ENOUGH_IN_HAND = 16;

interface Waiter {
  resolve(body: unknown[]): void;
  reject(error: Error): void;
  patient: boolean;
}

/** The socket of a `unix:` address. Other transports reach the network or run programs, so they give none. */
export function socketOf(addresses: string): string | undefined {
  const [, kind, value] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(addresses) ?? [];
  return value && (kind === "abstract" ? "\0" : "") + decodeURIComponent(value);
}

/** One pipelined D-Bus connection. */
export class Connection {
  /** Resolves when it has closed, from either end. */
  readonly closed: Promise<void>;
  onSignal?: (signal: Message) => void;
  private readonly socket: MessageSocket;
  private readonly ending = Promise.withResolvers<void>();
  private unsent: Buffer[] = [];
  private isFlushDue = false;
  private readonly waiters = new Map<number, Waiter>();
  private serial = 0;
  private failure?: Unanswered;
  private impatient = 0;
  private quietSince = 0;
  private watchdog?: Timer;

  constructor(
    path: string,
    private readonly silenceMs: number = LIMITS.silenceMs,
    outlastsUs = false,
  ) {
    this.closed = this.ending.promise;
    this.socket = new MessageSocket(
      path,
      {
        ready: () => this.flush(),
        message: (message) => this.receive(message),
        caughtUp: () => this.flushSoon(),
        closed: (why) => this.close(why),
      },
      outlastsUs,
    );
  }

  /** A connection to a bus, as opposed to one straight to an app. */
  static toBus(socket: string, silenceMs?: number): Connection {
    const connection = new Connection(socket, silenceMs);
    // Whatever makes the greeting fail also fails the call that follows it.
    connection.askBus("Hello").catch(() => {});
    return connection;
  }

  get isOpen(): boolean {
    return !this.failure;
  }

  /** A `patient` call waits for as long as the connection lasts. */
  call<Body extends unknown[]>(call: Call, patient = false): Promise<Body> {
    if (this.failure) return Promise.reject(this.failure);
    traffic.calls++;
    return new Promise((resolve, reject) => {
      const serial = (this.serial % 0xffff_ffff) + 1;
      this.serial = serial;
      this.unsent.push(encode(call, serial));
      this.waiters.set(serial, { resolve: resolve as Waiter["resolve"], reject, patient });
      if (patient) return this.flush();
      this.flushSoon();
      if (this.impatient++ === 0) this.quietSince = performance.now();
      if (!this.watchdog) this.watch();
    });
  }

  askBus<Body extends unknown[]>(member: string, name?: string): Promise<Body> {
    const bus = "org.freedesktop.DBus";
    const argument = name === undefined ? {} : { signature: "s", body: [name] };
    return this.call({
      destination: bus,
      path: "/org/freedesktop/DBus",
      interface: bus,
      member,
      ...argument,
    });
  }

  close(why = "the connection closed"): void {
    if (this.failure) return;
    this.failure = new Unanswered("closed", why);
    clearTimeout(this.watchdog);
    for (const waiter of this.waiters.values()) waiter.reject(this.failure);
    this.waiters.clear();
    this.unsent = [];
    this.socket.close();
    this.ending.resolve();
  }

  /** Once the replies that are here have led to all their further calls. */
  private flushSoon(): void {
    if (this.isFlushDue || this.unsent.length === 0) return;
    this.isFlushDue = true;
    setImmediate(() => {
      this.isFlushDue = false;
      if (this.impatient - this.unsent.length < ENOUGH_IN_HAND) this.flush();
    });
  }

  private flush(): void {
    if (this.socket.isReady && this.unsent.length > 0)
      this.socket.write(Buffer.concat(this.unsent.splice(0)));
  }

  private receive(message: Message): void {
    const { kind, replySerial, name, body } = message;
    if (kind === "signal") this.onSignal?.(message);
    if (kind !== "return" && kind !== "error") return;
    this.quietSince = performance.now();
    const waiter = this.waiters.get(replySerial);
    if (!waiter) return;
    this.waiters.delete(replySerial);
    if (!waiter.patient) this.impatient--;
    if (kind === "error") waiter.reject(new Declined(name, body[0]));
    else waiter.resolve(body);
  }

  /** One timer for all calls: a peer that is working through a long queue is not silent. */
  private watch(): void {
    const remaining = this.quietSince + this.silenceMs - performance.now();
    this.watchdog = undefined;
    if (this.impatient === 0) return;
    if (remaining > 0) {
      this.watchdog = setTimeout(() => this.watch(), remaining).unref();
      return;
    }
    const silence = new Unanswered("silent", `no answer in ${this.silenceMs / 1000} s`);
    for (const [serial, waiter] of this.waiters) {
      if (waiter.patient) continue;
      this.waiters.delete(serial);
      waiter.reject(silence);
    }
    this.impatient = 0;
    this.flush();
  }
}
