import { DesktopError } from "../../../../protocol/errors.ts";
import { LIMITS } from "../../../../protocol/limits.ts";
import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Rect } from "../../../../protocol/results.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import { contains, pointIn } from "../../../../tree/geometry.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, findShowing, type Placed } from "../place.ts";
import { EMBEDDED } from "../text.ts";
import { nativeRoleSet } from "../vocabulary.ts";
import { Browser } from "./browser.ts";
import type { Identity } from "./toolkit.ts";

/** The text of these is repeated in their parent's, where a link has only a mark. */
const COPIED = nativeRoleSet("label", "section", "static", "combo box");

/** Up to this, the middle of a line is on its text. */
const TALL_LINE = { points: 40, fontSizes: 3.5 };

const isWrapper = ({ role, states }: Pick<Placed, "role" | "states">): boolean =>
  (role === "scroll pane" || role === "filler") && !states.has("visible");

/** WebKitGTK's pages, which live in a process of their own. */
export class WebKit extends Browser {
  override readonly hasFloats = true;

  /** The wrappers around a page have no states. */
  override async isShowing(object: Accessible): Promise<boolean> {
    return ["filler", "scroll pane"].includes(await object.role()) || super.isShowing(object);
  }

  /** When a layout change replaces an element's wrapper, the element goes on naming the old one. */
  override async parentOf(object: Accessible, window: Accessible): Promise<Accessible | undefined> {
    const named = await object.parent();
    if (!named || (await named.states())) return named;
    return (
      (await findShowing([window], async (each) => (await each.fewChildren()).includes(object))) ?? named
    );
  }

  /** The wrappers move as their page scrolls, and a frame's count its offset twice. They fill what holds them. */
  override async extentsIn(object: Accessible, parent: Placed): Promise<Rect | undefined> {
    const [role, states] = await Promise.all([object.role(), object.states()]);
    const holder =
      states && isWrapper({ role, states }) && [...ancestry(parent)].find((up) => !isWrapper(up));
    return (holder ? holder.object : object).extents();
  }

  /** A page says that it shows only while its first screenful does. */
  override visibilityOf(placed: Placed, parent: Placed): Visibility | Promise<Visibility> {
    // So does each option of a list box, wherever that is scrolled.
    const { bounds } = placed;
    if (parent.role === "list box" && bounds && parent.bounds && !contains(parent.bounds, pointIn(bounds)))
      return "scrolled";
    const isPage = placed.role === "document web" && placed.states.has("visible");
    return isPage || isWrapper(placed) ? parent.visibility : super.visibilityOf(placed, parent);
  }

  override ignoresScrolling({ parent, visibility }: Placed): boolean {
    return parent?.role === "list box" && parent.visibility === "showing" && visibility === "scrolled";
  }

  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, parent, states } = placed;
    // A list's bullet.
    if (native === "text" && !states.has("focusable")) return { role: "group", name: "", isLeaf: true };
    // An item is named after its first run of text alone.
    if (native === "list item" && (await object.childCount()) > 1) return { role, name: "" };
    if (native === "unknown" && (await object.attributes()).tag === "summary")
      return { role: "button", name: await object.name(), isLeaf: true };
    // A button that opens a menu is called a combo box.
    const { tag, "computed-role": computed } = role === "comboBox" ? await object.attributes() : {};
    if (computed === "button" && tag !== "select") return super.identify(placed, "button");
    const identity = await super.identify(placed, role);
    if (parent?.role !== "label" || !states.has("focusable")) return identity;
    // A control inside its label is named after that label and its own value.
    const label = ((await parent.object.text()) ?? "").replaceAll(EMBEDDED, "").trim();
    return label && identity.name.startsWith(label) ? { ...identity, name: label } : identity;
  }

  /** A child may be a control though its text is only copied. */
  protected override async plainText(placed: Placed, role: Role): Promise<string | undefined> {
    return (await placed.object.childCount()) > 0 ? undefined : super.plainText(placed, role);
  }

  override async refine(node: Node, placed: Placed, isFull: boolean): Promise<void> {
    // All parts of a table say that they can be selected.
    if (!placed.states.has("selected") && (node.role === "row" || node.role === "cell")) delete node.selected;
    // Any combo box says that it takes text.
    if (node.role === "comboBox" && (await placed.object.attributes()).tag !== "input") {
      delete node.editable;
      node.value = await this.chosenOption(placed);
    }
    if (isFull && node.role === "textField" && node.value === undefined && !node.secure)
      node.value = await dateIn(placed.object);
    await super.refine(node, placed, isFull);
  }

  /** The text of a rich text field ends with the breaks after its last paragraph. */
  override async ownText(object: Accessible, length?: number): Promise<string | undefined> {
    const text = await super.ownText(object, length);
    const isRich = text?.endsWith("\n") && (await object.attributes()).tag !== "textarea";
    return isRich ? text?.replace(/\n+$/, "") : text;
  }

  override async copyInParent(child: Accessible): Promise<string | undefined> {
    return COPIED.has(await child.role()) ? this.ownText(child) : undefined;
  }

  /** Text gets the height of its whole line, which a tall control or picture on that line stretches. */
  override async misplacesText(object: Accessible, offset: number, height: number): Promise<boolean> {
    if (height < TALL_LINE.points) return false;
    const [box, style] = await Promise.all([
      object.askAll<number[]>("Text", "GetCharacterExtents", "iu", offset, 0),
      object.ask<{ size?: string }>("Text", "GetAttributeRun", "ib", offset, true),
    ]);
    const line = Math.min(box?.[3] ?? 0, height);
    return line > TALL_LINE.fontSizes * Number.parseFloat(style?.size ?? "");
  }

  /** WebKit does not say how an element is displayed, but only a line of text holds words of its own. */
  protected override async isInline({ parent, role }: Placed): Promise<boolean> {
    const around = parent && (role === "link" || COPIED.has(role)) ? await this.ownText(parent.object) : "";
    return Boolean(around?.replaceAll(EMBEDDED, "").trim());
  }

  /** `SelectChild` changes a select without telling the page. */
  override async choosesBy(chooser: Placed, item: Placed) {
    return (await item.object.attributes()).tag === "option" ? undefined : super.choosesBy(chooser, item);
  }

  /** An alert of the page holds the reply until it is answered, and no tree has that alert. */
  override awaitAction(reply: Promise<void>): Promise<void> {
    const message = "The page has stopped answering. If it shows an alert, answer that with click --pixel.";
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const timer = setTimeout(() => reject(new DesktopError("APP_UNRESPONSIVE", message)), LIMITS.silenceMs);
    reply.then(resolve, reject).finally(() => clearTimeout(timer));
    return promise;
  }

  /** Every item of a plain list offers "select". */
  protected override async actionCount(placed: Placed, role: Role): Promise<number> {
    return role === "listItem" && !placed.states.has("selectable")
      ? 0
      : Math.min(1, await super.actionCount(placed, role));
  }
}

/** A date field has its text in a child. While it is empty, that shows today's date as a hint. */
async function dateIn(field: Accessible): Promise<string | undefined> {
  const isHint = async (part: Accessible) =>
    (await part.attributes()).valuetext === "0" && Number(await part.text()) !== 0;
  const text = await (await field.childAt(0))?.text();
  return text && ((await findShowing([field], isHint)) ? "" : text);
}
