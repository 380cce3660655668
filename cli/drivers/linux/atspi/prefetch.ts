import type { Call } from "./dbus/connection.ts";
import type { Peer } from "./peer.ts";

/** Below this a read waits more than the app works. Above it, a wrong guess costs too much. */
const MAX_CALLS = 2_000;
const MAX_KINDS = 16;
/** An app answers in turn, so this is how many calls of a read in the background any other call may wait for. */
const BACKGROUND_CALLS = 16;

interface SentCall {
  key: string;
  peer: Peer;
  call: Call;
}

const keyOf = ({ destination, path, member, body }: Call): string =>
  `${destination}${path} ${member} ${body}`;

/** The calls of one read. Some may have been sent before the read came to them. */
export class ReadCalls {
  private readonly early = new Map<string, Promise<unknown[]>>();
  /** Kept between `askAhead` and `finish`. */
  private asked?: SentCall[];
  isInBackground = false;
  /** In the background: how many calls are out, and those that wait for their turn. */
  private out = 0;
  private readonly waiting: (() => void)[] = [];

  get isAskingAhead(): boolean {
    return this.asked !== undefined;
  }

  askAhead(calls: SentCall[]): void {
    this.asked = [];
    for (const { key, peer, call } of calls) {
      if (!peer.reads.isOpen) continue;
      const answer = peer.reads.call(call);
      // The object may be gone, and then nobody comes for this.
      answer.catch(() => {});
      this.early.set(key, answer);
    }
  }

  /** Gives what was asked, and drops the answers that nobody came for: they are getting old. */
  finish(): SentCall[] {
    const { asked = [] } = this;
    this.asked = undefined;
    this.early.clear();
    return asked;
  }

  ask(peer: Peer, call: Call): Promise<unknown[]> {
    if (this.isInBackground) return this.askInTurn(peer, call);
    if (!this.asked || !peer.toolkit.allowsPrefetch || this.asked.length > MAX_CALLS)
      return peer.reads.call(call);
    const key = keyOf(call);
    this.asked.push({ key, peer, call });
    const answer = this.early.get(key);
    this.early.delete(key);
    return answer ?? peer.reads.call(call);
  }

  private async askInTurn(peer: Peer, call: Call): Promise<unknown[]> {
    if (this.out < BACKGROUND_CALLS) this.out++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    return peer.reads.call(call).finally(() => {
      const next = this.waiting.shift();
      if (next) next();
      else this.out--;
    });
  }
}

/**
 * A read learns what to ask from each answer, so it takes dozens of round trips. A window seldom changes its
 * shape, so the calls of the last read of a kind go out together as the next begins. No answer is kept.
 */
export class Prefetcher {
  private readonly lastAsked = new Map<string, SentCall[]>();

  async during<T>(kind: string, calls: ReadCalls, read: () => Promise<T>): Promise<T> {
    if (calls.isAskingAhead) return read();
    calls.askAhead(this.lastAsked.get(kind) ?? []);
    this.lastAsked.delete(kind);
    try {
      return await read();
    } finally {
      const asked = calls.finish();
      if (asked.length <= MAX_CALLS) this.lastAsked.set(kind, asked);
      for (const [other, [first]] of this.lastAsked) {
        if (this.lastAsked.size > MAX_KINDS || !first?.peer.reads.isOpen) this.lastAsked.delete(other);
      }
    }
  }
}
