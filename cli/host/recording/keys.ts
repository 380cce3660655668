import type { UserInput } from "../../drivers/driver.ts";
import type { Ref } from "../../protocol/model.ts";
import { frontWindow } from "../actions/windows.ts";
import { AppWindow } from "../core/app-window.ts";
import { spellItem } from "../targets/recheck.ts";
import { type Clicks, newSetting } from "./clicks.ts";
import type { AppHistory } from "./history.ts";
import type { Scene } from "./scene.ts";
import { hasPopup, whereOf } from "./targets.ts";
import { chordOf, type KeyInput, MOVES_CARET, Typing } from "./typing.ts";

const ERASES = /^((ctrl|alt)\+)?(backspace|delete)$/;
const SELECTS_ALL = /^(ctrl|cmd)\+a$/;
const MOVES_FOCUS = /^(shift\+)?tab$/;
const OPENS_MENU = /^alt\+.$|^f10$/;

/** Turns keys into steps: typed text into one `type` or `insert`, a walk through a menu into one `menu`. */
export class Keys {
  typing?: Typing;

  constructor(
    private readonly scene: Scene,
    private readonly clicks: Clicks,
  ) {}

  /** Adds the key to the text that is being typed, or else writes that text. Gives true if the key is dealt with. */
  async continues(input: UserInput): Promise<boolean> {
    const { typing } = this;
    if (!typing) return false;
    if (input.type === "key" && input.pid === typing.history.allowed.app.pid) {
      const chord = chordOf(input);
      const isLineBreak = chord === "enter" && (await typing.breaksLine(input.time));
      if (input.text || isLineBreak || ERASES.test(chord) || MOVES_CARET.test(chord)) {
        typing.add(isLineBreak ? { ...input, text: "\n" } : input);
        return true;
      }
    }
    this.typing = undefined;
    const includesInput = await typing.write(input);
    this.scene.approach = undefined;
    if (includesInput) this.scene.touched = undefined;
    return includesInput;
  }

  async press(history: AppHistory, input: KeyInput): Promise<void> {
    const { scene } = this;
    const { transcript } = scene;
    const chord = chordOf(input);
    const windows = history.lists.before(input.time)?.windows ?? history.windows;
    const isInList =
      scene.opener?.kind === "comboBox" && !scene.opener.seen?.item.node.editable && hasPopup(windows);
    const mayBeInMenu = scene.opener?.kind === "menuBar" || isInList;
    if (mayBeInMenu && (await this.walk(history, chord, input.time))) return;
    // Alt with a letter may have opened no menu, but moved the focus to a field.
    const isInMenu = mayBeInMenu && scene.opener !== undefined;
    if (!isInMenu && (input.text || ERASES.test(chord))) {
      this.typing = new Typing(scene, history, input.time, mayBeInMenu);
      this.typing.add(input);
      scene.opener = undefined;
      return;
    }

    const mark = transcript.mark();
    const { approach } = scene;
    if (MOVES_FOCUS.test(chord))
      scene.approach = approach?.isOnlyTabs ? approach : { mark, isOnlyTabs: true };
    else if (SELECTS_ALL.test(chord))
      scene.approach = { mark, ...approach, selectsAll: true, isOnlyTabs: false };
    else if (MOVES_CARET.test(chord) && approach && !approach.isCell)
      scene.approach = { ...approach, selectsAll: false, isOnlyTabs: false };
    else scene.approach = undefined;
    const info = isInMenu ? undefined : frontWindow(windows);
    if (!isInMenu) {
      scene.opener = OPENS_MENU.test(chord) ? { mark, kind: "menuBar" } : undefined;
      transcript.payFocus(info?.id, await this.focusedAt(history, input.time));
    }
    scene.touched = undefined;
    const window = info && !hasPopup(windows) && new AppWindow(history.allowed, info, windows);
    const where = window ? whereOf(history, window) : { app: history.name };
    // Keys wait for nothing, and a dialog without a title cannot be asked for by --window.
    const root = window && history.viewsOf(window.info.id).before(input.time)?.items[0];
    if (root && !where.window && root.node.role !== "window" && transcript.owed.dialog?.id !== info?.id)
      transcript.write({ request: { op: "wait", ...where, selector: spellItem(root) } });
    transcript.write({ request: { op: "key", ...where, chords: [chord] } });
  }

  /** The controls that may have had the focus at that time, the likelier first. */
  private async focusedAt(history: AppHistory, time: number): Promise<(Ref | undefined)[]> {
    const { changedAt, touched } = this.scene;
    const before = history.focus.before(time);
    const ref = before?.node?.ref;
    const settledAt = changedAt + (before?.node?.lagMs ?? 0);
    if (!touched || (before && before.began >= settledAt)) return [ref];
    // Not every control takes the focus when it is clicked.
    const after = await history.focusAfter(settledAt);
    return after && after.node?.ref === ref ? [ref] : [touched, ref];
  }

  /** A key while a menu or a list may be open. Gives true if it has ended the walk, and is written. */
  private async walk(history: AppHistory, chord: string, time: number): Promise<boolean> {
    const { scene, clicks } = this;
    const { opener } = scene;
    const popups = history.popupsAt(time);
    if (!opener) return false;
    if (popups.length === 0 && !hasPopup((await history.lists.after(scene.inputAt))?.windows)) {
      scene.opener = undefined;
      return false;
    }
    if (chord === "escape" && popups.length === 1 && opener.title !== undefined) {
      scene.undoOpener();
      return true;
    }
    if (chord !== "enter") return false;
    const value = opener.seen && (await newSetting(opener.seen));
    if (opener.seen && value !== undefined) {
      scene.undoOpener();
      return clicks.set(opener.seen, value);
    }
    const view = popups[0] && history.viewsOf(popups[0].id).before(time);
    const marked = view?.items.filter(
      ({ node }) => node.role === "menuItem" && (node.selected || node.focused),
    );
    const isSure = view && view.began >= scene.inputAt && marked?.length === 1;
    const path = isSure && marked[0] && (await history.menus.pathOf(marked[0], opener.title));
    if (path) clicks.menu(history.name, path);
    return Boolean(path);
  }
}
