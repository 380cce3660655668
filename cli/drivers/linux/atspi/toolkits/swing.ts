import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Rect } from "../../../../protocol/results.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import type { FileDialog } from "../../../driver.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, findShowing, type Placed } from "../place.ts";
import type { NativeRole } from "../vocabulary.ts";
import { Gtk3 } from "./gtk3.ts";
import { type Action, type Identity, PRESSABLE, textOfHtml, withRole } from "./toolkit.ts";

/** Java's Swing, which speaks through ATK by way of a wrapper. */
export class Swing extends Gtk3 {
  /** A call to an object that is gone can crash the Java runtime. */
  override readonly allowsPrefetch = false;
  /** The wrapper drops a window that is asked to close, even if it stays open. */
  override readonly toplevelPaths = new Map<number, string>();

  /** A popup's window adds its owner's position to its own. The pane that fills it does not. */
  override async extentsOfToplevel(toplevel: Accessible): Promise<Rect | undefined> {
    const pane = (await toplevel.role()) === "window" ? await toplevel.childAt(0) : undefined;
    return (pane ?? toplevel).extents();
  }

  /** A menu that has a window of its own still names what opened it as its parent. */
  override async parentOf(object: Accessible, window: Accessible): Promise<Accessible | undefined> {
    const isPopup = (await object.role()) === "popup menu" && (await window.role()) === "window";
    return isPopup ? window : super.parentOf(object, window);
  }

  /** A column's header gives no height. */
  override async extentsIn(object: Accessible, parent: Placed): Promise<Rect | undefined> {
    const extents = await super.extentsIn(object, parent);
    if (!extents || !(await isColumnHeader(object))) return extents;
    return { ...extents, height: (await (await object.parent())?.extents())?.height ?? 0 };
  }

  override remakesCells({ role }: Placed): boolean {
    return role === "table";
  }

  /** `GetColumnHeader` gives the one label that draws them all. The true ones lie in another viewport. */
  override async columnHeader({ parent }: Placed, column: number): Promise<Accessible | undefined> {
    const pane = parent?.role === "viewport" ? parent.parent?.object : undefined;
    for (const viewport of await withRole((await pane?.fewChildren()) ?? [], "viewport")) {
      const bar = await viewport.childAt(0);
      if (bar && (await isHeaderBar(bar))) return bar.childAt(column);
    }
    return undefined;
  }

  /** The headers are listed in their table. */
  override async ownChildren(placed: Placed, role: Role, reach: Visibility) {
    const isBar = placed.parent?.role === "viewport" && (await isHeaderBar(placed.object));
    return isBar ? [] : super.ownChildren(placed, role, reach);
  }

  /** An entry takes the role of what draws it, which is most often a label. */
  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object } = placed;
    if (await isColumnHeader(object)) return { role: "columnHeader", name: await object.name() };
    if (placed.parent?.role === "table") return { role: "cell", name: await object.name(), isLeaf: true };
    const holder = ancestry(placed.parent).find((above) => above.role !== "label");
    const isEntry = placed.role === "label" && (holder?.role === "tree" || holder?.role === "list");
    if (isEntry)
      return { role: holder?.role === "tree" ? "treeItem" : "listItem", name: await object.name() };
    // It leaves its text to a field inside it.
    if (role === "spinButton") return { role, name: await object.name() };
    // It is named after the current tab.
    return role === "tabList" ? { role, name: "" } : super.identify(placed, role);
  }

  /** Every tab takes the focus state of its list, and an open menu calls itself checked. */
  override async refine(node: Node, placed: Placed): Promise<void> {
    await super.refine(node, placed);
    node.name = withoutMarkup(node.name);
    if (node.description) node.description = withoutMarkup(node.description);
    if (node.role === "tab") delete node.focused;
    if (node.role === "menu") delete node.checked;
    if (node.role === "cell" && placed.role === "check box") node.checked = placed.states.has("checked");
    if (node.role === "slider") node.focusable = placed.states.has("focusable");
  }

  /** Its one field takes a whole path, whether it opens or saves. */
  override async fileDialog(window: Accessible): Promise<FileDialog | null> {
    const chooser = await findInside(window, "file chooser");
    const field = chooser && (await findInside(chooser, "text"));
    if (!field) return null;
    const opener = await findInside(chooser, "push button", "Open");
    return { nameField: field.ref, mode: opener && "open" };
  }

  /** The wrapper accepts a new value and drops it. */
  override async takesNumber(): Promise<boolean> {
    return false;
  }

  /** They take no value either, so the wheel has to do. */
  override async scrollBarsOf() {
    return [];
  }

  override async commitsOnLeave(field: Placed): Promise<boolean> {
    return field.parent?.parent?.role === "spin button" || super.commitsOnLeave(field);
  }

  /**
   * A button's one action is named in the user's language, and a text lists every command of its editor.
   * A combo box's action opens it without the focus, so keys miss its list, and an entry's leaves that list open.
   */
  override async actionsOf(placed: Placed, role: Role): Promise<Action[]> {
    const { object } = placed;
    if (["textField", "comboBox", "listItem", "cell"].includes(role)) return [];
    if (PRESSABLE.has(role))
      return (await object.implements("Action")) ? [{ name: "press", object, index: 0 }] : [];
    return super.actionsOf(placed, role);
  }
}

const findInside = (area: Accessible, role: NativeRole, name?: string): Promise<Accessible | undefined> =>
  findShowing(
    [area],
    async (each) => (await each.role()) === role && (!name || (await each.name()) === name),
  );

async function isColumnHeader(object: Accessible): Promise<boolean> {
  const extents = await object.extents();
  if (extents?.height !== 0 || extents.width === 0 || (await object.role()) !== "label") return false;
  return (await (await (await object.parent())?.parent())?.role()) === "viewport";
}

async function isHeaderBar(object: Accessible): Promise<boolean> {
  const first =
    (await object.role()) === "panel" && (await object.childCount()) > 0 && (await object.childAt(0));
  return first ? isColumnHeader(first) : false;
}

/** Swing draws a text that starts with `<html>` as a page, and may pass its source on. */
export function withoutMarkup(text: string): string {
  return /^<html>/i.test(text) ? textOfHtml(text) : text;
}
