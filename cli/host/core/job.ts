import { DesktopError } from "../../protocol/errors.ts";

const FIRST_POLL_MS = 5;
const SLOWEST_POLL_MS = 100;

/** The life of one request: it ends for its caller at a cancel or at its deadline. */
export class Job {
  /** Why the caller no longer waits, once that is so. */
  stopped?: DesktopError;
  readonly endsAt: number;
  private readonly waiters = new Set<(reason: DesktopError) => void>();
  private readonly timer: Timer;

  constructor(withinMs: number) {
    this.endsAt = Date.now() + withinMs;
    this.timer = setTimeout(() => {
      const message = `The app did not finish within ${Math.round(withinMs / 1000)} s.`;
      this.stop(new DesktopError("APP_UNRESPONSIVE", message, "Wait until it responds again."));
    }, withinMs);
  }

  get isOverdue(): boolean {
    return this.stopped?.code === "APP_UNRESPONSIVE" || Date.now() >= this.endsAt;
  }

  stop(reason: DesktopError): void {
    if (this.stopped) return;
    this.stopped = reason;
    for (const waiter of this.waiters) waiter(reason);
  }

  finish(): void {
    clearTimeout(this.timer);
  }

  checkpoint(): void {
    if (this.stopped) throw this.stopped;
  }

  /** Gives up on `work` when the job stops. The work itself goes on. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.stopped) reject(this.stopped);
      this.waiters.add(reject);
      work.then(resolve, reject).finally(() => this.waiters.delete(reject));
    });
  }

  /** Looks until there is an answer, or gives undefined after `withinMs`. */
  poll<T>(withinMs: number, look: () => Promise<T | undefined | false>): Promise<T | undefined> {
    return poll(withinMs, () => {
      this.checkpoint();
      return look();
    });
  }
}

/** As `Job.poll`, for watching an effect: that goes on after the caller has left. */
export async function poll<T>(
  withinMs: number,
  look: () => Promise<T | undefined | false>,
): Promise<T | undefined> {
  const end = performance.now() + withinMs;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 2, SLOWEST_POLL_MS)) {
    const answer = await look();
    if (answer !== undefined && answer !== false) return answer;
    const left = end - performance.now();
    if (left <= 0) return undefined;
    await Bun.sleep(Math.min(pause, left));
  }
}

/** The work's value, or undefined if it takes longer than `ms`. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function hasCode(error: unknown, ...codes: DesktopError["code"][]): error is DesktopError {
  return error instanceof DesktopError && codes.includes(error.code);
}
