import { LIMITS } from "../../../../protocol/limits.ts";
import { CONTROL_ROLES, type Role } from "../../../../protocol/vocabulary.ts";
import type { Accessible } from "../accessible.ts";
import { findShowing, type Placed, type Transform, UNCHANGED } from "../place.ts";
import { unitsAt } from "../text.ts";
import { type NativeRole, roleBits, roleSet } from "../vocabulary.ts";
import { Browser, BULLET, TEXT_HOLDERS } from "./browser.ts";
import { type Identity, MAY_ACT, RANGES } from "./toolkit.ts";

/** Chromium adds this to the name of a tab, and keeps changing it. */
const MEMORY_NOTE = / - (High m|M)emory usage - [\d.,]+ [KMG]B$/;
/** Chromium says "click" of a container that only listens for its children's clicks. */
const CONTAINERS = roleSet("document", "table", "list", "tree", "tabList", "toolbar", "dialog", "separator");
const CONTROL_BITS = roleBits(CONTROL_ROLES);
/** How long a page may take to follow its window's own controls. */
const PAGE_MS = 2_000;
const POLL_MS = 25;

/** Chromium and Electron. */
export class Chromium extends Browser {
  override readonly clampsTextRange = true;
  /** In single precision, 0.1 would read as 0.10000000149. */
  override readonly digits = 7;
  protected override readonly keepsTextInElements = false;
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

  /** One call tells whether an element holds nothing but text, which saves several for each of its children. */
  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, web } = placed;
    if (!web && role === "tab") return { role, name: (await object.name()).replace(MEMORY_NOTE, "") };
    if (!web || !TEXT_HOLDERS.has(native)) return super.identify(placed, role);
    const isNamedByText = native === "paragraph" || native === "label";
    const [name, text] = await Promise.all([isNamedByText ? "" : object.name(), object.text()]);
    if (!text || text.includes("\ufffc") || text.length > LIMITS.valueLength)
      return isNamedByText ? { role: "group", name } : super.identify(placed, role);
    return {
      role: role === "group" ? "staticText" : role,
      name: name || (native === "list item" ? text.replace(BULLET, "") : text),
      text: name && name !== text.trim() && role === "group" ? text : undefined,
      isLeaf: true,
    };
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
    const controls = await area.descendantsWith(CONTROL_BITS);
    const labelOf = async (control: Accessible) => (await control.name()) || control.property("Description");
    return controls && (await Promise.all(controls.map(labelOf))).filter((each) => each === label).length;
  }

  protected override async actionCount(placed: Placed, role: Role): Promise<number> {
    if (RANGES.has(role)) return super.actionCount(placed, role);
    return Number(MAY_ACT.has(role) || (placed.web && placed.role !== "static" && !CONTAINERS.has(role)));
  }
}
