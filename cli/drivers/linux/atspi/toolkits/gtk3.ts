import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import { intersection } from "../../../../tree/geometry.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, hasArea, OPENERS, type Placed } from "../place.ts";
import { EMBEDDED } from "../text.ts";
import { Gtk } from "./gtk.ts";
import { type Action, chordOf, type Identity, MAY_ACT, PRESSABLE } from "./toolkit.ts";

/** GTK 3, and whatever else speaks through ATK and has no file of its own. */
export class Gtk3 extends Gtk {
  override readonly allowsPrefetch: boolean = true;
  override readonly hasGrids = true;

  /** A viewport stops showing once it is scrolled, while its content goes on. */
  override async isShowing(object: Accessible): Promise<boolean> {
    const states = await object.states();
    return Boolean(
      states?.isEmpty ||
        states?.has("showing") ||
        (states?.has("visible") && (await object.role()) === "viewport"),
    );
  }

  override async mayBeSeen(child: Accessible, parent: Placed): Promise<boolean> {
    const states = await child.states();
    return Boolean(states?.isEmpty || states?.has("showing") || (states?.has("visible") && parent.scrolls));
  }

  override visibilityOf(placed: Placed, parent: Placed): Visibility {
    const { states, bounds, role } = placed;
    // A socket, which holds a page from another process, has no states.
    if (states.isEmpty && role === "filler") return hasArea(bounds) ? parent.visibility : "hidden";
    // A notebook that hides its tabs gives them no place, though the chosen one holds the page.
    if (role === "page tab" && !hasArea(bounds) && states.has("selected")) return parent.visibility;
    if (role === "viewport" && states.has("visible")) return parent.visibility;
    if (!states.has("showing") || !bounds) return isScrolled(placed, parent) ? "scrolled" : "hidden";
    if (!hasArea(bounds)) return parent.visibility;
    return intersection(bounds, parent.clip) || !parent.scrolls ? "showing" : "scrolled";
  }

  /** A widget that was destroyed answers for as long as its app holds on to it. */
  override async isDetached(chain: Accessible[], reachesTop: boolean): Promise<boolean> {
    return !reachesTop && !(await chain.at(-1)?.states())?.has("visible");
  }

  /** A menu's title is selected for as long as it is open. */
  override async ownChildren(
    { role, states, parent }: Placed,
    _role: Role,
    reach: Visibility,
  ): Promise<Accessible[] | undefined> {
    const isClosedMenu = role === "menu" && parent && states.has("selectable") && !states.has("selected");
    return isClosedMenu && reach !== "hidden" ? [] : undefined;
  }

  /** A GtkGrid lists its last child first. */
  override listsInReverse({ role, states }: Placed): boolean {
    return role === "panel" && (states.has("horizontal") || states.has("vertical"));
  }

  override isUnordered(placed: Placed): boolean {
    return placed.role !== "filler" && super.isUnordered(placed);
  }

  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, states, bounds } = placed;
    if (isFileChooserBox(placed)) return { role: "group", name: "" };
    const name = await object.name();
    if (role === "cell" && !name && (await object.childCount()) > 0) return withRenderers(object);
    if (native === "paragraph" && states.has("editable")) return { role: "textField", name };
    const isText = role === "staticText" || role === "heading" || native === "paragraph" || role === "cell";
    if (isText && !name) {
      const text = (await this.ownText(object))?.replaceAll(EMBEDDED, "") ?? "";
      return { role: role === "group" && text.trim() ? "staticText" : role, name: text };
    }
    if (role === "tab" && !name && !hasArea(bounds) && states.has("showing")) return { role: "group", name };
    if (native === "toggle button" && (await object.actionName(0)) === "toggle")
      return { role: "switch", name, isLeaf: true };
    if (role === "comboBox" && name && (await isNamedByOption(object, name))) return { role, name: "" };
    if (role === "listItem" && !name) return this.asEntry(object, role);
    if (native === "icon" && states.has("selectable")) return { role: "listItem", name, isLeaf: true };
    return super.identify(placed, role);
  }

  override async refine(node: Node, placed: Placed): Promise<void> {
    await super.refine(node, placed);
    if (await drawsItself(placed))
      node.unread = "the app draws its entries itself, and may offer a list view that can be read";
    if (node.role === "cell" && (await isToggleCell(placed.object)))
      node.checked = placed.states.has("checked");
    if (node.checked === false && !node.mixed && isInPopoverMenu(placed)) delete node.checked;
  }

  /** ATK gives "mnemonic;path of mnemonics;shortcut". */
  override async shortcutOf(item: Accessible): Promise<string | undefined> {
    return chordOf((await item.keyBinding()).split(";").slice(2).join(";"));
  }

  /**
   * Every tree cell lists "expand or contract", "edit" and "activate", whether or not they apply, and a check
   * box lists "toggle" before them. None selects the row, as a click would.
   */
  override async actionsOf(placed: Placed, role: Role): Promise<Action[]> {
    const { object, states } = placed;
    if (placed.role !== "table cell") return super.actionsOf(placed, role);
    if (!states.has("transient") || states.has("multiselectable")) return [];
    const isToggle = await isToggleCell(object);
    const at = (name: string, index: number): Action => ({ name, object, index: index + Number(isToggle) });
    return [
      ...(isToggle ? [at("press", -1)] : []),
      ...(states.has("expandable") ? [at(states.has("expanded") ? "collapse" : "expand", 0)] : []),
      at("confirm", 2),
    ];
  }

  protected override formOf(field: Placed): Placed | undefined {
    return ancestry(field).find(isPopover) ?? super.formOf(field);
  }

  protected override async actionCount({ object }: Placed, role: Role): Promise<number> {
    if (PRESSABLE.has(role)) return 1;
    return MAY_ACT.has(role) && (await object.implements("Action")) ? object.actionCount() : 0;
  }
}

/** What is out of view has no position, so it is scrolled only if its parent reaches out of view. */
function isScrolled({ states, role }: Placed, parent: Placed): boolean {
  if (!states.has("visible") || !parent.scrolls || role === "scroll bar" || OPENERS.has(parent.role))
    return false;
  if (parent.role === "page tab" && !parent.states.has("selected")) return false;
  if (parent.visibility === "scrolled" || parent.states.has("managesDescendants")) return true;
  const inView = parent.bounds && intersection(parent.bounds, parent.clip);
  return inView?.width !== parent.bounds?.width || inView?.height !== parent.bounds?.height;
}

const isPopover = ({ role, states }: Placed): boolean => role === "panel" && states.has("modal");

/** Its entries read as off even while they are on. Such a menu is a popover with a stack of boxes. */
function isInPopoverMenu({ role, parent }: Placed): boolean {
  if (role !== "check box" && role !== "radio button") return false;
  const [stack, popover] = [...ancestry(parent)].filter((above) => above.role !== "filler");
  const isStack = stack?.role === "panel" && !stack.states.has("horizontal") && !stack.states.has("vertical");
  return isStack && popover !== undefined && isPopover(popover);
}

/** The file chooser names its boxes for its own developers, and calls its main one a dialog. */
function isFileChooserBox({ role, parent }: Placed): boolean {
  if (role === "file chooser") return parent !== undefined;
  if (role !== "panel" && role !== "filler") return false;
  return ancestry(parent).some((above) => above.role === "file chooser");
}

/** A cell that is drawn in parts, such as an icon and a name, has each part as a child. */
async function withRenderers(cell: Accessible): Promise<Identity> {
  const parts = await cell.fewChildren();
  if ((await Promise.all(parts.map(isToggleCell))).includes(true)) return { role: "cell", name: "" };
  const names = new Set(await Promise.all(parts.map((part) => part.name())));
  const name = [...names].filter(Boolean).join(" ");
  return { role: "cell", name, isLeaf: name !== "" };
}

async function isToggleCell(cell: Accessible): Promise<boolean> {
  return (
    (await cell.name()) === "" && (await cell.implements("Action")) && (await cell.actionName(0)) === "toggle"
  );
}

/** A combo box takes its name from its option, or from the option's icon, even where a label names it. */
async function isNamedByOption(box: Accessible, name: string): Promise<boolean> {
  const [labels, chosen] = await Promise.all([box.related("labelledBy"), box.toolkit.selectedChild(box)]);
  return labels.length > 0 || (await chosen?.name()) === name;
}

/** A widget that scrolls and takes the focus, but has no role, text or children. */
async function drawsItself({ object, role, states, parent }: Placed): Promise<boolean> {
  const scrolls = parent?.role === "scroll pane" || parent?.role === "directory pane";
  return scrolls && role === "panel" && states.has("focusable") && (await object.childCount()) === 0;
}
