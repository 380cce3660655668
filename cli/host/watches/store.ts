import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Watch } from "./watch.ts";

const ended = (): DesktopError =>
  new DesktopError("CANCELLED", "That watch has ended.", "Start another by naming the app.");

/** The watches that are running. A caller can die between two requests, so one that nobody asks about ends. */
export class WatchStore {
  private readonly watches = new Map<string, { watch: Watch; callers: number; expiry: Timer }>();

  add(watch: Watch): string {
    if (this.watches.size >= LIMITS.watches) {
      const message = `A host runs at most ${LIMITS.watches} watches at a time.`;
      throw new DesktopError("HOST_BUSY", message, "End one of them first.");
    }
    const id = `w_${crypto.getRandomValues(new Uint8Array(8)).toHex()}`;
    const expire = (): unknown => entry.callers === 0 && this.end(id);
    const entry = { watch, callers: 0, expiry: setTimeout(expire, LIMITS.unreadWatchMs).unref() };
    this.watches.set(id, entry);
    return id;
  }

  /** The watch does not expire during `work`. */
  async use<T>(id: string, work: (watch: Watch) => Promise<T>): Promise<T> {
    const entry = this.watches.get(id);
    if (!entry) throw ended();
    entry.callers++;
    try {
      return await work(entry.watch);
    } finally {
      entry.callers--;
      if (this.watches.has(id)) entry.expiry.refresh();
    }
  }

  end(id: string): void {
    const entry = this.watches.get(id);
    clearTimeout(entry?.expiry);
    entry?.watch.end(ended());
    this.watches.delete(id);
  }

  close(): void {
    for (const id of this.watches.keys()) this.end(id);
  }
}
