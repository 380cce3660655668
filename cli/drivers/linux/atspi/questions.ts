import type { Call } from "./connection.ts";
import type { Peer } from "./peer.ts";

/** Below this a read waits more than the app works. Above it, a wrong guess costs too much. */
const MOST_QUESTIONS = 2_000;
const MOST_KINDS = 16;

interface Question {
  key: string;
  peer: Peer;
  call: Call;
}

const keyOf = ({ destination, path, member, body }: Call): string =>
  `${destination}${path} ${member} ${body}`;

/** The calls of one read. Some may have been sent before the read came to them. */
export class Questions {
  private readonly early = new Map<string, Promise<unknown[]>>();
  /** Kept between `askAhead` and `finish`. */
  private asked?: Question[];

  askAhead(questions: Question[]): void {
    this.asked = [];
    for (const { key, peer, call } of questions) {
      if (!peer.reads.isOpen) continue;
      const answer = peer.reads.call(call);
      // The object may be gone, and then nobody comes for this.
      answer.catch(() => {});
      this.early.set(key, answer);
    }
  }

  /** Gives what was asked, and drops the answers that nobody came for: they are getting old. */
  finish(): Question[] {
    const { asked = [] } = this;
    this.asked = undefined;
    this.early.clear();
    return asked;
  }

  ask(peer: Peer, call: Call): Promise<unknown[]> {
    // ATK never gives a path to a second object, and shrugs at one that is gone. Qt does neither.
    if (!this.asked || peer.toolkit !== "gtk3" || this.asked.length > MOST_QUESTIONS)
      return peer.reads.call(call);
    const key = keyOf(call);
    this.asked.push({ key, peer, call });
    const answer = this.early.get(key);
    this.early.delete(key);
    return answer ?? peer.reads.call(call);
  }
}

/**
 * A read learns what to ask from each answer, so it takes dozens of round trips. A window seldom changes its
 * shape, so the questions of the last read of a kind go out together as the next begins. No answer is kept.
 */
export class UsualQuestions {
  private readonly lastAsked = new Map<string, Question[]>();

  async during<T>(kind: string, questions: Questions, read: () => Promise<T>): Promise<T> {
    questions.askAhead(this.lastAsked.get(kind) ?? []);
    this.lastAsked.delete(kind);
    try {
      return await read();
    } finally {
      const asked = questions.finish();
      if (asked.length <= MOST_QUESTIONS) this.lastAsked.set(kind, asked);
      for (const [other, [first]] of this.lastAsked) {
        if (this.lastAsked.size > MOST_KINDS || !first?.peer.reads.isOpen) this.lastAsked.delete(other);
      }
    }
  }
}
