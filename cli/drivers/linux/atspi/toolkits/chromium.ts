import type { Node } from "../../../../protocol/model.ts";
import type { Point } from "../../../../protocol/results.ts";
import { CONTROL_ROLES, type Role } from "../../../../protocol/vocabulary.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, findShowing, isDialog, type Placed, type Transform, UNCHANGED } from "../place.ts";
import { unitsAt } from "../text.ts";
import { type NativeRole, roleBits, roleSet } from "../vocabulary.ts";
import { Browser, TEXT_HOLDERS } from "./browser.ts";
import { type Identity, MAY_ACT, RANGES } from "./toolkit.ts";

/** Chromium adds this to the name of a tab, and keeps changing it. */
const MEMORY_NOTE = / - (High m|M)emory usage - [\d.,]+ [KMG]B$/;
/** Chromium says "click" of a container that only listens for its children's clicks. */
const CONTAINERS = roleSet("document", "table", "list", "tree", "tabList", "toolbar", "dialog", "separator");
const OPTION_BITS = roleBits(["menuItem"]);
const CONTROL_BITS = roleBits(CONTROL_ROLES);
/** How long a page may take to follow its window's own controls. */
const PAGE_MS = 2_000;
const TABLES_LOOKED_AT = 3;
const SHORT_TABLE_ROWS = 1_000;
const POLL_MS = 25;
const HIT_MS = 20;
/** Its own dialogs drop a press for half a second, and still report success. */
const GUARD_MS = 550;

/** Chromium and Electron. */
export class Chromium extends Browser {
  override readonly clampsTextRange = true;
  override readonly hasFloats = true;
  override readonly omitsSystemDialogs = true;
  override readonly keepsTextInElements = false;
  protected override readonly pressSendsPointerEvents = true;
  private lastSelected?: { path: string; start: number; end: number };

  /** Chromium measures its own controls in scaled units, and pages and menus in pixels. */
  override transformsBelow(parent: Placed, role: NativeRole) {
    return role === "document web" ? { transform: UNCHANGED } : parent;
  }

  override popupTransform(role: NativeRole, ofOwner: Transform): Transform {
    return role === "menu" ? UNCHANGED : ofOwner;
  }

  override async mayBeSeen(child: Accessible, parent: Placed): Promise<boolean> {
    const states = parent.web ? undefined : await child.states();
    return parent.web || Boolean(states?.has("showing") || states?.has("visible"));
  }

  /** A page that is kept for the Back button still answers, names its old parent and says that it shows. */
  override async isDetached(chain: Accessible[]): Promise<boolean> {
    const isLeft = async (object: Accessible) =>
      (await object.role()) === "document web" && (await object.index()) < 0;
    return (await Promise.all(chain.map(isLeft))).includes(true);
  }

  /** A window claims a child but lists none, until something asks for attributes as a screen reader would. */
  override async ownChildren({ object, parent }: Placed): Promise<Accessible[] | undefined> {
    if (parent || (await object.childCount()) !== 1 || (await object.children()).length > 0) return undefined;
    await object.attributes();
    const isPage = async (each: Accessible) =>
      (await each.role()) === "document web" && (await each.childCount()) > 0;
    const end = performance.now() + PAGE_MS;
    while (performance.now() < end && !(await findShowing([object.inNewRequest()], isPage)))
      await Bun.sleep(POLL_MS);
    return object.afresh().children();
  }

  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const identity = await super.identify(placed, role);
    return !placed.web && role === "tab" ? { role, name: identity.name.replace(MEMORY_NOTE, "") } : identity;
  }

  override async refine(node: Node, placed: Placed, isFull: boolean): Promise<void> {
    const { web, states } = placed;
    // A read-only field says that it is disabled, though a click on it may open a calendar.
    if (states.has("readOnly") && states.has("focusable")) node.enabled = true;
    if (!web && node.role === "button" && ancestry(placed).some(isDialog)) node.guardMs = GUARD_MS;
    await super.refine(node, placed, isFull);
  }

  /** Any other element has children for its text. */
  protected override async plainText({ object, role }: Placed): Promise<string | undefined> {
    return TEXT_HOLDERS.has(role) ? object.text() : undefined;
  }

  /** A part of a date has its text only in its attributes. */
  override async ownText(object: Accessible, length?: number): Promise<string | undefined> {
    const text = await super.ownText(object, length);
    if (text !== "" || (await object.role()) !== "spin button") return text;
    const { tag, valuetext = "", placeholder = "" } = await object.attributes();
    if (tag === "input") return text;
    return valuetext === "0" ? placeholder : valuetext;
  }

  /** In a select with groups, an option that was chosen before stays selected. The select knows the true one's number. */
  override async chosenOption(placed: Placed): Promise<string | undefined> {
    const list = placed.web ? await placed.object.childAt(0) : undefined;
    const chosen = await super.chosenOption(placed);
    if (!list || (await list.role()) !== "menu") return chosen;
    const { posinset, setsize } = await placed.object.attributes();
    if (!posinset || Number(setsize) === (await list.childCount())) return chosen;
    return (await list.descendantsWith(OPTION_BITS))?.[Number(posinset) - 1]?.name() ?? chosen;
  }

  /** The first answer is a guess from the boxes. It makes the page work out the true one, for the next call. */
  override async hitTest(page: Accessible, point: Point): Promise<Accessible | undefined> {
    await page.at(point);
    await Bun.sleep(HIT_MS);
    return page.at(point);
  }

  override noteSelection({ path }: Accessible, start: number, end: number): void {
    this.lastSelected = { path, start, end };
  }

  /**
   * Chromium converts a selection to code points twice, and its caret once. Where that splits a surrogate pair
   * it gives 0 to 0, and the selection is known only if the caret is at the end of the one that we asked for.
   */
  override selectionOf(object: Accessible, text: string, caret: number, ends?: number[]): number[] {
    if (!ends) return super.selectionOf(object, text, caret);
    const [start = 0, end = 0] = ends.toSorted((a, b) => a - b);
    const last = this.lastSelected;
    if (end === 0) return last?.path === object.path && last.end === caret ? [last.start, last.end] : [];
    const undone = [start, end].map((offset) => unitsAt(object, text, offset));
    return caret !== end && undone.includes(caret) ? undone : [start, end];
  }

  /** A control's name is its label here, so this takes one call for each control and none for the rest. */
  override async countControls(area: Accessible, label: string): Promise<number | undefined> {
    // A search through a long table takes seconds (see `LongTable`). One that stops at the table does not.
    for (let count = 1; count <= TABLES_LOOKED_AT; count++) {
      const table = (await area.descendantsWith(roleBits(["table"]), count))?.[count - 1];
      if (!table) break;
      if ((await table.childCount()) > SHORT_TABLE_ROWS) return undefined;
    }
    const controls = await area.descendantsWith(CONTROL_BITS);
    const labelOf = async (control: Accessible) => (await control.name()) || control.property("Description");
    return controls && (await Promise.all(controls.map(labelOf))).filter((each) => each === label).length;
  }

  protected override async actionCount(placed: Placed, role: Role): Promise<number> {
    // A press first moves the focus to a script's option, and a field that is left closes its suggestions.
    // The hit test cannot find an option that a combo box has adopted, so such a one keeps its press.
    const takesFocus = role === "listItem" && placed.states.has("focusable");
    const isOutsideCombo = takesFocus && !ancestry(placed).some((above) => above.role === "combo box");
    if (isOutsideCombo && (await placed.object.attributes())["xml-roles"] === "option") return 0;
    if (RANGES.has(role)) return super.actionCount(placed, role);
    return Number(MAY_ACT.has(role) || (placed.web && placed.role !== "static" && !CONTAINERS.has(role)));
  }
}
