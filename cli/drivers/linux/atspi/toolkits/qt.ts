import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import type { FileDialog } from "../../../driver.ts";
import type { XWindow } from "../../x11/index.ts";
import type { Accessible } from "../accessible.ts";
import { hasArea, type Placed, type Transform } from "../place.ts";
import { range } from "../visible-run.ts";
import { Browser } from "./browser.ts";
import {
  type Action,
  chordOf,
  type Identity,
  LEAVES,
  liesIn,
  Toolkit,
  textOfHtml,
  withRole,
} from "./toolkit.ts";

const PATH_START = "/org/a11y/atspi/accessible/";
/** How far from the newest object that we have met a context menu or an editor is looked for. */
const NEARBY = 128;
const REMEMBERED_MENUS = 16;
const PRESS_POLL_MS = 15;
const PRESS_POLLS = 40;
/** Back, Forward, Up, New Folder and the two views. */
const FILE_DIALOG_TOOLS = 6;

/** Qt 5 and 6. `GetAll` crashes a Qt 5 app. */
export class Qt extends Toolkit {
  override readonly pages = new Browser();
  override readonly hasGrids = true;
  override readonly countsUtf16 = true;
  override readonly alwaysClips = true;
  private newestNumber = 0;
  private menuPaths: string[] = [];

  override noteObject(path: string): void {
    this.newestNumber = Math.max(this.newestNumber, Number(path.slice(PATH_START.length)) || 0);
  }

  override async fillsPopup(object: Accessible, popup: XWindow, transform: Transform): Promise<boolean> {
    const role = await object.role();
    const isList = role === "list" && (await (await object.parent())?.role()) === "combo box";
    return (isList || role === "popup menu") && liesIn(object, popup, transform);
  }

  /** Qt numbers its objects as it makes them, and makes a context menu's as it shows, so that lies near the newest. */
  override async findLooseMenu(
    window: Accessible,
    popup: XWindow,
    transform: Transform,
    taken: Set<Accessible>,
  ) {
    const fits = async (menu: Accessible) =>
      !taken.has(menu) && (await this.isShowing(menu)) && liesIn(menu, popup, transform);
    const among = async (objects: Accessible[]): Promise<Accessible | undefined> => {
      const menus = await withRole(objects, "popup menu");
      return menus[(await Promise.all(menus.map(fits))).indexOf(true)];
    };
    const known = this.menuPaths.map((path) => window.sibling(path));
    const menu = (await among(known)) ?? (await among(this.nearNewest(window)));
    if (menu) this.menuPaths = [...new Set([menu.path, ...this.menuPaths])].slice(0, REMEMBERED_MENUS);
    return menu;
  }

  /** An editor's object is made as it takes the focus. */
  override async findCellEditor(window: Accessible): Promise<Accessible | undefined> {
    const objects = this.nearNewest(window);
    const fields = (await Promise.all([withRole(objects, "text"), withRole(objects, "spin button")])).flat();
    const states = await Promise.all(fields.map((field) => field.states()));
    return fields.find((_, index) => states[index]?.has("focused"));
  }

  private nearNewest(window: Accessible): Accessible[] {
    const numbers = range(this.newestNumber - NEARBY, this.newestNumber + NEARBY);
    return numbers.map((number) => window.sibling(PATH_START + number));
  }

  /** A list calls its rows invisible while they are out of view. */
  override visibilityOf(placed: Placed, parent: Placed) {
    const isListed = parent.role === "list" || parent.states.has("managesDescendants");
    const isThere = hasArea(placed.bounds) && (placed.states.has("visible") || isListed);
    return isThere ? super.visibilityOf(placed, parent) : ("hidden" satisfies Visibility);
  }

  override remakesCells({ role }: Placed): boolean {
    return role === "tree";
  }

  /** `GetColumnHeader` makes a new object each time. The lasting ones are the first children, after any corner. */
  override columnHeader({ object, role }: Placed, column: number): Promise<Accessible | undefined> {
    return object.childAt(Number(role === "table") + column);
  }

  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, states, parent } = placed;
    const name = await object.name();
    // Any QFrame calls itself a frame.
    if (native === "frame" && parent) return { role: "group", name };
    if (role === "menuItem" && (await object.childCount()) > 0) return { role: "menu", name };
    // These are named after the current tab, and repeat the title that opens them.
    if (role === "tabList" || native === "popup menu") return { role, name: "" };
    if (native === "filler" && states.has("focusable") && (await isScrollArea(object)))
      return { role: "scrollArea", name };
    // A group box that can be checked is a check box, and holds its controls.
    if (role === "checkbox") return { role, name };
    const isLeaf =
      LEAVES.has(role) || role === "staticText" || (role === "textField" && states.has("multiLine"));
    return { role, name, isLeaf };
  }

  override refine(node: Node, { states, parent }: Placed): void {
    // A view's current entry is called focused wherever the focus is, and so is a widget that passes the focus on.
    const isEntry = parent?.states.has("managesDescendants") || parent?.role === "list";
    if (node.role === "scrollArea" || (isEntry && !parent?.states.has("focused"))) delete node.focused;
    // A tooltip in rich text comes as its source.
    if (node.description && /^\s*<[a-z!].*<\//is.test(node.description))
      node.description = textOfHtml(node.description);
    // A view is its own scroll area.
    if (["table", "list", "tree"].includes(node.role)) node.clips = true;
    // The current tab is called focused, wherever the focus is.
    if (node.role === "tab") {
      node.selected = states.has("focused") || states.has("selected");
      delete node.focused;
    }
    // Pressing an item of an open menu runs it but leaves the menu open, holding the keyboard.
    if (node.role === "menuItem" && node.visibility === "showing" && node.actions)
      node.actions = node.actions.filter((name) => name !== "press");
  }

  /** A group box claims to label all that it holds. */
  override async labelsOf(object: Accessible): Promise<Accessible[]> {
    return withRole(await super.labelsOf(object), "label");
  }

  /** A line edit would put the text in as its program does, which its own `textEdited` handlers never hear. */
  override insertsWell({ states }: Placed): boolean {
    return states.has("multiLine");
  }

  /** It is named after its option, but falls back on its own name while it is empty. */
  override async chosenOption({ object }: Placed): Promise<string | undefined> {
    const parts = await object.fewChildren();
    const [[field], [list]] = await Promise.all([withRole(parts, "text"), withRole(parts, "list")]);
    if (field) return field.text();
    return (await list?.childCount()) === 0 ? "" : object.name();
  }

  /** For an item with no shortcut, Qt gives its underlined letter, which works only while its menu is open. */
  override async shortcutOf(item: Accessible): Promise<string | undefined> {
    const binding = await item.keyBinding();
    const [, letter] = /^Alt\+(.)$/.exec(binding) ?? [];
    return letter && (await item.name()).toUpperCase().includes(letter) ? undefined : chordOf(binding);
  }

  override async scrollBarsOf({ object, role }: Placed) {
    const holders = role === "scroll pane" || role === "filler" ? await object.fewChildren() : [];
    const inside = await Promise.all(holders.map(async (holder) => (await holder.fewChildren()).slice(0, 1)));
    const bars = (await withRole(inside.flat(), "scroll bar")).map(async (bar) => {
      const { width = 0, height = 0 } = (await bar.extents()) ?? {};
      return { bar, isUpright: height > width };
    });
    return Promise.all(bars);
  }

  override async choosesBy(_chooser: Placed, item: Placed) {
    return item.role === "page tab" ? "press" : undefined;
  }

  /** Qt 5 gives it no role and no id, so it is known by its parts. The accepting button is the first in its box. */
  override async fileDialog(window: Accessible): Promise<FileDialog | null> {
    const parts = await window.fewChildren();
    const [[nameField, another], [lists], tools, choosers, boxes] = await Promise.all([
      withRole(parts, "text"),
      withRole(parts, "split pane"),
      withRole(parts, "push button"),
      withRole(parts, "combo box"),
      withRole(parts, "panel"),
    ]);
    if (!nameField || another || !lists || tools.length < FILE_DIALOG_TOOLS || choosers.length < 2)
      return null;
    const [accept] = await withRole((await boxes[0]?.fewChildren()) ?? [], "push button");
    return accept ? { accept: accept.ref, nameField: nameField.ref } : null;
  }

  /** Qt answers first and clicks later, and drops a second press that comes in between. */
  override async pressLanded(button: Accessible): Promise<void> {
    for (let polls = 0; polls < PRESS_POLLS && (await button.afresh().states())?.has("pressed"); polls++)
      await Bun.sleep(PRESS_POLL_MS);
  }

  /** A group box that can be checked takes no focus on request, and does not say where its title lies. */
  override async actionsOf(placed: Placed, role: Role): Promise<Action[]> {
    const actions = await super.actionsOf(placed, role);
    const isGroup = role === "checkbox" && (await placed.object.childCount()) > 0;
    return actions.map((each) => (isGroup && each.name === "toggle" ? { ...each, name: "press" } : each));
  }

  protected override translate(name: string, role: Role): string | undefined {
    // "Toggle" changes the state but emits no `clicked`, on which most apps act.
    if (name === "toggle") return "toggle";
    return name === "showmenu" && role === "menu" ? "press" : undefined;
  }
}

/** A scroll area has no role. Each of its scroll bars sits in a container of its own. */
async function isScrollArea(area: Accessible): Promise<boolean> {
  const inside = await (await area.fewChildren())[1]?.childAt(0);
  return (await inside?.role()) === "scroll bar";
}
