import { DesktopError, type ErrorCode } from "../../protocol/errors.ts";
import { tryLock } from "../../system/file-lock.ts";

const FIRST_POLL_MS = 5;
const SLOWEST_POLL_MS = 100;
/** A long wait ends this long before the deadline, so that its error can name the cause. */
const MARGIN_MS = 2_000;

/** Failures that can pass, so a wait tries again. */
// biome-ignore format: a table
const TRANSIENT: ErrorCode[] = [
  "APP_NOT_FOUND", "APP_UNRESPONSIVE", "WINDOW_NOT_FOUND", "ELEMENT_NOT_FOUND", "RESULT_INCOMPLETE",
  "ELEMENT_DISABLED", "TARGET_BLOCKED", "TARGET_CHANGED",
];

/** Waits between two looks, for at most this long. */
type Pause = (leftMs: number) => Promise<void>;

/** A failure that no wait can end, whatever its code: a process that has ended, say. */
export class LastingError extends DesktopError {}

/** The life of one request: it ends for its caller at a cancel or at its deadline. */
export class Job {
  /** Why the caller no longer waits, once that is so. */
  stopped?: DesktopError;
  /** Input may have reached an app. From here on nothing is tried again or reported as refused. */
  hasSent = false;
  endsAt: number;
  private readonly waiters = new Set<(reason: DesktopError) => void>();
  private timer: Timer;
  /** Time spent in `withClocksStopped`, which counts against no timeout. */
  private stoppedClocksMs = 0;

  constructor(private readonly withinMs: number) {
    this.endsAt = Date.now() + withinMs;
    this.timer = this.startTimer(withinMs);
  }

  private startTimer(afterMs: number): Timer {
    return setTimeout(() => {
      const message = `The app did not finish within ${Math.round(this.withinMs / 1000)} s.`;
      this.stop(new DesktopError("APP_UNRESPONSIVE", message, "Wait until it responds again."));
    }, afterMs);
  }

  /** Waits up to `mostMs` for something that is not the app's doing, with the job's clocks stopped. */
  async withClocksStopped(work: Promise<unknown>, mostMs: number): Promise<void> {
    const startedAt = Date.now();
    clearTimeout(this.timer);
    try {
      await this.race(within(mostMs, work));
    } finally {
      const tookMs = Date.now() - startedAt;
      this.endsAt += tookMs;
      this.stoppedClocksMs += tookMs;
      if (!this.stopped) this.timer = this.startTimer(this.endsAt - Date.now());
    }
  }

  get isOverdue(): boolean {
    return this.stopped?.code === "APP_UNRESPONSIVE" || Date.now() >= this.endsAt;
  }

  /** The longest that one step may still wait. */
  get timeLeftMs(): number {
    return this.endsAt - Date.now() - MARGIN_MS;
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
  poll<T>(
    withinMs: number,
    look: () => Promise<T | undefined | false>,
    pause?: Pause,
  ): Promise<T | undefined> {
    const lookUnlessStopped = () => {
      this.checkpoint();
      return look();
    };
    return poll(withinMs, lookUnlessStopped, pause, () => performance.now() - this.stoppedClocksMs);
  }

  /** Repeats `attempt` while it fails in a way that can pass and nothing is sent. Then throws the last failure. */
  async retry<T>(withinMs: number, attempt: () => Promise<T>, pause?: Pause): Promise<T> {
    let lastFailure: unknown;
    const look = async () => {
      try {
        return { value: await attempt() };
      } catch (error) {
        if (this.hasSent || error instanceof LastingError || !hasCode(error, ...TRANSIENT)) throw error;
        lastFailure = error;
        return undefined;
      }
    };
    const success = await this.poll(withinMs, look, pause);
    if (!success) throw lastFailure;
    return success.value;
  }

  /** Takes a lock that every host on this desktop shares. The result releases it. */
  async lock(path: string, what: string): Promise<() => void> {
    const unlock = await this.poll(this.timeLeftMs, async () => tryLock(path));
    if (unlock) return unlock;
    throw new DesktopError(
      "INPUT_BUSY",
      `Another action is using the ${what}.`,
      "Try again when it is done.",
    );
  }
}

/** As `Job.poll`, for watching an effect: that goes on after the caller has left. */
export async function poll<T>(
  withinMs: number,
  look: () => Promise<T | undefined | false>,
  pause?: Pause,
  now = (): number => performance.now(),
): Promise<T | undefined> {
  const end = now() + withinMs;
  for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(pauseMs * 2, SLOWEST_POLL_MS)) {
    const answer = await look();
    if (answer !== undefined && answer !== false) return answer;
    const left = end - now();
    if (left <= 0) return undefined;
    await (pause?.(left) ?? Bun.sleep(Math.min(pauseMs, left)));
  }
}

/** The work's value, or undefined if it takes longer than `ms`. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is DesktopError {
  return error instanceof DesktopError && codes.includes(error.code);
}
