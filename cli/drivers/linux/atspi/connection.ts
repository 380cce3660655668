import { createConnection, type DBusConnection, type Message } from "dbus-native";
import { LIMITS } from "../../../protocol/limits.ts";

export interface Call {
  destination?: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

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

const METHOD_RETURN = 2;
const ERROR = 3;
const SIGNAL = 4;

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

/** One pipelined D-Bus connection. Nothing else touches the library. */
export class Connection {
  /** Resolves when it has closed, from either end. */
  readonly closed: Promise<void>;
  onSignal?: (member: string, body: unknown[]) => void;
  private readonly link: DBusConnection;
  private readonly waiters = new Map<number, Waiter>();
  private serial = 0;
  private failure?: Unanswered;
  private impatient = 0;
  private quietSince = 0;
  private watchdog?: Timer;

  constructor(
    socket: string,
    private readonly silenceMs: number = LIMITS.silenceMs,
  ) {
    this.link = createConnection({
      socket,
      fdTransport: false,
      authMethods: ["EXTERNAL"],
      plainValues: true,
    });
    this.link.on("message", (message) => this.receive(message));
    this.link.on("error", (error) => this.close(error.message));
    this.link.on("end", () => this.close());
    this.closed = new Promise((resolve) => this.link.on("close", () => resolve(this.close())));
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
      this.link.message({ ...call, serial });
      this.waiters.set(serial, { resolve: resolve as Waiter["resolve"], reject, patient });
      if (patient) return;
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
    this.link.stream.destroy();
  }

  private receive({ type, replySerial = 0, errorName = "", member = "", body = [] }: Message): void {
    if (type === SIGNAL) this.onSignal?.(member, body);
    if (type !== METHOD_RETURN && type !== ERROR) return;
    this.quietSince = performance.now();
    const waiter = this.waiters.get(replySerial);
    if (!waiter) return;
    this.waiters.delete(replySerial);
    if (!waiter.patient) this.impatient--;
    if (type === ERROR) waiter.reject(new Declined(errorName, body[0]));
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
  }
}
