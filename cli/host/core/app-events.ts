import type { Ref } from "../../protocol/model.ts";
import { type Allowed, keyOf } from "./access.ts";
import { within } from "./job.ts";

/** After an event the looks go on for a while, ever more slowly: a toolkit may tell of a change before it shows. */
const FIRST_PAUSE_MS = 25;
const SLOWING = 4;
/** The longest pause where no app sends events, as while the app has yet to start. */
const POLL_MS = 400;
/** The longest pause while pixels are looked at. */
const PIXELS_MS = 200;
/** No toolkit tells of every change, so even a silent app is looked at this often, if that is cheap enough. */
const IDLE_MS = 2_000;
/** While nothing happens, a pause is at least this many times as long as the processor time of a look. */
const IDLE_RATIO = 500;
/** However many events come, looks are this far apart, or as far as one takes. */
const REST_MS = 20;
/** An app that is killed sends no event. */
const ALIVE_MS = 500;

/** Tells a loop that looks at an app when to look again: soon after the app's own events, and else seldom. */
export class AppEvents {
  private readonly subscriptions = new Map<string, { allowed: Allowed; end(): void }>();
  private news = Promise.withResolvers<true>();
  private pauseMs = FIRST_PAUSE_MS;
  private lookBegan = clocks();
  private isClosed = false;
  private readonly timer = setInterval(() => this.dropEnded(), ALIVE_MS).unref();

  constructor(private readonly onChange?: (ref: Ref) => void) {}

  /** Call it after each look, with the processes that were looked at. Resolves within `mostMs`. */
  async untilNextLook(processes: Allowed[], mostMs = Infinity): Promise<void> {
    const endsAt = performance.now() + mostMs;
    const { wallMs, cpuMs } = clocks();
    const lookMs = wallMs - this.lookBegan.wallMs;
    const costMs = Math.min(cpuMs - this.lookBegan.cpuMs, lookMs);
    const followed = this.subscriptions.size;
    const areHeard = await Promise.all(processes.map((each) => this.follow(each)));
    const isHeard = processes.length > 0 && !areHeard.includes(false);
    const idleMs = Math.max(IDLE_MS, costMs * IDLE_RATIO);
    // Something may have changed between the look and a new subscription.
    const isNew = this.subscriptions.size > followed;
    const seesPixels = processes.some(({ drawn }) => drawn.hasLooked);
    const pauseMs = isNew ? 0 : Math.min(this.pauseMs, seesPixels ? PIXELS_MS : isHeard ? idleMs : POLL_MS);
    const left = (): number => Math.max(endsAt - performance.now(), 0);
    const restMs = Math.max(REST_MS, lookMs);
    const [hasNews] = await Promise.all([
      within(Math.min(pauseMs, left()), this.news.promise),
      Bun.sleep(Math.min(restMs, left())),
    ]);
    if (hasNews) this.pauseMs = FIRST_PAUSE_MS * SLOWING;
    else this.pauseMs = isNew ? idleMs / SLOWING : pauseMs * SLOWING;
    this.news = Promise.withResolvers();
    this.lookBegan = clocks();
  }

  [Symbol.dispose](): void {
    this.isClosed = true;
    clearInterval(this.timer);
    for (const { end } of this.subscriptions.values()) end();
    this.subscriptions.clear();
    this.news.resolve(true);
  }

  /** False where the app's events cannot be had. */
  private async follow(allowed: Allowed): Promise<boolean> {
    const { app, driver } = allowed;
    if (this.isClosed || this.subscriptions.has(keyOf(app))) return true;
    const hear = (ref?: Ref): void => {
      this.news.resolve(true);
      if (ref) this.onChange?.(ref);
    };
    const end = await driver.subscribe?.(app, hear).catch(() => undefined);
    if (!end) return false;
    if (this.isClosed) end();
    else this.subscriptions.set(keyOf(app), { allowed, end });
    return true;
  }

  private dropEnded(): void {
    for (const [key, { allowed, end }] of this.subscriptions) {
      const drop = (isRunning: boolean): void => {
        if (isRunning || !this.subscriptions.delete(key)) return;
        end();
        this.news.resolve(true);
      };
      allowed.driver.isRunning(allowed.app).then(drop, () => {});
    }
  }
}

function clocks(): { wallMs: number; cpuMs: number } {
  const { user, system } = process.cpuUsage();
  return { wallMs: performance.now(), cpuMs: (user + system) / 1000 };
}
