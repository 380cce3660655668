import { LIMITS } from "../../protocol/limits.ts";
import type { Ref } from "../../protocol/model.ts";
import type { RecordedStep } from "../../protocol/results.ts";
import type { Seen, Where } from "./targets.ts";

type StepRequest = NonNullable<RecordedStep["request"]>;

export const MOST_NOTCHES = 20;

/** What the script still owes for the steps so far. */
interface Owed {
  /**
   * Controls that the user focused, each with the step that does so. A replayed press or `type` leaves the
   * focus alone, which matters only if keys follow.
   */
  focus: { ref: Ref; windowId: number; step: RecordedStep }[];
  /** The dialog of the last step, and the step that waits for it to go. */
  dialog?: { pid: number; id: number; gone: RecordedStep };
}

/** A place in a transcript to go back to. */
export interface Mark {
  length: number;
  last?: RecordedStep;
  owed: Owed;
}

/** The steps of a recording. Input is written as it comes, and rewritten once it turns out to be part of more. */
export class Transcript {
  owed: Owed = { focus: [] };
  private readonly steps: RecordedStep[] = [];
  /** The index of the first step that has changed since `takeChanges`. */
  private changedFrom?: number;

  get length(): number {
    return this.steps.length;
  }

  get hasChanges(): boolean {
    return this.changedFrom !== undefined;
  }

  mark(): Mark {
    return { length: this.length, last: this.steps.at(-1), owed: this.owed };
  }

  rewind({ length, last, owed }: Mark): void {
    this.owed = owed;
    if (last && this.steps[length - 1] !== last) this.replaceFrom(length - 1, last);
    else if (this.length > length) this.replaceFrom(length);
  }

  write(step: RecordedStep): void {
    const last = this.steps.at(-1);
    const isPlain = (each: RecordedStep): boolean => !each.problem && !each.secret;
    const both =
      last?.request && step.request && isPlain(last) && isPlain(step) && merged(last.request, step.request);
    if (both) this.replaceFrom(this.length - 1, { request: both });
    else this.replaceFrom(this.length, step);
  }

  oweFocus({ item, view }: Seen, target: Where & { selector: string }): void {
    const step = { request: { op: "perform", ...target, action: "focus" } } as const;
    const owed = { ref: item.node.ref, windowId: view.window.info.id, step };
    // Only the last few can still have the focus.
    this.owed = { ...this.owed, focus: [...this.owed.focus.slice(-8), owed] };
  }

  oweWait(dialog: Owed["dialog"]): void {
    this.owed = { ...this.owed, dialog };
  }

  /** Before keys to that window: gives the focus to the first of these controls that is there and is owed it. */
  payFocus(windowId: number | undefined, refs: (Ref | undefined)[]): void {
    const there = this.owed.focus.filter((each) => each.windowId === windowId);
    const [owed] = refs.flatMap((ref) => there.findLast((each) => each.ref === ref) ?? []);
    if (owed) this.write(owed.step);
    this.owed = { ...this.owed, focus: [] };
  }

  takeChanges(): { from: number; steps: RecordedStep[] } {
    const from = this.changedFrom ?? this.length;
    this.changedFrom = undefined;
    return { from, steps: this.steps.slice(from) };
  }

  private replaceFrom(index: number, ...steps: RecordedStep[]): void {
    this.steps.splice(index, Infinity, ...steps);
    this.changedFrom = Math.min(this.changedFrom ?? index, index);
  }
}

/** One request that does the work of both, if there is one. */
function merged(first: StepRequest, next: StepRequest): StepRequest | undefined {
  const differOnlyIn = (field: string): boolean =>
    Bun.deepEquals({ ...first, [field]: 0, timeout_ms: 0 }, { ...next, [field]: 0, timeout_ms: 0 });
  if (first.op === "key" && next.op === "key" && differOnlyIn("chords")) {
    const chords = [...(first.chords ?? []), ...(next.chords ?? [])];
    // What follows a shortcut or Enter may be meant for what that opens.
    const isDone = /^(?!shift).+\+|^enter$|^f\d/.test(first.chords?.at(-1) ?? "");
    return isDone || chords.length > LIMITS.chords ? undefined : { ...first, chords };
  }
  if (first.op === "scroll" && next.op === "scroll" && differOnlyIn("amount")) {
    const amount = (first.amount ?? 0) + (next.amount ?? 0);
    return amount > MOST_NOTCHES ? undefined : { ...first, amount };
  }
  if (first.op === "insert" && next.op === "insert" && differOnlyIn("text")) {
    const text = first.text + next.text;
    return text.length > LIMITS.keyedLength ? undefined : { ...first, text };
  }
  return undefined;
}
