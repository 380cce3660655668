const MIB = 2 ** 20;
/** Longer than the gap between two commands of a script, which should not wait for a collection. */
const QUIET_MS = 500;
/** Less growth than this is not worth a pause. */
const GROWTH_BYTES = { quiet: 24 * MIB, busy: 6 * MIB };
/** Only above this does a request that is under way have to wait for a collection. */
const HIGH_BYTES = 115 * MIB;
/** A request must have run this long to start one, so that quick commands stay quick. */
const BUSY_MS = 200;

/** A long walk leaves more garbage than Bun hands back by itself. This collects it. */
export class Collector {
  private timer?: Timer;
  private lowestBytes = process.memoryUsage.rss();

  busy(): void {
    clearTimeout(this.timer);
    this.timer = setInterval(() => this.collect(GROWTH_BYTES.busy, HIGH_BYTES), BUSY_MS).unref();
  }

  quiet(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.collect(GROWTH_BYTES.quiet), QUIET_MS).unref();
  }

  private collect(growthBytes: number, aboveBytes = 0): void {
    const bytes = process.memoryUsage.rss();
    this.lowestBytes = Math.min(this.lowestBytes, bytes);
    if (bytes < aboveBytes || bytes - this.lowestBytes < growthBytes) return;
    Bun.gc(true);
    this.lowestBytes = process.memoryUsage.rss();
  }
}
