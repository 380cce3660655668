import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Rect } from "../../../../protocol/results.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import { intersection, pointIn } from "../../../../tree/geometry.ts";
import type { XWindow } from "../../x11/index.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, findShowing, hasArea, NOWHERE, onScreen, type Placed, type Transform } from "../place.ts";
import { commonRoleOf, type NativeRole, roleSet } from "../vocabulary.ts";
import { Gtk } from "./gtk.ts";
import { type Action, chordOf, type Identity, LEAVES, MAY_ACT, RANGES, withRole } from "./toolkit.ts";

/** A widget with no label is named after its class. A control's own name may have two capitals, as "GitHub" has. */
const CLASS_NAME = /^((Gtk|Adw)[A-Z]\w+|([A-Z][a-z]+){3,})$/;
const CONTAINER_CLASS_NAME = /^([A-Z][a-z]+){2,}$/;
/** These older widgets draw what they hold, and GTK 4 does not describe it. */
const UNDESCRIBED = /^Gtk(TreeView|IconView)$/;
const POPOVER_NAME = /Popover(Menu)?$|EmojiChooser$/;
/** Roles that only `GetRoleName` tells. */
const ROLES: Record<string, Role> = {
  switch: "switch",
  "column header": "columnHeader",
  "row header": "rowHeader",
};
const CAPTIONED = roleSet("button", "link", "tab", "menuItem", "columnHeader", "cell");
const MASKS = ["●", "•", "*", "✱", "✽"];
/** A popover's window also holds its arrow, and its shadow where there is a compositor. */
const POPOVER_SLACK = 64;
/** A list view makes about this many rows, around those in view. */
const MADE_ROWS = 200;
/** A button shows pressed for 250 ms before it is clicked, and drops a second press meanwhile. */
const PRESS_MS = 260;

export class Gtk4 extends Gtk {
  override readonly measuresFromWindow = true;
  override readonly canGrabFocus = false;
  override readonly layoutMs = 40;
  override readonly hidesInheritedDisabling = true;

  override async fillsPopup(object: Accessible, { bounds }: XWindow, transform: Transform): Promise<boolean> {
    const extents = (await isPopover(object)) && (await object.extents());
    if (!extents) return false;
    const { width, height } = onScreen(extents, transform);
    return [bounds.width - width, bounds.height - height].every(
      (spare) => spare >= -2 && spare <= POPOVER_SLACK * transform.scale,
    );
  }

  /** Only a window has the state. */
  override async isShowing(object: Accessible): Promise<boolean> {
    return hasArea(await object.extents());
  }

  /**
   * What was put away keeps its last place: a list's row that left the view, a page that is no longer chosen, a
   * folded revealer's child. A stack lists a page's widget, but that widget names the page as its parent.
   */
  override async extentsIn(object: Accessible, parent: Placed): Promise<Rect | undefined> {
    const extents = await super.extentsIn(object, parent);
    if (!hasArea(extents) || parent.visibility === "hidden") return extents;
    const isSuspect =
      parent.role === "list" || !hasArea(parent.bounds) || (await object.parent()) !== parent.object;
    return isSuspect && !(await object.contains(pointIn(extents))) ? NOWHERE : extents;
  }

  override async visibilityOf(placed: Placed, parent: Placed): Promise<Visibility> {
    const { object, bounds } = placed;
    // A popover is read as a window of its own: only there are its coordinates true.
    if (await isPopover(object)) return "hidden";
    // The page of a stack is no widget, and has no place of its own.
    if (!bounds) return parent.visibility;
    const rows = rowsAreaOf(placed);
    if (rows && hasArea(bounds) && !intersection(bounds, rows)) return "scrolled";
    if (bounds.width || bounds.height) return super.visibilityOf(placed, parent);
    // A list leaves the rows that are out of view unplaced.
    const isInUnplacedRow = parent.visibility === "scrolled" && !hasArea(parent.bounds);
    const isListed = parent.role === "list" || parent.states.has("managesDescendants");
    return isInUnplacedRow || (isListed && parent.scrolls) ? "scrolled" : "hidden";
  }

  override async ownChildren({ object, role: native }: Placed, role: Role, reach: Visibility) {
    if (role !== "menu" || native !== "menu item") return undefined;
    return reach === "hidden" ? object.related("controllerFor") : [];
  }

  /** Unlike a list box, a list view has actions. */
  override async hasUnmadeRows({ object, role }: Placed, count: number): Promise<boolean> {
    return role === "list" && count >= MADE_ROWS && (await object.actionCount()) > 0;
  }

  /** A list view counts rows that it never made, so a child's index would choose another. */
  override async choosesBy({ object }: Placed) {
    return (await object.actionCount()) > 0 ? undefined : "selection";
  }

  override async identify(placed: Placed, common: Role): Promise<Identity> {
    const { object, role: native, parent, visibility } = placed;
    const isVague = native === "filler" || native === "check box";
    const [given, roleName] = await Promise.all([
      native === "label" ? textOfLabel(object) : object.name(),
      isVague ? object.ask<string>("Accessible", "GetRoleName") : undefined,
    ]);
    let role = ROLES[roleName ?? ""] ?? common;
    const isClass = CLASS_NAME.test(given) || (role === "group" && CONTAINER_CLASS_NAME.test(given));
    let name = isClass && parent && role !== "staticText" ? "" : given;
    // A drop-down or menu button stands for the button inside it.
    const isInnerButton =
      parent?.role === "push button" || [parent?.role, parent?.parent?.role].includes("combo box");
    if (role === "button" && isInnerButton) return { role: "group", name, isLeaf: true };
    // A combo row shows its choice in a list of one entry, which is not its list of options.
    if (
      role === "list" &&
      visibility !== "hidden" &&
      [...ancestry(parent)].some((above) => above.role === "combo box")
    )
      return { role: "group", name: "", isLeaf: true };
    if (role === "list" && isInTable(placed)) return { role: "group", name: "" };
    if ((role === "listItem" || role === "cell") && !name) return this.asEntry(object, role);
    if (role === "tabList" && name === "Tab list") name = "";
    if (role === "menuItem" && (await object.related("controllerFor")).length > 0) role = "menu";
    if (CAPTIONED.has(role) || role === "menu" || role === "checkbox")
      name = await captionOf(object, role, name);
    const isCaptioned = CAPTIONED.has(role) && role !== "cell" && name !== "";
    return { role, name, isLeaf: LEAVES.has(role) || role === "staticText" || isCaptioned };
  }

  override async refine(node: Node, placed: Placed): Promise<void> {
    // A toggle button passes for a plain one until it is on.
    if (node.role === "button" && placed.states.has("pressed")) node.checked = true;
    const name = await placed.object.name();
    if (UNDESCRIBED.test(name)) node.unread = "GTK 4 does not describe the entries of its older views";
    // A menu button that has no menu disables only the button inside it.
    const inner = name === "GtkMenuButton" && (await firstInside(placed.object, ["push button"], 1));
    if (inner && !(await inner.states())?.has("sensitive")) node.enabled = false;
    const rows = rowsAreaOf(placed);
    if (rows && node.bounds) node.bounds = intersection(node.bounds, rows) ?? node.bounds;
    await super.refine(node, placed);
  }

  override async labelsOf(object: Accessible): Promise<Accessible[]> {
    return withRole(await super.labelsOf(object), "label");
  }

  /** A combo row shows its title first, and its choice in a list or below the title. */
  override async chosenOption({ object }: Placed): Promise<string | undefined> {
    const isRow = (await (await object.parent())?.role()) === "list";
    const list = isRow ? await firstInside(object, ["list"], 3) : undefined;
    const isListed = list !== undefined && (await this.isShowing(list));
    const title = isRow && !isListed ? await object.name() : undefined;
    const shows = async (inner: Accessible): Promise<boolean> =>
      ["label", "text"].includes(await inner.role()) && (await inner.name()) !== title;
    return (await findShowing([isListed ? list : object], shows))?.text();
  }

  /** An entry that hides its text keeps the plain role and gives the text away. Only its layout is masked. */
  override async isPassword(object: Accessible): Promise<boolean> {
    if ((await object.role()) !== "text") return super.isPassword(object);
    if ((await object.states())?.has("multiLine")) return false;
    const shown = await object.ask<string>("Text", "GetStringAtOffset", "iu", 0, 3);
    return MASKS.some((mask) => shown && shown.replaceAll(mask, "") === "");
  }

  /** Editing part of a text ends the app in GTK 4.8. */
  override insertsWell(): boolean {
    return false;
  }

  /** It is only shown, in a second label. */
  override async shortcutOf(item: Accessible): Promise<string | undefined> {
    const [, shown] = await withRole(await item.fewChildren(), "label");
    return shown && chordOf(await shown.name());
  }

  /** The value is that of a range inside the bar. */
  override async scrollBarsOf(area: Placed) {
    const bars = await super.scrollBarsOf(area);
    return Promise.all(
      bars.map(async ({ bar, isUpright }) => ({ bar: (await bar.fewChildren())[0] ?? bar, isUpright })),
    );
  }

  override async pressLanded(button: Accessible): Promise<void> {
    await Bun.sleep(PRESS_MS);
    await button.afresh().states();
  }

  override async actionsOf(placed: Placed, role: Role): Promise<Action[]> {
    const actions = await super.actionsOf(placed, role);
    if (actions.length > 0 || (role !== "comboBox" && role !== "button")) return actions;
    const button = await firstInside(placed.object, ["push button", "toggle button"], 2);
    return button ? [{ name: "press", object: button, index: 0 }] : [];
  }

  protected override async actionCount({ states }: Placed, role: Role): Promise<number> {
    return Number(MAY_ACT.has(role) && !RANGES.has(role) && !states.has("multiLine"));
  }

  /** It lists every action in reach of a widget, such as a text view's "selection.delete". */
  protected override translate(name: string, role: Role): string | undefined {
    return name.includes(".") ? "" : super.translate(name, role);
  }
}

const isInTable = ({ parent }: Placed): boolean =>
  parent !== undefined && commonRoleOf(parent.role) === "table";

/** Where the rows of the table around it can show. They scroll away under its header, which would take a click. */
function rowsAreaOf({ parent }: Placed): Rect | undefined {
  return ancestry(parent).find((above) => above.role === "list" && isInTable(above))?.bounds;
}

async function isPopover(object: Accessible): Promise<boolean> {
  const role = await object.role();
  return role === "menu" || (role === "filler" && POPOVER_NAME.test(await object.name()));
}

/** A label that is empty or only decorates its parent is named after its class. */
async function textOfLabel(label: Accessible): Promise<string> {
  const name = await label.name();
  return name === "GtkLabel" ? ((await label.text()) ?? "") : name;
}

/** A name may leave the caption out, say it twice, or keep the underscore of its mnemonic. */
async function captionOf(object: Accessible, role: Role, name: string): Promise<string> {
  const isSuspect =
    name === "" || name.includes("_") || (role === "tab" && name === "Tab") || /^(.+) \1$/.test(name);
  if (!isSuspect || role === "cell" || (await object.role()) === "menu") return name;
  const label = await firstInside(object, ["label"], 3);
  const caption = label ? await textOfLabel(label) : "";
  const isSame = name.replaceAll("_", "").split(caption.replaceAll("_", "")).join("").trim() === "";
  if (!label || !(isSame || name === "Tab")) return name;
  return (caption.includes("_") && (await label.text())) || caption;
}

/** Looks through boxes and buttons. */
async function firstInside(
  object: Accessible,
  roles: NativeRole[],
  depth: number,
): Promise<Accessible | undefined> {
  for (const child of await object.fewChildren()) {
    const role = await child.role();
    if (roles.includes(role)) return child;
    const deeper =
      depth > 1 &&
      (role === "panel" || role === "push button") &&
      (await firstInside(child, roles, depth - 1));
    if (deeper) return deeper;
  }
  return undefined;
}
