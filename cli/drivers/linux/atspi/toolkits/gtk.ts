import type { Node } from "../../../../protocol/model.ts";
import type { Rect } from "../../../../protocol/results.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import type { FileDialog } from "../../../driver.ts";
import type { XWindow } from "../../x11/index.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, findShowing, type Placed, type Transform, UNCHANGED } from "../place.ts";
import { Browser } from "./browser.ts";
import { type Identity, liesIn, Toolkit } from "./toolkit.ts";

const ENTRY_DEPTH = 5;
/** A file dialog looks at a changed path after 150 ms, and only then enables its button. */
const PATH_LAG_MS = 300;

/** What GTK 3 and GTK 4 share. */
export class Gtk extends Toolkit {
  override readonly pages: Toolkit = new Browser();
  override readonly answersGetAll: boolean = true;

  /** GTK scales by whole numbers. */
  override transformOf(extents: Rect, { bounds, shadow }: XWindow): Transform {
    const width = bounds.width - shadow.left - shadow.right;
    const height = bounds.height - shadow.top - shadow.bottom;
    const scale = Math.max(1, Math.round(Math.min(width / extents.width, height / extents.height)));
    if (!this.measuresFromWindow) return { ...UNCHANGED, scale };
    // The window's content sits inside an even border.
    return {
      scale,
      x: bounds.x + shadow.left + (width - extents.width * scale) / 2 - extents.x * scale,
      y: bounds.y + shadow.top + (height - extents.height * scale) / 2 - extents.y * scale,
    };
  }

  /** A menu button lists the items of its menu as its own children, and only they lead to the menu. */
  override async findLooseMenu(
    window: Accessible,
    popup: XWindow,
    transform: Transform,
    taken: Set<Accessible>,
  ) {
    const item = await findShowing([window], async (object) => {
      const menu = (await object.role()).endsWith("menu item") && (await object.parent());
      const isUnderButton =
        menu && !taken.has(menu) && (await (await menu.parent())?.role()) === "toggle button";
      return Boolean(isUnderButton) && liesIn(object, popup, transform);
    });
    return item?.parent();
  }

  override async refine(node: Node, placed: Placed): Promise<void> {
    const id = await placed.object.property("AccessibleId");
    if (id) node.identifier = id;
    if (isInPathBar(placed)) Object.assign(node, { selected: node.checked, checked: undefined });
  }

  /**
   * By keys, since the accepting button takes the selected row over the typed name while the list has the
   * focus. Only a Save dialog starts with a text field, but an Open dialog can show one too.
   */
  override async fileDialog(window: Accessible): Promise<FileDialog | null> {
    const chooser = await findShowing([window], isFileChooser);
    if (!chooser) return null;
    const { y = 0, height = 0 } = (await chooser.extents()) ?? {};
    // The name may stand in the title bar. A search field holds an icon, and the app's own fields lie at the bottom.
    const field = await findShowing([window], async (object) => {
      if ((await object.role()) !== "text" || (await object.childCount()) > 0) return false;
      return ((await object.extents())?.y ?? Infinity) < y + height / 2;
    });
    return {
      ...(field ? { nameField: field.ref } : { mode: "open", pathChord: "ctrl+l" }),
      lagMs: PATH_LAG_MS,
    };
  }

  /** An entry that holds one label and nothing to act on is named after that label. */
  protected async asEntry(object: Accessible, role: Role): Promise<Identity> {
    const [label, ...others] = await partsOf(object, ENTRY_DEPTH);
    const name = label && others.length === 0 && (await label.role()) === "label" ? await label.name() : "";
    return { role, name, isLeaf: name !== "" };
  }
}

/** GTK 2 gives it no role, so there it is known by its two lists. */
async function isFileChooser(object: Accessible): Promise<boolean> {
  const [role, name] = await Promise.all([object.role(), object.name()]);
  if (role !== "split pane") return role === "file chooser" || name === "GtkFileChooserWidget";
  const lists = ["Places", "Files"].map((title) =>
    findShowing([object], async (each) => (await each.role()) === "table" && (await each.name()) === title),
  );
  return !(await Promise.all(lists)).includes(undefined);
}

/** A slash puts the focus in the field for a path, whether that is open or not. Ctrl+L would close an open one. */
export function treelessFileDialog(windowRole?: string): FileDialog | null {
  return windowRole === "GtkFileChooserDialog" ? { pathChord: "/", lagMs: PATH_LAG_MS } : null;
}

/** A file chooser's folders pass for toggles, but a press only ever chooses one. Their bar is no box or grid. */
function isInPathBar({ role, parent }: Placed): boolean {
  if (role !== "toggle button" || parent?.role !== "panel" || parent.states.has("horizontal")) return false;
  return [...ancestry(parent)].some((above) => above.role === "file chooser" && above.parent);
}

/** What lies in an object, past boxes and pictures. */
async function partsOf(object: Accessible, depth: number): Promise<Accessible[]> {
  const parts = (await object.fewChildren()).map(async (child) => {
    const [role, states] = await Promise.all([child.role(), child.states()]);
    if (!states?.has("visible") || role === "image" || role === "icon") return [];
    return depth > 1 && (role === "panel" || role === "filler") ? partsOf(child, depth - 1) : [child];
  });
  return (await Promise.all(parts)).flat();
}
