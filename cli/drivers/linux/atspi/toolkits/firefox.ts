import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import type { Accessible } from "../accessible.ts";
import type { Placed } from "../place.ts";
import { Browser } from "./browser.ts";
import { Gtk3 } from "./gtk3.ts";
import type { Identity } from "./toolkit.ts";

/** Firefox and Thunderbird. Their own controls read as GTK 3's do. */
export class Firefox extends Gtk3 {
  override readonly pages = new FirefoxPages();
  override readonly countsUtf16 = true;
  /** A caret counts as the first selection, so one that is added is not the one that keys replace. */
  override readonly alwaysHasSelection = true;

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
  override visibilityOf(placed: Placed, parent: Placed): Visibility {
    const isClosedList =
      parent.role === "combo box" && placed.role === "menu" && !parent.states.has("expanded");
    return isClosedList ? "hidden" : super.visibilityOf(placed, parent);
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
