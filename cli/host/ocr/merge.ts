import type { Node, TreeNode } from "../../protocol/model.ts";
import { contains, pointIn } from "../../tree/geometry.ts";
import { fullLabelOf, isControl, isEntry } from "../../tree/items.ts";

/** Enough of a text to know it by. An app may cut its end off, and an engine may misread one of the ends. */
const COMPARED = 12;

const lettersOf = (text = ""): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Puts each drawn text inside the innermost node at its place, unless the tree says it already. No part is then unread. */
export function withDrawnText(nodes: TreeNode[], drawn: Node[]): TreeNode[] {
  const children = Map.groupBy(nodes.entries(), ([, { parent }]) => parent);
  const showing = [...nodes.entries()].filter(
    ([, { visibility, bounds }]) => visibility === "showing" && bounds,
  );
  const added = Map.groupBy(drawn, (text) => {
    const at = text.bounds && pointIn(text.bounds);
    const around = showing.filter(([, { bounds }]) => at && bounds && contains(bounds, at));
    const isSaid = around.some(
      ([index, node]) =>
        node.secure || says(node, text.name) || (index > 0 && !children.has(index) && showsItsOwnText(node)),
    );
    if (isSaid || around[0]?.[0] !== 0) return -1;
    const areaOf = ([, { bounds }]: [number, Node]): number => (bounds?.width ?? 0) * (bounds?.height ?? 0);
    return around.reduce((a, b) => (areaOf(b) <= areaOf(a) ? b : a))[0];
  });

  const merged: TreeNode[] = [];
  const add = ([index, node]: [number, Node], parent: number): void => {
    const newIndex = merged.push({ ...node, unread: undefined, parent }) - 1;
    for (const child of children.get(index) ?? []) add(child, newIndex);
    for (const text of added.get(index) ?? []) merged.push({ ...text, parent: newIndex });
  };
  for (const root of children.get(-1) ?? []) add(root, -1);
  return merged;
}

/** The name of a window, a page or a canvas is not what is drawn on it. */
function says(node: Node, text: string): boolean {
  if (["window", "dialog", "document", "canvas", "image"].includes(node.role)) return false;
  const [own, read] = [lettersOf(`${fullLabelOf(node)}${node.value ?? ""}`), lettersOf(text)];
  return read !== "" && (own.includes(read.slice(0, COMPARED)) || own.includes(read.slice(-COMPARED)));
}

/** What else is read on such a node is a misreading of that text, or an icon. */
function showsItsOwnText(node: Node): boolean {
  const isTextual =
    isControl(node) ||
    isEntry(node) ||
    ["staticText", "heading", "terminal", "statusBar"].includes(node.role);
  return isTextual && Boolean(fullLabelOf(node) || node.value || node.editable);
}
