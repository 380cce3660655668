import { LIMITS } from "../../../../protocol/limits.ts";
import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import { isControl } from "../../../../tree/items.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, type Placed } from "../place.ts";
import { withoutBullet } from "../prose.ts";
import { EMBEDDED, wholeText } from "../text.ts";
import { nativeRoleSet, roleSet } from "../vocabulary.ts";
import { type Action, type Identity, LEAVES, Toolkit } from "./toolkit.ts";

/** Elements that often hold nothing but text. */
// biome-ignore format: a table
export const TEXT_HOLDERS = nativeRoleSet(
  "table cell", "column header", "row header", "paragraph", "heading", "section", "link", "label", "list item",
  "caption",
);
/** Asking a table or its parts for attributes costs as much as reading them. */
const TABLE_PARTS = roleSet("table", "row", "cell", "columnHeader", "rowHeader");
const MAY_BE_INLINE = roleSet("link", "staticText", "group");
const BULLETED = nativeRoleSet("list item", "tree item");
/** A page's tree follows its layout in batches. */
const LAG_MS = 150;

/** What holds for web pages in every engine. */
export class Browser extends Toolkit {
  override readonly scrollsOnRequest = true;
  override readonly keepsTextInElements: boolean = true;
  /** Whether a page hears `pointerdown` of a press, besides the mouse events. */
  protected readonly pressSendsPointerEvents: boolean = false;

  override visibilityOf({ states, web }: Placed, _parent: Placed): Visibility | Promise<Visibility> {
    if (states.has("showing")) return "showing";
    return states.has("visible") && web ? "scrolled" : "hidden";
  }

  /** One call tells whether an element holds nothing but text, which saves several for each of its children. */
  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, parent, web } = placed;
    if (!web) return super.identify(placed, role);
    // An option that is no direct child of its list loses its role.
    if (
      native === "section" &&
      placed.states.has("focusable") &&
      (await object.attributes())["xml-roles"] === "option"
    )
      return this.identify({ ...placed, role: "list item" }, "listItem");
    const isNamedByText = native === "paragraph" || native === "label";
    const [name, text] = await Promise.all([
      isNamedByText ? "" : object.name(),
      this.plainText(placed, role),
    ]);
    const tidy = (words: string) =>
      BULLETED.has(native) || (parent && BULLETED.has(parent.role)) ? withoutBullet(words) : words;
    if (text && !text.includes(EMBEDDED)) {
      const own = name && name !== text.trim() && role === "group" ? text : undefined;
      return {
        role: role === "group" ? "staticText" : role,
        name: tidy(name || text),
        text: own,
        isLeaf: true,
      };
    }
    if (isNamedByText || (native === "static" && !name)) return { role: "group", name: "" };
    return { role, name: tidy(name), isLeaf: native === "static" || LEAVES.has(role) };
  }

  /** The text of an element that may hold nothing else. */
  protected async plainText({ object, role: native }: Placed, role: Role): Promise<string | undefined> {
    const mayHold = TEXT_HOLDERS.has(native) || role === "group" || role === "staticText";
    return mayHold ? this.ownText(object) : undefined;
  }

  override async refine(node: Node, placed: Placed, isFull: boolean): Promise<void> {
    const { object, role: native, states, web } = placed;
    if (!web) return;
    node.lagMs = LAG_MS;
    if (states.has("modal")) node.modal = true;
    if (native === "static") node.inline = true;
    if (native === "static" || TABLE_PARTS.has(node.role)) return;
    const [attributes, url, description] = await Promise.all([
      object.attributes(),
      isFull ? urlOf(object, node.role) : undefined,
      isFull && isControl(node) ? object.property("Description") : undefined,
    ]);
    if (attributes.id) node.identifier = attributes.id;
    if (url) node.url = url;
    if (description) node.description = description;
    if (node.role === "treeItem" && Number(attributes.level) > 0) node.level = Number(attributes.level);
    if (MAY_BE_INLINE.has(node.role) && (await this.isInline(placed))) node.inline = true;
    // No engine tells an input's type here. One that submits or resets has its name written on it.
    if (isFull && node.role === "button" && attributes.tag === "input") {
      const text = await object.text();
      if (text !== undefined && !text.includes(node.name)) node.opensPicker = true;
    }
    if (node.editable && attributes["xml-roles"] === "combobox") node.suggests = true;
    // Editors that scripts make close brackets and turn "- " into a list.
    if (node.editable && !["input", "textarea"].includes(attributes.tag ?? "input"))
      node.rewritesTyping = true;
  }

  /** A page hears `change` as a field is left. But leaving closes a search, and the suggestions that a script shows. */
  override async commitsOnLeave({ object, web }: Placed): Promise<boolean> {
    const {
      tag,
      autocomplete,
      "xml-roles": role,
      "text-input-type": type,
      "computed-role": computed,
    } = await object.attributes();
    const isSearch = type === "search" || computed === "searchbox";
    const isScripted = role === "combobox" || role === "searchbox" || (role && autocomplete);
    return web && tag === "input" && !isSearch && !isScripted;
  }

  override async focusRest(field: Placed): Promise<Accessible | undefined> {
    return [...ancestry(field)].find(({ role }) => role === "document web")?.object;
  }

  /** A script hears only keys, and a field that takes text tells its page only of what is typed. */
  override async takesNumber(placed: Placed): Promise<boolean> {
    const isOwn =
      !placed.web || ((await placed.object.attributes()).tag === "input" && placed.role === "slider");
    return isOwn && super.takesNumber(placed);
  }

  /** A box that a script draws shows its option as its text. */
  override async chosenOption(placed: Placed): Promise<string | undefined> {
    const { object, web } = placed;
    if (!web || (await object.attributes()).tag === "select") return super.chosenOption(placed);
    const own = (await this.ownText(object))?.replaceAll(EMBEDDED, "").trim();
    return own || (await wholeText(object, LIMITS.valueLength + 1)).text.trim().split("\n")[0];
  }

  protected async isInline({ object }: Placed): Promise<boolean> {
    return (await object.attributes()).display === "inline";
  }

  override async choosesBy(_chooser: Placed, _item: Placed): Promise<"press" | "selection" | undefined> {
    return "press";
  }

  /** Many menu buttons open on `pointerdown` alone, so without that they are left to the pointer. */
  override async actionsOf(placed: Placed, role: Role): Promise<Action[]> {
    const mayMissPress = role === "button" && placed.web && !this.pressSendsPointerEvents;
    return mayMissPress && (await placed.object.attributes()).haspopup ? [] : super.actionsOf(placed, role);
  }

  protected override translate(name: string, role: Role): string | undefined {
    // "activate" only focuses a field, and a select in a window without the focus ignores "open".
    if (name === "activate" || (name === "open" && role === "comboBox")) return "";
    return name === "open" || name === "select" ? "press" : undefined;
  }
}

async function urlOf(object: Accessible, role: Role): Promise<string | undefined> {
  if (role === "link") return object.ask<string>("Hyperlink", "GetURI", "i", 0);
  const about =
    role === "document" ? await object.ask<Record<string, string>>("Document", "GetAttributes") : undefined;
  return about?.URI ?? about?.DocURL;
}
