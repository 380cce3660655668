import type { Call } from "./connection.ts";
import type { Peer } from "./peer.ts";

/** Below this a walk waits more than the app works. Above it, a wrong guess costs too much. */
const MOST_QUESTIONS = 2_000;
const MOST_WINDOWS = 16;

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
  /** Kept from `askAhead` on. */
  asked?: Question[];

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
 * A walk learns what to ask from each answer, so it takes dozens of round trips. A window seldom changes its
 * shape, so the questions of its last walk go out together as the next begins. No answer is ever kept.
 */
export class UsualQuestions {
  private readonly lastAsked = new Map<string, Question[]>();

  async during<T>(kind: string, questions: Questions, walk: () => Promise<T>): Promise<T> {
    questions.askAhead(this.lastAsked.get(kind) ?? []);
    this.lastAsked.delete(kind);
    const result = await walk();
    const { asked = [] } = questions;
    if (asked.length <= MOST_QUESTIONS) this.lastAsked.set(kind, asked);
    const [oldest] = this.lastAsked.keys();
    if (oldest && this.lastAsked.size > MOST_WINDOWS) this.lastAsked.delete(oldest);
    return result;
  }
}
