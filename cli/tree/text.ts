import type { TreeNode } from "../protocol/model.ts";
import { fullLabelOf, isControl } from "./items.ts";

/** A tree with each node's children at hand. */
export interface Branch {
  node: TreeNode;
  children: Branch[];
}

export function branchesOf(nodes: TreeNode[]): Branch | undefined {
  const branches = nodes.map((node): Branch => ({ node, children: [] }));
  for (const branch of branches) branches[branch.node.parent]?.children.push(branch);
  return branches[0];
}

/** The rows of a table, header included, or the entries of a list. Empty where there are none. */
export function rowsOf({ children }: Branch): string[][] {
  return children.flatMap((child) => {
    const { role } = child.node;
    if (role === "row" && child.children.length > 0) return [child.children.map(cellText)];
    return role === "row" || role === "listItem" || role === "treeItem" ? [[cellText(child)]] : rowsOf(child);
  });
}

/** Drops the empty rows and columns that follow a spreadsheet's data. */
export function withoutBlankEdges(rows: string[][]): string[][] {
  const widths = rows.map((row) => row.findLastIndex(Boolean) + 1);
  const width = widths.reduce((widest, each) => Math.max(widest, each), 0);
  return rows.slice(0, widths.findLastIndex(Boolean) + 1).map((row) => row.slice(0, width));
}

function cellText(cell: Branch): string {
  return piecesOf(cell).join(" ");
}

/** All that a subtree says, a piece of text for each node that has one and a line for each row. */
export function piecesOf({ node, children }: Branch): string[] {
  if (node.secure || node.role === "scrollBar") return [];
  if (node.role === "row" && children.length > 0) return [children.map(cellText).join("\t")];
  if (node.value !== undefined && (node.value || children.length === 0)) return [node.value];
  const label = fullLabelOf(node);
  if (!label && node.checked !== undefined) return [node.checked ? "on" : "off"];
  if (label && (isControl(node) || node.role === "heading")) return [label];
  // A container's label is often its children's text run together, so theirs is the better copy.
  const inside = children.flatMap(piecesOf);
  return inside.length > 0 || !label ? inside : [label];
}
