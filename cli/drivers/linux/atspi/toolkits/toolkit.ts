import { parseChord } from "../../../../protocol/chords.ts";
import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Point, Rect } from "../../../../protocol/results.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import { contains, intersection, pointIn } from "../../../../tree/geometry.ts";
import type { FileDialog } from "../../../driver.ts";
import type { XWindow } from "../../x11/index.ts";
import type { Accessible } from "../accessible.ts";
import {
  ancestry,
  findShowing,
  hasArea,
  onScreen,
  type Placed,
  type Transform,
  UNCHANGED,
} from "../place.ts";
import { range } from "../visible-run.ts";
import { commonRoleOf, type NativeRole, nativeRoleSet, roleSet } from "../vocabulary.ts";

/** What an object is and is called, in terms that hold for every toolkit. */
export interface Identity {
  role: Role;
  name: string;
  /** Text that it holds besides its name. */
  text?: string;
  /** Whatever lies below it only repeats or decorates it. */
  isLeaf?: boolean;
}

/** An action under our name for it. `DoAction(index)` on `object` runs it. */
export interface Action {
  name: string;
  object: Accessible;
  index: number;
}

// biome-ignore format: a table
export const LEAVES = roleSet(
  "separator", "progressBar", "slider", "spinButton", "scrollBar", "checkbox", "radioButton", "switch",
);
// biome-ignore format: a table
export const PRESSABLE = roleSet(
  "button", "checkbox", "radioButton", "switch", "link", "menu", "menuItem", "comboBox",
);
/** These can hold the focus with no effect while a field is left. */
const FOCUS_RESTS = nativeRoleSet("push button", "color chooser");
export const RANGES = roleSet("slider", "spinButton", "scrollBar");
/** No other role is asked for its actions. */
// biome-ignore format: a table
export const MAY_ACT = roleSet(
  ...PRESSABLE, ...RANGES, "textField", "tab", "cell", "columnHeader", "rowHeader", "listItem", "treeItem", "image",
);
const UNORDERED = roleSet("group", "window", "dialog", "scrollArea", "alert", "statusBar");
const MAX_ACTIONS = 16;
// biome-ignore format: a table
const COMMON_ACTIONS = new Map([
  ["click", "press"], ["press", "press"], ["jump", "press"], ["check", "press"], ["uncheck", "press"],
  ["showmenu", "showMenu"], ["increment", "increment"], ["increase", "increment"], ["decrement", "decrement"],
  ["decrease", "decrement"], ["incrementline", "increment"], ["decrementline", "decrement"],
]);
/** These do nothing, act on an ancestor, or have a driver call of their own. Every web object has some. */
const IGNORED_ACTION = /^(|dodefault|clickancestor|click ancestor|showcontextmenu|setfocus|scroll\w+)$/;

/**
 * How to read AT-SPI as one app speaks it. This class takes the specification at its word, and each file
 * beside it overrides what one toolkit does otherwise. No other code asks which toolkit it has.
 */
export class Toolkit {
  /** The rules for the web pages that it shows. */
  readonly pages: Toolkit = this;
  /** Its extents count from the window, whose own position it does not know. */
  readonly measuresFromWindow: boolean = false;
  /** `GetAll` is safe and cheap, so descriptions and ids come with the name. */
  readonly answersGetAll: boolean = false;
  /** It never reuses an object's path and survives calls to one that is gone, so calls can be sent ahead. */
  readonly allowsPrefetch: boolean = false;
  /** Its tables hold bare cells, with no rows. */
  readonly hasGrids: boolean = false;
  /** Text offsets count UTF-16 units, not code points. */
  readonly countsUtf16: boolean = false;
  /** `GetText` takes an end beyond the text. */
  readonly clampsTextRange: boolean = false;
  /** It keeps numbers in single precision, so that 0.1 comes back as 0.10000000149. */
  readonly hasFloats: boolean = false;
  /** `SetSelection` works even while nothing is selected. */
  readonly alwaysHasSelection: boolean = false;
  /** The text around an element's children has no objects of its own. */
  readonly keepsTextInElements: boolean = false;
  readonly canGrabFocus: boolean = true;
  /** `ScrollTo` works, so no scroll bar has to be moved. */
  readonly scrollsOnRequest: boolean = false;
  /** How long after a scroll things are in their new places. */
  readonly layoutMs: number = 0;
  /** Every widget clips its children, not only one that scrolls. */
  readonly alwaysClips: boolean = false;
  /** The children of a disabled widget say that they are enabled. */
  readonly hidesInheritedDisabling: boolean = false;
  /** It shows file and print dialogs with another toolkit, and leaves those out of its tree. */
  readonly omitsSystemDialogs: boolean = false;
  /** The object of each X window, by its id. It is kept where an app may stop listing a window that is open. */
  readonly toplevelPaths?: Map<number, string>;

  /** Hears of each object that an answer names. */
  noteObject?(path: string): void;
  /** Hears of each selection that we ask for, in the toolkit's offsets. */
  noteSelection?(object: Accessible, start: number, end: number): void;
  /** Corrects and completes a node that was read by the common rules. */
  refine?(node: Node, placed: Placed, isFull: boolean): unknown;
  cleanText?(text: string): string;
  /** What a parent's text holds in place of this child, where that is not the usual mark. */
  copyInParent?(child: Accessible): Promise<string | undefined>;
  /** Whether a box of this height, given for the text around an offset, says too little of where that is drawn. */
  misplacesText?(object: Accessible, offset: number, height: number): Promise<boolean>;
  /** Whether an object that still answers is no longer in its window. `chain` is it and its ancestors. */
  isDetached?(chain: Accessible[], reachesTop: boolean): Promise<boolean>;
  /** Children that are not found by the common rules. */
  ownChildren?(placed: Placed, role: Role, reach: Visibility): Promise<Accessible[] | undefined>;
  /** Whether it holds more than it has made objects for. */
  hasUnmadeRows?(list: Placed, count: number): Promise<boolean>;
  /** Whether `ScrollTo` leaves this element where it is, so that only the wheel brings it into view. */
  ignoresScrolling?(placed: Placed): boolean;
  listsInReverse?(placed: Placed): boolean;
  /** Whether it makes a new object each time that it is asked for a cell of this table. */
  remakesCells?(table: Placed): boolean;
  /** A menu that is neither a toplevel nor anyone's child. */
  findLooseMenu?(
    window: Accessible,
    popup: XWindow,
    transform: Transform,
    taken: Set<Accessible>,
  ): Promise<Accessible | undefined>;
  /** The focused field that edits an entry in place, where the table does not list it among its children. */
  findCellEditor?(window: Accessible): Promise<Accessible | undefined>;
  /** The browser's own dialog that blocks a page, such as an alert, where the page would still take actions. */
  dialogOver?(page: Placed): Promise<Accessible | undefined>;
  /** Waits for the reply to an action, where that may never come. */
  awaitAction?(reply: Promise<void>): Promise<void>;
  /** Waits until a press that was answered has also happened. */
  pressLanded?(button: Accessible): Promise<void>;
  countControls?(area: Accessible, label: string): Promise<number | undefined>;
  /** The parts of this window, if it is the toolkit's own Open or Save dialog. */
  fileDialog?(window: Accessible): Promise<FileDialog | null>;

  extentsOfToplevel(toplevel: Accessible): Promise<Rect | undefined> {
    return toplevel.extents();
  }

  /** For a toplevel that gives these extents and fills this X window. */
  transformOf(extents: Rect, { bounds }: XWindow): Transform {
    // The toolkit rounds its sizes. Scale factors come in steps of 5 %, except one that Qt takes from the screen's DPI.
    const exact = bounds.width / extents.width;
    const stepped = Math.round(20 * exact) / 20;
    const fits = (scale: number): boolean =>
      Math.hypot(extents.width * scale - bounds.width, extents.height * scale - bounds.height) <= scale + 1;
    const scale = fits(exact) && !fits(stepped) ? exact : stepped;
    const isResizing = Math.abs(extents.height * scale - bounds.height) > 0.03 * bounds.height + 2;
    return isResizing
      ? UNCHANGED
      : { scale, x: bounds.x - extents.x * scale, y: bounds.y - extents.y * scale };
  }

  transformsBelow(
    parent: Placed,
    _role: NativeRole,
    _extents?: Rect,
  ): Pick<Placed, "transform" | "outerTransform"> {
    return parent;
  }

  /** For the objects in a popup, given the transform of the window that opened it. */
  popupTransform(_role: NativeRole, ofOwner: Transform): Transform {
    return ofOwner;
  }

  /** Whether this object, which hangs in its owner's tree, is what the popup window shows. */
  async fillsPopup(object: Accessible, popup: XWindow, transform: Transform): Promise<boolean> {
    if ((await object.role()) !== "menu") return false;
    // A menu's extents are those of its title, so its items tell where it has opened.
    const chosen = await this.selectedChild(object);
    const items = chosen ? [chosen] : await object.fewChildren();
    const item = items[(await Promise.all(items.map((each) => this.isShowing(each)))).indexOf(true)];
    return item !== undefined && liesIn(item, popup, this.popupTransform("menu", transform));
  }

  parentOf(object: Accessible, _window: Accessible): Promise<Accessible | undefined> {
    return object.parent();
  }

  async isShowing(object: Accessible): Promise<boolean> {
    return Boolean((await object.states())?.has("showing"));
  }

  /** False only where one call can tell that neither it nor its children can be seen. */
  mayBeSeen(_child: Accessible, _parent: Placed): boolean | Promise<boolean> {
    return true;
  }

  async extentsIn(object: Accessible, parent: Placed): Promise<Rect | undefined> {
    const extents = await object.extents();
    const isViewport = !extents && parent.role === "scroll pane" && (await object.role()) === "viewport";
    return isViewport ? parent.object.extents() : extents;
  }

  visibilityOf({ bounds }: Placed, parent: Placed): Visibility | Promise<Visibility> {
    return !hasArea(bounds) || intersection(bounds, parent.clip) ? "showing" : "scrolled";
  }

  /** Pages and lists are in reading order. Other containers list their children as they were added. */
  isUnordered({ web, role, visibility }: Placed): boolean {
    return !web && visibility !== "hidden" && UNORDERED.has(commonRoleOf(role));
  }

  async identify({ object, role: native }: Placed, role: Role): Promise<Identity> {
    const name = await object.name();
    // Mousepad pads its items to make room for their shortcuts.
    if (role === "menuItem" || role === "menu") return { role, name: name.trim() };
    return { role, name, isLeaf: native === "static" || (LEAVES.has(role) && role !== "checkbox") };
  }

  async selectedChild(list: Accessible): Promise<Accessible | undefined> {
    return (await list.implements("Selection"))
      ? list.askFor("Selection", "GetSelectedChild", "i", 0)
      : undefined;
  }

  labelsOf(object: Accessible): Promise<Accessible[]> {
    return object.related("labelledBy");
  }

  /** The option that a combo box shows, where it takes no text itself. */
  async chosenOption({ object, web }: Placed): Promise<string | undefined> {
    const field = web ? undefined : (await object.fewChildren())[1];
    if (field && (await field.role()) === "text") return field.text();
    const chooser = web ? await object.childAt(0) : object;
    return chooser && (await chooser.toolkit.selectedChild(chooser))?.name();
  }

  /** Undefined where it has none. */
  async ownText(object: Accessible, length?: number): Promise<string | undefined> {
    return (await object.implements("Text")) ? object.text(length) : undefined;
  }

  /** The child that a text's nth mark stands for. */
  async embeddedAt(object: Accessible, index: number): Promise<Accessible | undefined> {
    const link =
      (await object.implements("Hypertext")) && (await object.askFor("Hypertext", "GetLink", "i", index));
    return link ? link.askFor("Hyperlink", "GetObject", "i", 0) : undefined;
  }

  /** Whether `EditableText` reaches what the app will keep. */
  canEditText(_field: Placed): boolean {
    return true;
  }

  /** Whether `InsertText` does to this field what entering the text would. */
  insertsWell({ states, role }: Placed, text: string): boolean {
    // In a document, a line break would not start a paragraph.
    return !/[\r\n]/.test(text) || (states.has("multiLine") && role !== "paragraph");
  }

  /**
   * Whether the app may take this one-line field's text only as the focus leaves it. Outside dialogs a field is
   * more often an address or a search, which closes when it is left.
   */
  async commitsOnLeave(field: Placed): Promise<boolean> {
    const isInForm =
      this.formOf(field) !== undefined &&
      !ancestry(field.parent).some(({ role }) => /table|file chooser|combo box/.test(role));
    return this.canGrabFocus && (field.role === "spin button" || isInForm);
  }

  /** The dialog that a field is in, or what serves as one. */
  protected formOf(field: Placed): Placed | undefined {
    return ancestry(field).find(({ parent, role }) => !parent && role === "dialog");
  }

  /** Something that can hold the focus for a moment with no effect. */
  focusRest(field: Placed): Promise<Accessible | undefined> {
    const area = this.formOf(field) ?? ancestry(field).find(({ parent }) => !parent) ?? field;
    return findShowing([area.object], async (object) => {
      const states = FOCUS_RESTS.has(await object.role()) ? await object.states() : undefined;
      return Boolean(states?.has("focusable") && states.has("sensitive"));
    });
  }

  /** Whether setting `CurrentValue` reaches the app. */
  async takesNumber({ object }: Placed): Promise<boolean> {
    return object.implements("Value");
  }

  hitTest(page: Accessible, point: Point): Promise<Accessible | undefined> {
    return page.at(point);
  }

  async isPassword(object: Accessible): Promise<boolean> {
    return (await object.role()) === "password text";
  }

  /** The ends of the selection or the caret, in the toolkit's offsets; none if unknown. */
  selectionOf(_object: Accessible, _text: string, caret: number, ends?: number[]): number[] {
    if (ends && ends[0] !== ends[1]) return ends.toSorted((a, b) => a - b);
    return caret < 0 ? [] : [caret, caret];
  }

  /** A menu item's key equivalent. */
  async shortcutOf(_item: Accessible): Promise<string | undefined> {
    return undefined;
  }

  columnHeader(table: Placed, column: number): Promise<Accessible | undefined> {
    return table.object.askFor("Table", "GetColumnHeader", "i", column);
  }

  /** The objects that hold the values of an area's scroll bars. */
  async scrollBarsOf({ object, role }: Placed): Promise<{ bar: Accessible; isUpright: boolean }[]> {
    const bars = role === "scroll pane" ? await withRole(await object.fewChildren(), "scroll bar") : [];
    return Promise.all(
      bars.map(async (bar) => ({ bar, isUpright: Boolean((await bar.states())?.has("vertical")) })),
    );
  }

  /** How an entry of a list, tab list or combo box is chosen, if it can be. */
  async choosesBy(_chooser: Placed, _item: Placed): Promise<"press" | "selection" | undefined> {
    return "selection";
  }

  async actionsOf(placed: Placed, role: Role): Promise<Action[]> {
    const { object } = placed;
    const count = Math.min(await this.actionCount(placed, role), MAX_ACTIONS);
    const natives = await Promise.all(range(0, count).map((index) => object.actionName(index)));
    const actions: Action[] = [];
    natives.forEach((native, index) => {
      const lower = native.toLowerCase();
      const name = IGNORED_ACTION.test(lower)
        ? ""
        : (this.translate(lower, role) ?? COMMON_ACTIONS.get(lower) ?? native);
      if (name && !actions.some((known) => known.name === name)) actions.push({ name, object, index });
    });
    return actions;
  }

  /** How many of an object's actions are worth asking for. */
  protected async actionCount({ object }: Placed, role: Role): Promise<number> {
    return MAY_ACT.has(role) ? object.actionCount() : 0;
  }

  /** Our name for an action where the common table is wrong, or "" to drop it. `press` does all that a click does. */
  protected translate(name: string, role: Role): string | undefined {
    if (name === "activate") return PRESSABLE.has(role) ? "press" : "confirm";
    return name === "toggle" ? "press" : undefined;
  }
}

export async function withRole(objects: Accessible[], role: NativeRole): Promise<Accessible[]> {
  const roles = await Promise.all(objects.map((object) => object.role()));
  return objects.filter((_, index) => roles[index] === role);
}

export async function liesIn(
  object: Accessible,
  { bounds }: XWindow,
  transform: Transform,
): Promise<boolean> {
  const extents = await object.extents();
  return hasArea(extents) && contains(bounds, pointIn(onScreen(extents, transform)));
}

/** From GTK's `<Primary><Shift>s` or Qt's `Ctrl+Shift+S`. Undefined if it is no chord that we can send. */
export function chordOf(accelerator: string): string | undefined {
  if (!accelerator) return undefined;
  const written = accelerator.replace(/<Primary>/gi, "ctrl+").replace(/<(\w+)>/g, "$1+");
  try {
    const { key, modifiers } = parseChord(written.toLowerCase());
    const names = { command: "super", control: "ctrl", option: "alt", shift: "shift" };
    return [...modifiers.map((modifier) => names[modifier]), key].join("+");
  } catch {
    return undefined;
  }
}

export function textOfHtml(html: string): string {
  const words = html.replace(/<style\b[^<]*|<(br|p|li|div|td)\b[^<>]*>/gi, " ").replace(/<[^<>]*>/g, "");
  const entities: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
  return words
    .replace(/&(lt|gt|amp|quot|nbsp);/g, (_, name) => entities[name] ?? "")
    .replace(/\s+/g, " ")
    .trim();
}
