import type { UserInput } from "../../drivers/driver.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node, Ref } from "../../protocol/model.ts";
import type { RecordedStep } from "../../protocol/results.ts";
import type { Modifier } from "../../protocol/vocabulary.ts";
import { ancestorsOf, isLong } from "../../tree/items.ts";
import { takesTypedText } from "../actions/keys.ts";
import { takesText } from "../actions/text-fields.ts";
import type { AppWindow } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import type { AppHistory, Focus, View } from "./history.ts";
import type { Scene } from "./scene.ts";
import { nameSeen, type Seen, type Where, whereOf } from "./targets.ts";
import type { Mark } from "./transcript.ts";

export type KeyInput = Extract<UserInput, { type: "key" }>;

export const MOVES_CARET = /^((ctrl|alt|cmd)\+)?(shift\+)?(left|right|home|end)$/;
const USES_CLIPBOARD = /^(ctrl|cmd)\+[cxv]$|^(ctrl|shift)\+insert$|^shift\+delete$/;
const UNKNOWN = "\ufffd";
const HIDDEN = "The system hides the keys of a password field. If you pressed Enter or Tab there, add that.";
const SHORT_NAMES = { control: "ctrl", option: "alt", command: "cmd", shift: "shift" };
/** How long a field gets to show the last key. */
const ECHO_MS = 300;
const LATE_ECHO_MS = 2_500;
const PROOF_LENGTH = 4;
/** A longer text is a document, which a script adds to and does not replace. */
const LONGEST_REPLACED = 200;

export const modifierNames = (modifiers: Modifier[]): string[] => modifiers.map((held) => SHORT_NAMES[held]);

export function chordOf({ key, modifiers, text }: KeyInput): string {
  if (text && text !== "\n") return text === " " ? "space" : text;
  return [...modifierNames(modifiers), key === " " ? "space" : key].join("+");
}

/** A few characters are in almost any text, so they count only where they end a line. */
function timesShown(typed: string, screen: string): number {
  if (typed.length >= PROOF_LENGTH) return screen.split(typed).length - 1;
  return screen.split("\n").filter((line) => line.trimEnd().endsWith(typed.trimEnd())).length;
}

/** Keys in a row that went to one control. They stay in memory only until they are written as a step. */
export class Typing {
  readonly keys: KeyInput[] = [];
  /** Whether the transcript has steps for all of `keys`. */
  isWritten = false;
  private readonly mark: Mark;
  /** The scene as the first key found it. */
  private readonly earlier: Pick<Scene, "approach" | "touched" | "typed" | "inputAt">;
  private readonly focusBefore?: Focus;
  /** The field as it was before the first key. It is kept, since the history forgets. */
  private field?: Seen;
  private isSecret = false;
  /** The input that followed the keys. */
  private end?: UserInput;
  /** What had the focus before the input that came before the keys. */
  private readonly earlierFocus?: Ref;

  constructor(
    private readonly scene: Scene,
    readonly history: AppHistory,
    private readonly startedAt: number,
    /** A menu may have taken the keys and closed before it was seen. */
    private readonly mayBeInMenu: boolean,
  ) {
    this.mark = scene.transcript.mark();
    this.earlier = { ...scene };
    this.earlierFocus = history.focus.before(scene.inputAt)?.node?.ref;
    this.focusBefore = history.focus.before(startedAt);
  }

  get lastKeyAt(): number {
    return this.keys.at(-1)?.time ?? this.startedAt;
  }

  /** When the next input came, even if it is not read yet. Later readings may show its effect too. */
  private get endedAt(): number {
    return this.end?.time ?? this.scene.nextInputAt;
  }

  add(key: KeyInput): void {
    this.keys.push(key);
    this.isWritten = false;
  }

  /** Whether Enter at that time made a new line in the field, where it might have sent a form. */
  async breaksLine(time: number): Promise<boolean> {
    const { history } = this;
    const typed = this.typed() ?? "";
    const line = `${typed.slice(typed.lastIndexOf("\n") + 1)}\n`;
    const node = (await this.lastFocus(time))?.node;
    if (!node?.editable || node.secure || node.role !== "textField") return false;
    if (typed.includes("\n")) return true;
    await history.focusAfter(time + (node.lagMs ?? 0));
    return history.focus
      .since(time)
      .some((each) => each.node?.ref === node.ref && each.node.value?.includes(line));
  }

  /**
   * Writes what the keys did, in place of what it wrote before. `end` is the input that followed.
   * Gives true if the step includes that input.
   */
  async write(end?: UserInput): Promise<boolean> {
    const { scene, history } = this;
    this.end = end;
    const typed = this.typed();
    const nextChord = end?.type === "key" ? chordOf(end) : "";
    const endsWithEnter = nextChord === "enter";
    // A `type` leaves the caret at the end, and nothing selected.
    const needsCaret =
      USES_CLIPBOARD.test(nextChord) && this.keys.some((key) => MOVES_CARET.test(chordOf(key)));
    if (this.isWritten && !needsCaret && !(endsWithEnter && this.field?.item.node.role === "cell"))
      return false;

    const echo = await this.echoOf(typed, await this.lastFocus());
    // More has been read while it waited for the echo.
    const focus = await this.lastFocus();
    const { window, node } = echo ?? focus ?? {};
    const isHidden = this.keys.some(({ hidden }) => hidden);
    this.isSecret ||= isHidden || node?.secure === true || (!echo && (await this.mayBeSecret(typed, focus)));
    const ref = (await this.cellBefore())?.ref ?? node?.ref;
    if (window && ref && this.field?.item.node.ref !== ref) this.field = await this.seen(window, ref);
    const { field } = this;
    scene.transcript.rewind(this.mark);
    scene.touched = ref;
    this.isWritten = true;
    const where = window ? whereOf(history, window) : { app: history.name };

    const isFocusSure = echo !== undefined || (focus !== undefined && focus.began >= this.earlier.inputAt);
    const focused = isFocusSure ? [ref] : [ref, this.earlier.touched];

    if (node?.secure && field && (await this.type(field, { text: "", secure: true }))) return false;
    if (this.isSecret) {
      scene.transcript.payFocus(window?.info.id, focused);
      const request = { op: "insert", ...where, text: "", secure: true, method: "keys" } as const;
      const problem = node?.secure
        ? undefined
        : "The app did not show what you typed here, so the script asks for it.";
      scene.transcript.write({ request, secret: true, problem });
      return false;
    }
    if (field?.item.node.role === "cell") {
      const isEntry = endsWithEnter && typed && !typed.includes(UNKNOWN);
      if (isEntry && (await this.type(field, { text: typed }))) return true;
    } else if (field && !needsCaret) {
      const text = this.valueOf(field, typed, echo);
      if (text !== undefined && (await this.type(field, { text }))) return false;
    }
    scene.transcript.payFocus(window?.info.id, focused);
    const receiver = field?.item.node ?? node;
    const isText = receiver && takesTypedText(receiver) && (echo || !this.mayBeInMenu);
    for (const run of isText ? runsOf(this.keys) : this.keys) {
      const steps = Array.isArray(run) ? insertSteps(where, run) : [keyStep(where, run)];
      for (const step of steps) scene.transcript.write(step);
    }
    return false;
  }

  /** What the keys spell. Undefined if they did more than type and take back. */
  private typed(): string | undefined {
    const [run = [], ...more] = runsOf(this.keys);
    return Array.isArray(run) && more.length === 0 ? run.join("") : undefined;
  }

  /** Where the keys went: by the last reading of the focus while they came, else by the nearest one. */
  private async lastFocus(time?: number): Promise<Focus | undefined> {
    const { focus } = this.history;
    await this.history.focusAfter(this.lastKeyAt);
    const endedAt = time ?? this.endedAt;
    const during = focus.since(this.startedAt).filter(({ ended }) => ended <= endedAt);
    const { focusBefore: before, earlier } = this;
    const isCurrent = before && before.began >= earlier.inputAt + (before.node?.lagMs ?? 0);
    const begun = focus.since(this.startedAt).filter(({ began }) => began < endedAt);
    return during.at(-1) ?? (isCurrent ? before : (begun[0] ?? before));
  }

  /** The field that shows the typed text, once it does. That proves that the text is no password. */
  private async echoOf(typed: string | undefined, focus: Focus | undefined): Promise<Focus | undefined> {
    if (!typed || !focus) return undefined;
    const { history, lastKeyAt, earlier } = this;
    const { id } = focus.window.info;
    const lagMs = history.viewsOf(id).all.at(-1)?.lagMs ?? 0;
    // A page may go on naming the field that the user has left.
    const mayBeStale = lagMs > 0 && focus.node?.ref === this.earlierFocus;
    if (focus.node?.secure && !mayBeStale && focus.ended <= this.endedAt) return undefined;
    const shows = (node: Node | null): boolean =>
      Boolean(node?.editable && !node.secure && node.value?.includes(typed)) &&
      // The late echo of earlier keys may hold the same text.
      !(node?.ref === earlier.typed?.ref && node?.value === earlier.typed?.text);
    const inFocus = (): Focus | undefined => {
      const all = history.focus.since(lastKeyAt).filter(({ node }) => shows(node));
      // An app may go on to complete the text.
      return (
        all.findLast(({ ended }) => ended <= this.endedAt) ??
        all.find(({ node }) => node?.ref === focus.node?.ref)
      );
    };
    const found = await poll(lastKeyAt + ECHO_MS + lagMs - performance.now(), async () => inFocus());
    if (found || !(focus.node?.editable || lagMs > 0)) return found;

    // The focus had moved on by the time that it was read.
    const before = history.viewsOf(id).before(this.startedAt);
    const isNew = ({ ref, value }: Node): boolean =>
      before?.items.find(({ node }) => node.ref === ref)?.node.value !== value;
    const inView = (view: View): Focus | undefined => {
      const changed = view.items.filter(({ node }) => shows(node) && isNew(node));
      const exact = changed.filter(({ node }) => node.value === typed);
      const item =
        changed.find(({ node }) => node.ref === focus.node?.ref) ??
        (exact.length === 1 ? exact[0] : undefined);
      return item && { ...view, node: item.node };
    };
    const inViews = async () => history.viewsOf(id).since(lastKeyAt).map(inView).find(Boolean);
    await history.viewAfter(id, lastKeyAt + lagMs);
    // A busy page takes its keys long after they were pressed.
    return poll(lagMs > 0 ? lastKeyAt + LATE_ECHO_MS - performance.now() : 0, inViews);
  }

  /** Without an echo, keys are written out only where no password can have been asked for. */
  private async mayBeSecret(typed: string | undefined, focus?: Focus): Promise<boolean> {
    const { history, startedAt, lastKeyAt } = this;
    if (!this.keys.some(({ text }) => text?.trim())) return false;
    if (!focus || focus.window.info.unreadable) return true;
    const { node, window } = focus;
    if (node?.role === "terminal") {
      const { focusBefore: before } = this;
      if (!typed || before?.screen === undefined || before.node?.ref !== node.ref) return true;
      const { screen } = before;
      const isEchoed = async (): Promise<boolean> => {
        const now = await window.text(node).catch(() => null);
        return timesShown(typed, now?.text ?? "") > timesShown(typed, screen);
      };
      return !(await poll(ECHO_MS, isEchoed));
    }
    const during = history.focus.since(startedAt).filter(({ began }) => began < this.endedAt);
    if (during.some((each) => each.node?.secure)) return true;
    const values = during.flatMap((each) =>
      each.node?.ref === node?.ref && each.node?.editable ? [each.node.value] : [],
    );
    // The field was seen to take the first keys. A change alone may be the late echo of earlier ones.
    const start = typed?.slice(0, PROOF_LENGTH);
    if (start && values.some((value, index) => index > 0 && value !== values[0] && value?.includes(start)))
      return false;

    await history.lists.after(lastKeyAt);
    const lists = [
      history.lists.before(startedAt),
      ...history.lists.since(startedAt).filter(({ began }) => began < this.endedAt),
    ];
    const windows = lists.flatMap((list) => list?.windows.filter(({ focused }) => focused) ?? []);
    for (const id of new Set([window.info.id, ...windows.map((each) => each.id)])) {
      const views = [history.viewsOf(id).before(startedAt), await history.viewAfter(id, lastKeyAt)];
      const isHarmless = views.every((view) => !view?.items.some((item) => item.node.secure));
      if (!isHarmless || views.every((view) => !view)) return true;
    }
    return false;
  }

  /** A spreadsheet moves the focus to an editor as soon as a cell gets a key. */
  private async cellBefore(): Promise<Node | undefined> {
    const { focusBefore: before, earlier, history, startedAt } = this;
    if (this.field?.item.node.role === "cell") return this.field.item.node;
    const view = before && history.viewsOf(before.window.info.id).before(startedAt);
    const clicked = view?.items.find(({ node }) => node.ref === earlier.approach?.ref)?.node;
    const node = clicked ?? (before && before.began >= earlier.inputAt ? before.node : undefined);
    return node?.role === "cell" && node.editable ? node : undefined;
  }

  private async seen({ info }: AppWindow, ref: Ref): Promise<Seen | undefined> {
    const { history, startedAt } = this;
    const find = (view?: Seen["view"]): Seen | undefined => {
      const item = view?.items.find(({ node }) => node.ref === ref);
      return view && item && { history, view, item };
    };
    const before = find(history.viewsOf(info.id).before(startedAt));
    if (before) return before;
    await history.viewAfter(info.id, this.lastKeyAt);
    const after = history.viewsOf(info.id).all.flatMap((view) => find(view) ?? [])[0];
    return after && { ...after, unsure: true };
  }

  /** What a one-line field held after the keys. Undefined for a document, and where it is not known. */
  private valueOf(
    { item, unsure }: Seen,
    typed: string | undefined,
    echo: Focus | undefined,
  ): string | undefined {
    const { history, focusBefore, earlier, lastKeyAt } = this;
    const { node } = item;
    const isPart = ancestorsOf(item).some(({ node }) => node.editable && node.role !== "comboBox");
    if (!node.editable || isPart || node.rewritesTyping) return undefined;
    const was = (focusBefore?.node?.ref === node.ref ? focusBefore.node : unsure ? undefined : node)?.value;
    const settled = history.focus
      .since(lastKeyAt + (node.lagMs ?? 0))
      .findLast((each) => each.node?.ref === node.ref && each.ended <= this.endedAt)?.node?.value;
    const isKnown = typed !== undefined && !typed.includes(UNKNOWN);
    const spelt = isKnown && (was === "" || earlier.approach?.selectsAll) ? typed : undefined;
    // An input method or a mask makes other text of the keys. A field that only lags shows a part of them.
    const isOwn = settled !== undefined && settled !== was && !(isKnown && typed.startsWith(settled));
    // A late reading may also show what the next input did.
    const shown =
      echo && (echo.ended <= this.endedAt || echo.node?.value === typed) ? echo.node?.value : undefined;
    const value = shown ?? (isOwn ? settled : spelt);
    if (value === undefined || isLong(value) || value.includes("\n")) return undefined;
    return value === typed || (value.length <= LONGEST_REPLACED && !was?.includes("\n")) ? value : undefined;
  }

  private async type(field: Seen, entry: { text: string; secure?: true }): Promise<boolean> {
    const { scene } = this;
    const { approach, inputAt } = this.earlier;
    const { transcript } = scene;
    const { parent } = field.item;
    const named = !field.item.label && parent?.node.role === "comboBox" && parent.label ? parent : field.item;
    const target = await nameSeen({ ...field, item: named }, inputAt, takesText);
    if (!target) return false;
    const refs = [field.item, ...ancestorsOf(field.item)].slice(0, 2).map(({ node }) => node.ref);
    const isOnlyApproach = approach && (approach.ref === undefined || refs.includes(approach.ref));
    if (isOnlyApproach) transcript.rewind(approach.mark);
    const problem = this.keys.some(({ hidden }) => hidden) ? HIDDEN : undefined;
    transcript.write({ request: { op: "type", ...target, ...entry }, secret: entry.secure, problem });
    scene.typed = { ref: field.item.node.ref, text: entry.text };
    if (field.item.node.role === "cell") return true;
    // A field that the app focused by itself needs no step for that.
    const owed = isOnlyApproach || transcript.owed.focus.some(({ ref }) => refs.includes(ref));
    const { timeout_ms: _, ...place } = (owed && (await nameSeen(field, inputAt))) || {};
    if ("selector" in place) transcript.oweFocus(field, place);
    return true;
  }
}

/** Each run of keys that only type and take back, as the characters that it leaves. Other keys stand between the runs. */
function runsOf(keys: KeyInput[]): (string[] | KeyInput)[] {
  let run: string[] = [];
  const runs: (string[] | KeyInput)[] = [run];
  for (const key of keys) {
    if (key.text) run.push(key.text);
    else if (chordOf(key) !== "backspace" || run.pop() === undefined) {
      run = [];
      runs.push(key, run);
    }
  }
  return runs;
}

function keyStep(where: Where, key: KeyInput): RecordedStep {
  return key.text === UNKNOWN
    ? { problem: "No command can repeat this: you pressed a key that could not be read." }
    : { request: { op: "key", ...where, chords: [chordOf(key)] } };
}

function* insertSteps(where: Where, characters: string[]): Generator<RecordedStep> {
  for (const some of characters.values().chunks(LIMITS.keyedLength / 4)) {
    const text = some.join("");
    const problem = text.includes(UNKNOWN)
      ? "A key could not be read, and stands here as U+FFFD."
      : undefined;
    yield { request: { op: "insert", ...where, text }, problem };
  }
}
