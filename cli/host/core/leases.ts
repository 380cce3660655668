import { DesktopError } from "../../protocol/errors.ts";

export interface LeaseTerms<T> {
  /** What messages call them. Their ids start with its first letter. */
  noun: string;
  most: number;
  /** One ends once its caller has not asked for this long. */
  idleMs: number;
  /** The answer to an id that has ended. */
  gone(): DesktopError;
  end(running: T): unknown;
}

/** What goes on between requests: watches, or recordings. A caller can die, so one that nobody asks about ends. */
export class Leases<T> {
  private readonly all = new Map<string, { running: T; callers: number; expiry: Timer }>();
  private starting = 0;

  constructor(private readonly terms: LeaseTerms<T>) {}

  /** Starts one, and gives its id. */
  async add(start: () => Promise<T>): Promise<string> {
    const { noun, most, idleMs } = this.terms;
    if (this.all.size + this.starting >= most)
      throw new DesktopError(
        "HOST_BUSY",
        `A host runs at most ${most} ${noun} at a time.`,
        "End one of them first.",
      );
    this.starting++;
    const running = await start().finally(() => this.starting--);
    const id = `${noun[0]}_${crypto.getRandomValues(new Uint8Array(8)).toHex()}`;
    const expire = (): unknown => lease.callers === 0 && this.end(id);
    const lease = { running, callers: 0, expiry: setTimeout(expire, idleMs).unref() };
    this.all.set(id, lease);
    return id;
  }

  has(id: string): boolean {
    return this.all.has(id);
  }

  /** It does not expire during `work`. It ends if that fails, as it does when the caller leaves. */
  async use<R>(id: string, work: (running: T) => Promise<R>): Promise<R> {
    const lease = this.all.get(id);
    if (!lease) throw this.terms.gone();
    lease.callers++;
    try {
      return await work(lease.running);
    } catch (error) {
      await this.end(id);
      throw error;
    } finally {
      lease.callers--;
      if (this.has(id)) lease.expiry.refresh();
    }
  }

  async end(id: string): Promise<void> {
    const lease = this.all.get(id);
    if (!lease) return;
    this.all.delete(id);
    clearTimeout(lease.expiry);
    await this.terms.end(lease.running);
  }

  async close(): Promise<void> {
    await Promise.all([...this.all.keys()].map((id) => this.end(id)));
  }
}
