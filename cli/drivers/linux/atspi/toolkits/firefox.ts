import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import { intersection } from "../../../../tree/geometry.ts";
import type { Accessible } from "../accessible.ts";
import { onScreen, type Placed } from "../place.ts";
import { nativeRoleSet } from "../vocabulary.ts";
import { Browser } from "./browser.ts";
import { Gtk3 } from "./gtk3.ts";
import type { Identity } from "./toolkit.ts";

const DRAWN_OVER = nativeRoleSet("check box", "radio button", "slider", "combo box");

/** A tab's dialog is a plain panel, in a frame beside that of its page. */
const isTabDialog = async (object: Accessible): Promise<boolean> =>
  (await object.role()) === "panel" && (await object.attributes())["xml-roles"] === "dialog";

/** Firefox and Thunderbird. Their own controls read as GTK 3's do. */
export class Firefox extends Gtk3 {
  override readonly pages = new FirefoxPages();
  override readonly countsUtf16 = true;
  /** A caret counts as the first selection, so one that is added is not the one that keys replace. */
  override readonly alwaysHasSelection = true;

  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const isDialog = placed.parent?.role === "internal frame" && (await isTabDialog(placed.object));
    return super.identify(placed, isDialog ? "dialog" : role);
  }

  override async refine(node: Node, placed: Placed): Promise<void> {
    await super.refine(node, placed);
    if (node.role === "dialog" && placed.parent?.role === "internal frame") node.modal = true;
  }

  /** `SetTextContents` is accepted and ignored. */
  override canEditText(): boolean {
    return false;
  }

  /** `GetSelectedChild` ends Firefox if the list has just gone, as it does when its page is left. */
  override async selectedChild(list: Accessible): Promise<Accessible | undefined> {
    // Its file dialogs are GTK's own.
    if ((await list.attributes()).toolkit === "gtk") return super.selectedChild(list);
    const found = (await list.children()).map(async (child) => {
      const states = await child.states();
      if (states?.has("selected")) return child;
      return !states?.has("selectable") && (await child.role()) === "panel"
        ? this.selectedChild(child)
        : undefined;
    });
    return (await Promise.all(found)).find(Boolean);
  }

  /** U+FEFF follows each character of two UTF-16 units, to make code points and units agree. */
  override cleanText(text: string): string {
    return text.replace(/([\u{10000}-\u{10ffff}])\ufeff/gu, "$1");
  }
}

class FirefoxPages extends Browser {
  /** The options of a closed select say that they are visible. */
  override async visibilityOf(placed: Placed, parent: Placed): Promise<Visibility> {
    const isClosedList =
      parent.role === "combo box" && placed.role === "menu" && !parent.states.has("expanded");
    const visibility = isClosedList ? "hidden" : await super.visibilityOf(placed, parent);
    return visibility === "scrolled" && (await isDrawnOver(placed, parent)) ? "showing" : visibility;
  }

  override async dialogOver({ parent: frame }: Placed): Promise<Accessible | undefined> {
    const last = (await frame?.parent?.object.fewChildren())?.at(-1);
    const inside = last && last !== frame?.object ? await last.childAt(0) : undefined;
    return inside && (await isTabDialog(inside)) && (await this.isShowing(inside)) ? inside : undefined;
  }

  /** A time field is a plain panel. */
  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, states } = placed;
    const isField =
      native === "panel" && states.has("editable") && (await object.attributes()).tag === "input";
    return super.identify(placed, isField ? "textField" : role);
  }

  /** A toggle button may tell that it is one only by an attribute. */
  override async refine(node: Node, placed: Placed, isFull: boolean): Promise<void> {
    await super.refine(node, placed, isFull);
    const { pressed } = node.role === "button" ? await placed.object.attributes() : {};
    if (pressed) node.checked ??= pressed === "true";
  }

  /** A closed select ignores its options' actions. */
  override async choosesBy(chooser: Placed) {
    return chooser.role === "combo box" && !chooser.states.has("expanded") ? undefined : "press";
  }

  /** These are what a click is called on a mixed check box, and on a button that shows or hides something. */
  protected override translate(name: string, role: Role): string | undefined {
    const isClick = name === "cycle" || (role === "button" && ["expand", "collapse", "close"].includes(name));
    return isClick ? "press" : super.translate(name, role);
  }
}

/** A control that is clipped away or transparent, for one that the page draws, says that it is out of view. */
async function isDrawnOver({ object, role, transform }: Placed, parent: Placed): Promise<boolean> {
  if (!DRAWN_OVER.has(role) || parent.visibility !== "showing") return false;
  const [own, around] = await Promise.all([object.extents(), parent.object.extents()]);
  // It is often a single point, just outside its parent's corner.
  const near =
    own && around && intersection({ ...own, width: own.width + 2, height: own.height + 2 }, around);
  return near !== undefined && intersection(onScreen(near, transform), parent.clip) !== undefined;
}
