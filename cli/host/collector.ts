/** Longer than the gap between two commands of a script, which should not wait for a collection. */
const QUIET_MS = 500;
/** Less growth than this is not worth a pause. */
const GROWTH_BYTES = 24 * 2 ** 20;

/** A long walk leaves more garbage than Bun hands back by itself. This collects it once the host is quiet. */
export class Collector {
  private timer?: Timer;
  private lowestBytes = process.memoryUsage.rss();

  busy(): void {
    clearTimeout(this.timer);
  }

  quiet(): void {
    this.timer = setTimeout(() => this.collect(), QUIET_MS).unref();
  }

  private collect(): void {
    const bytes = process.memoryUsage.rss();
    this.lowestBytes = Math.min(this.lowestBytes, bytes);
    if (bytes - this.lowestBytes < GROWTH_BYTES) return;
    Bun.gc(true);
    this.lowestBytes = process.memoryUsage.rss();
  }
}
