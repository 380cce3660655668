import { DesktopError, type ErrorBody, errorBody, errorFrom } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { refused, unknown } from "../protocol/outcomes.ts";
import type { ActionOp, Op, Request } from "../protocol/requests.ts";
import type { Reply } from "../protocol/results.ts";
import {
  type ClientFrame,
  EPOCH,
  type Greeting,
  type HostFrame,
  LineSplitter,
  type Rejection,
} from "../protocol/wire.ts";

/** A stream to a host: a socket, or the pipes of a relay. */
export interface Link {
  write(text: string): void;
  close(): void;
}

/** What `connect({start: false})` throws when there is no host, as opposed to one that fails. */
export class NoHost extends DesktopError {
  constructor() {
    super("HOST_UNAVAILABLE", "No host is running.", "Run: desktop host start");
  }
}

const GREETING_MS = 5_000;
/** How long past its own deadline, or past a cancel, a host may take to answer. */
const GRACE_MS = 5_000;
/** Only Vision is slow to load, and the host stops its clock meanwhile. */
const OCR_START_MS = process.platform === "darwin" ? LIMITS.ocrStartMs : 0;

/** One connection to a host. Whoever owns the link feeds it through `receive` and `lost`. */
export class Session {
  /** Rejects if the host turns us away or speaks another epoch; nothing was sent by then. */
  readonly greeting: Promise<Greeting["hello"]>;
  private greet!: { resolve(hello: Greeting["hello"]): void; reject(error: unknown): void };
  private readonly lines = new LineSplitter((line) => this.take(line));
  private readonly waiting = new Map<number, (answer: Reply | DesktopError) => void>();
  private ending?: DesktopError;
  private lastId = 0;
  /** Whether a request got no reply from the host, which may still be working on it. */
  hasLostReply = false;

  constructor(
    private readonly link: Link,
    greetingMs = GREETING_MS,
  ) {
    const silent = new DesktopError(
      "HOST_UNAVAILABLE",
      "The host does not answer.",
      "Run: desktop host stop",
    );
    const timer = setTimeout(() => this.lost(silent), greetingMs);
    this.greeting = new Promise((resolve, reject) => {
      this.greet = { resolve, reject };
    });
    const settled = (): void => clearTimeout(timer);
    this.greeting.then(settled, settled);
  }

  get isOpen(): boolean {
    return !this.ending;
  }

  receive(chunk: Uint8Array): void {
    this.lines.push(chunk);
  }

  lost(cause = new DesktopError("HOST_UNAVAILABLE", "The connection to the host ended.")): void {
    if (this.ending) return;
    this.ending = cause;
    this.greet.reject(cause);
    for (const answer of this.waiting.values()) answer(cause);
    this.link.close();
  }

  close(): void {
    this.lost();
  }

  /** Never rejects. An abort asks the host to cancel, and the host's answer gives the true outcome. */
  async request<O extends Op>(request: Request<O> & { op: O }, signal?: AbortSignal): Promise<Reply<O>> {
    const { op } = request;
    const id = ++this.lastId;
    const line = `${JSON.stringify({ id, request })}\n`;
    try {
      await this.greeting;
      if (this.ending) throw this.ending;
      if (signal?.aborted) throw errorFrom(CANCELLED_UNSENT);
      if (Buffer.byteLength(line) > LIMITS.requestBytes) {
        throw new DesktopError("LIMIT_EXCEEDED", `A request can have at most ${LIMITS.requestBytes} bytes.`);
      }
    } catch (error) {
      return failure(op, errorBody(error), refused);
    }
    const waitMs = "timeout_ms" in request && typeof request.timeout_ms === "number" ? request.timeout_ms : 0;
    const answer = await this.exchange(
      id,
      line,
      waitMs + LIMITS.deadlineMs + OCR_START_MS + GRACE_MS,
      signal,
    );
    if (!(answer instanceof DesktopError)) return answer as Reply<O>;
    this.hasLostReply = true;
    return failure(op, errorBody(answer), unknown);
  }

  private exchange(
    id: number,
    line: string,
    withinMs: number,
    signal?: AbortSignal,
  ): Promise<Reply | DesktopError> {
    return new Promise((resolve) => {
      const giveUp = (): void =>
        answer(new DesktopError("HOST_UNAVAILABLE", "The host did not answer in time."));
      let timer = setTimeout(giveUp, withinMs);
      const cancel = (): void => {
        clearTimeout(timer);
        timer = setTimeout(giveUp, GRACE_MS);
        this.link.write(`${JSON.stringify({ id, cancel: true } satisfies ClientFrame)}\n`);
      };
      const answer = (value: Reply | DesktopError): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        this.waiting.delete(id);
        resolve(value);
      };
      this.waiting.set(id, answer);
      signal?.addEventListener("abort", cancel, { once: true });
      this.link.write(line);
    });
  }

  private take(line: string): void {
    try {
      const frame: HostFrame = JSON.parse(line);
      if ("hello" in frame) this.checkEpoch(frame.hello);
      else if (frame.id === null) this.lost(rejection(frame));
      else this.waiting.get(frame.id)?.(frame.reply);
    } catch {
      this.lost(new DesktopError("DESKTOP_PROTOCOL_MISMATCH", "What answered is not a desktop host."));
    }
  }

  private checkEpoch(hello: Greeting["hello"]): void {
    if (hello.epoch === EPOCH) {
      this.greet.resolve(hello);
      return;
    }
    const message = `The host speaks protocol ${hello.epoch}, and this client ${EPOCH}.`;
    this.lost(new DesktopError("DESKTOP_PROTOCOL_MISMATCH", message, "Run: desktop host stop"));
  }
}

function rejection({ error: { code, message } }: Rejection): DesktopError {
  if (code === "busy") return new DesktopError("HOST_BUSY", message, "Run fewer commands at once.");
  if (code === "peer_denied") return new DesktopError("PEER_DENIED", message, "Run: desktop doctor");
  return new DesktopError("INVALID_REQUEST", message);
}

/** The reply for a request that no host answered. */
export async function failure<O extends Op>(
  op: O,
  error: ErrorBody,
  outcome: typeof refused,
): Promise<Reply<O>> {
  // Loaded late: the table of operations is no part of a command's start-up.
  const { isActionOp } = await import("../protocol/requests.ts");
  return (isActionOp(op) ? outcome(op as ActionOp, error) : { error }) as Reply<O>;
}

export const CANCELLED_UNSENT = {
  code: "CANCELLED",
  message: "Cancelled before anything was sent.",
} as const;

/** Waits for `event` to settle or `signal` to abort, and gives whether it has aborted. */
export function abortedBefore(event: Promise<unknown>, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (): void => {
      signal?.removeEventListener("abort", settle);
      resolve(signal?.aborted ?? false);
    };
    if (signal?.aborted) return settle();
    signal?.addEventListener("abort", settle);
    event.then(settle, settle);
  });
}
