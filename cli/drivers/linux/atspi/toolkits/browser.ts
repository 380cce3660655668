import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import type { Placed } from "../place.ts";
import { nativeRoleSet, roleSet } from "../vocabulary.ts";
import { type Identity, LEAVES, Toolkit, withOwnText } from "./toolkit.ts";

export const BULLET = /^[•◦▪■] /;
// biome-ignore format: a table
export const TEXT_HOLDERS = nativeRoleSet(
  "table cell", "column header", "row header", "paragraph", "heading", "section", "link", "label", "list item",
  "caption",
);
/** Asking a table or its parts for attributes costs as much as reading them. */
const WITHOUT_ID = roleSet("table", "row", "cell", "columnHeader", "rowHeader");

/** What holds for web pages in every engine. */
export class Browser extends Toolkit {
  override readonly scrollsOnRequest = true;

  override visibilityOf({ states, web }: Placed): Visibility {
    if (states.has("showing")) return "showing";
    return states.has("visible") && web ? "scrolled" : "hidden";
  }

  override async identify(placed: Placed, role: Role): Promise<Identity> {
    const { object, role: native, parent, web } = placed;
    if (!web) return super.identify(placed, role);
    if (native === "label") return { role: "group", name: "" };
    const name = await object.name();
    if (native === "static")
      return { role, name: parent?.role === "list item" ? name.replace(BULLET, "") : name, isLeaf: true };
    if (this.keepsTextInElements && TEXT_HOLDERS.has(native) && !name) return withOwnText(object, role);
    return { role, name, isLeaf: LEAVES.has(role) };
  }

  /** A run of text has no object of its own. */
  protected readonly keepsTextInElements: boolean = true;

  override async refine(node: Node, { object, role, web }: Placed): Promise<void> {
    const id = web && role !== "static" && !WITHOUT_ID.has(node.role) && (await object.attributes()).id;
    if (id) node.identifier = id;
  }

  override async choosesBy(_chooser: Placed, _item: Placed): Promise<"press" | "selection" | undefined> {
    return "press";
  }

  protected override translate(name: string, role: Role): string | undefined {
    // "activate" only focuses a field, and a select in a window without the focus ignores "open".
    if (name === "activate" || (name === "open" && role === "comboBox")) return "";
    return name === "open" || name === "select" ? "press" : undefined;
  }
}
