import { LIMITS } from "../../protocol/limits.ts";
import type { Node, Ref, TreeNode } from "../../protocol/model.ts";
import type { Tree, TreeQuery } from "../driver.ts";
import { around } from "./attributes.ts";
import { isControl, translateNode, VISIBILITIES } from "./node.ts";
import { isSystemMenu, isWeb, type Place, placeInside, TOP } from "./roles.ts";
import type { NativeNode, NativeTree } from "./runtime.ts";

export interface Branch {
  node: Node;
  children: Branch[];
  clipped?: boolean;
}

/** What these are depends on what they hold, so the runtime reads them whole. */
export const WHOLE_ROLES = ["AXCell", "AXHeading", "AXButton", "AXRadioButton"];

/** Content of more nodes than this is no name, and reading one element again stops just past it. */
export const CONTENT_NODES = 40;

/** A row's first cell holds its disclosure triangle and its action, so the runtime always reads it. */
export const LEAD_ROLES = ["AXRow"];

export const placeBelow = (ancestors: NativeTree["ancestors"]): Place =>
  ancestors.reduce((place, { attributes }) => placeInside(attributes, place), TOP);

/** The runtime's tree in our terms and our shape. */
export function branchOf({ nodes, ancestors }: NativeTree): Branch | undefined {
  const inside: Place[] = [];
  const branches = nodes.map((native): Branch => {
    const place = inside[native.parent] ?? placeBelow(ancestors);
    inside.push(placeInside(native.attributes, place));
    const node = translateNode(native, place);
    if (native.represents) node.represents = native.represents;
    return { node, children: [], clipped: native.clipped };
  });
  // Backwards, so that a branch is finished before its parent takes it.
  for (let index = nodes.length - 1; index >= 0; index--) {
    const [native, branch] = [nodes[index] as NativeNode, branches[index] as Branch];
    branch.children.reverse();
    finish(branch, native);
    branches[native.parent]?.children.push(branch);
  }
  const [root] = branches;
  if (root && ancestors.some(({ attributes }) => isSystemMenu(attributes))) root.node.systemMenu = true;
  // Whatever its title, the first menu of an app's menu bar is the Apple menu.
  const isMenuBar = root?.node.role === "menuBar" && ancestors.at(-1)?.attributes.AXRole === "AXApplication";
  const first = isMenuBar && nodes[1]?.attributes.AXSubrole !== "AXMenuExtra" && root.children[0];
  if (first) first.node.systemMenu = true;
  return root;
}

/** Adds what an element's children tell about it, and gives them our shape. */
function finish(branch: Branch, native: NativeNode): void {
  const { node } = branch;
  const { attributes } = native;
  if (node.role === "menu" && node.nativeRole !== "AXMenu") {
    // A title holds a menu, which holds the entries; ours is one node.
    branch.children = branch.children.flatMap((child) =>
      child.node.nativeRole === "AXMenu" ? child.children : child,
    );
    if (isSystemMenu(attributes)) node.systemMenu = true;
  }
  if (node.role === "menu") flagServices(branch.children);
  if (node.role === "table") branch.children = withRows(branch.children);
  const content = WHOLE_ROLES.includes(node.nativeRole) ? contentOf(branch) : [];
  if (node.role === "cell" || node.role === "heading")
    node.name ||= textIn(content) || (isWeb(attributes) ? "" : soleButtonIn(content));
  if (isWeb(attributes)) finishInPage(branch, native, content);
  else if (node.nativeRole === "AXRow") finishRow(branch, native);
  if (node.expanded !== undefined && node.role !== "comboBox")
    node.actions = [...(node.actions ?? []), node.expanded ? "collapse" : "expand"];
}

function finishInPage(branch: Branch, { childCount }: NativeNode, content: Node[]): void {
  const { node, children } = branch;
  // WebKit gives the press of a button, tab or menu item to the first control inside it.
  const holdsControl =
    node.role === "menuItem" ? childCount > 0 : content.some(({ role }) => isControl(role));
  if (holdsControl) node.actions = node.actions?.filter((action) => action !== "press");
  // A closed <select> in Chrome holds its chosen option alone, which would pass for all of them.
  if (node.nativeRole === "AXPopUpButton" && childCount === 1 && children[0]?.node.role === "menuItem")
    branch.children = [];
  const isParagraph = node.role !== "document" && children.some((child) => child.node.role === "staticText");
  for (const child of isParagraph && children.length > 1 ? children : [])
    if (child.node.role === "staticText" || child.node.role === "link") child.node.inline = true;
}

function finishRow({ node, children: [first] }: Branch, { childCount }: NativeNode): void {
  if (!first) return;
  const content = [first.node, ...contentOf(first)];
  if (content.some(({ nativeRole }) => nativeRole === "AXDisclosureTriangle")) node.expanded ??= false;
  if (!first.node.actions?.includes("confirm") || first.node.role !== "cell") return;
  // A sidebar's row is one cell with no name to edit. Selecting it goes nowhere; a click opens it.
  const isPlace = childCount === 1 && !content.some(({ role }) => role === "textField");
  node.actions = [...new Set([...(node.actions ?? []), "confirm", ...(isPlace ? ["press"] : [])])];
}

/** In any language, Services is the submenu just above the item that hides the app. */
function flagServices(entries: Branch[]): void {
  const titled = entries.filter(({ node }) => node.role !== "separator");
  const above = titled[titled.findIndex(({ node }) => node.shortcut === "cmd+h") - 1];
  if (above?.node.role === "menu") above.node.systemMenu = true;
}

function contentOf(branch: Branch): Node[] {
  const content: Node[] = [];
  const pending = branch.children.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (content.push(next.node) > CONTENT_NODES) return [];
    pending.push(...next.children.slice(0, CONTENT_NODES).reverse());
  }
  return content;
}

function textIn(content: Node[]): string {
  const texts = content.map(({ role, name, value }) =>
    role === "staticText" ? (value ?? name) : role === "textField" && value,
  );
  return texts
    .filter(Boolean)
    .join(" ")
    .slice(0, LIMITS.valueLength + 1);
}

/** SwiftUI makes a row's label a button when the row leads somewhere. */
function soleButtonIn(content: Node[]): string {
  const [control, ...others] = content.filter(({ role }) => isControl(role));
  return control?.nativeRole === "AXButton" && others.length === 0 ? control.name : "";
}

/** Holds the query's bounds exactly: the runtime reads some content past them, and rows are made up. */
export function flatten(root: Branch, query: Pick<TreeQuery, "reach" | "maxNodes" | "maxDepth">): Tree {
  const tree: Tree = { nodes: [] };
  const reach = VISIBILITIES.indexOf(query.reach);
  const add = ({ node, children, clipped }: Branch, parent: number, depth: number): void => {
    if (tree.nodes.length >= query.maxNodes) {
      tree.cut = "nodes";
      return;
    }
    const added: TreeNode = Object.assign(node, { parent, clipped });
    if (tree.nodes[parent]?.systemMenu) added.systemMenu = true;
    const index = tree.nodes.push(added) - 1;
    for (const child of children) {
      const { visibility } = child.node;
      if (VISIBILITIES.indexOf(visibility) > reach) added.clipped ||= visibility === "scrolled" || undefined;
      else if (depth >= query.maxDepth) tree.cut ??= "depth";
      else add(child, index, depth + 1);
    }
  };
  add(root, -1, 0);
  return tree;
}

const PREFIX = "row:";

/** The cells of a made-up row; undefined for any other ref. */
export const cellsOf = (ref: Ref): Ref[] | undefined =>
  ref.startsWith(PREFIX) ? ref.slice(PREFIX.length).split(",") : undefined;

/** Some toolkits, such as Qt and Java, put cells straight into their table. Those on one line make a row. */
function withRows(children: Branch[]): Branch[] {
  const runs: Branch[][] = [];
  for (const child of children) {
    const run = runs.at(-1);
    const first = run?.[0]?.node;
    const isSameRow =
      first?.role === "cell" && child.node.role === "cell" && first.bounds?.y === child.node.bounds?.y;
    if (run && isSameRow) run.push(child);
    else runs.push([child]);
  }
  return runs.flatMap((run) => (run[0]?.node.role === "cell" ? rowOf(run) : run));
}

export function rowOf(cells: Branch[]): Branch {
  const nodes = cells.map(({ node }) => node);
  const isAny = (visibility: string): boolean => nodes.some((node) => node.visibility === visibility);
  return {
    node: {
      ref: PREFIX + nodes.map(({ ref }) => ref).join(","),
      role: "row",
      nativeRole: "",
      name: "",
      bounds: around(nodes.flatMap(({ bounds }) => bounds ?? [])),
      visibility: isAny("showing") ? "showing" : isAny("scrolled") ? "scrolled" : "hidden",
      enabled: true,
    },
    children: cells,
  };
}
