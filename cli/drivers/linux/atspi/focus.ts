import type { Node, Ref, TreeNode, Visibility } from "../../../protocol/model.ts";
import { CONTROL_ROLES } from "../../../protocol/vocabulary.ts";
import { elementAt, ObjectElement } from "./elements.ts";
import { roleSet } from "./vocabulary.ts";
import { IN_VIEW, walk } from "./walk.ts";
import type { WindowTree } from "./window-tree.ts";

/** While one of these has the focus, nothing inside it has. */
const HOLDERS = roleSet(
  ...CONTROL_ROLES.filter((role) => role !== "menu" && role !== "comboBox"),
  "cell",
  "terminal",
);
/** A control that was scrolled away after it took the focus is looked for among this many nodes. */
const SCROLLED_NODES = 2_000;

function isInPage(nodes: TreeNode[], { parent }: TreeNode): boolean {
  const above = nodes[parent];
  return above !== undefined && (above.nativeRole === "document web" || isInPage(nodes, above));
}

/** AT-SPI cannot be asked what has the focus, so it is searched for, starting where it was last. */
export class FocusFinder {
  private last?: { window: Ref; holder: Ref };

  async find(tree: WindowTree, inView = false): Promise<Node | null> {
    const window = tree.root.object.ref;
    const read = async (ref: Ref) => (await elementAt(tree, ref))?.node("full");
    const still = this.last?.window === window ? await read(this.last.holder) : undefined;
    if (still?.focused && still.visibility !== "hidden") return still;

    const search = async (reach: Visibility, maxNodes: number) => {
      const { nodes } = await walk(new ObjectElement(tree.root), { ...IN_VIEW, reach, maxNodes });
      const focused = nodes.slice(1).filter((node) => node.focused);
      // In Qt a button that passes the focus on to a field is called focused along with it.
      const isInField = focused.some((node) => node.role === "textField" && !isInPage(nodes, node));
      const holders = focused.filter(({ role }) => HOLDERS.has(role) && !(isInField && role === "button"));
      // A page goes on naming its focused control while the address bar has the keyboard.
      const certain = holders.findLast((node) => !isInPage(nodes, node));
      this.last = certain && { window, holder: certain.ref };
      return {
        holder: certain ?? holders.at(-1) ?? focused.at(-1),
        isClipped: nodes.some((node) => node.clipped),
        hasCells: nodes.some(({ role }) => role === "cell" || role === "listItem"),
      };
    };
    const { holder, isClipped, hasCells } = await search("showing", IN_VIEW.maxNodes);
    const { object, toolkit, states } = tree.root;
    let ref = holder?.ref;
    if (states.has("active")) {
      if (hasCells) ref ??= (await toolkit.findCellEditor?.(object))?.ref;
      if (isClipped && !inView) ref ??= (await search("scrolled", SCROLLED_NODES)).holder?.ref;
    }
    return ref ? ((await read(ref)) ?? null) : null;
  }
}
