import { LIMITS } from "../protocol/limits.ts";
import type { Node, Ref, TreeNode } from "../protocol/model.ts";
import { CONTROL_ROLES, ITEM_ROLES, type Role } from "../protocol/vocabulary.ts";

/** The row that an element sits in, and the first texts in that row. */
export interface Row {
  ref: Ref;
  texts: string[];
}

/** A node that snapshots and selectors can see, with what it takes from the nodes around it. */
export interface Item {
  node: Node;
  label: string;
  /** Absent for the root. */
  parent?: Item;
  row?: Row;
  /** The row of column headers above its own row. */
  header?: Ref;
  /** The scrolling areas around it, outermost first. */
  viewports: Ref[];
  /** Part of the Apple or Services menu. */
  forbidden: boolean;
  /** No snapshot lists it. Selectors can still find it, by its identifier or its place in a table. */
  silent: boolean;
}

const roleSet = (...roles: Role[]): ReadonlySet<Role> => new Set(roles);
const CONTROLS = roleSet(...CONTROL_ROLES);
const ENTRIES = roleSet(...ITEM_ROLES);
const ROWS = roleSet("row", "listItem", "treeItem");
const CELLS = roleSet("cell", "columnHeader", "rowHeader");
const VIEWPORTS = roleSet("scrollArea", "document");
const CONTENT = roleSet("progressBar", "terminal", "canvas", "document", "columnHeader");
const WRAPPERS = roleSet("group", "other", "scrollArea", "staticText", "image", "separator");
const NAMED_BY_DESCRIPTION = roleSet(...CONTROL_ROLES, "image", "canvas", "progressBar");
const ROW_TEXTS = 32;
const GRAPHEMES = new Intl.Segmenter();

export const isControl = ({ role }: Node): boolean => CONTROLS.has(role);
export const isEntry = ({ role }: Node): boolean => ENTRIES.has(role);
export const isCell = ({ role }: Node): boolean => CELLS.has(role);
export const isRow = ({ role }: Node): boolean => ROWS.has(role);

export function isInteractive(node: Node): boolean {
  return isControl(node) || Boolean(node.editable) || Boolean(node.actions?.includes("press"));
}

export function fullLabelOf(node: Node): string {
  const description = NAMED_BY_DESCRIPTION.has(node.role) && node.description;
  const label = node.name || node.labelledBy || node.placeholder || description || "";
  return label.trim() ? label : "";
}

export function labelOf(node: Node): string {
  return shortened(fullLabelOf(node));
}

export const isLong = (text = ""): boolean => text.length > LIMITS.valueLength;

/** Cuts between characters as a person sees them, so never through an emoji. */
export function shortened(text: string): string {
  if (!isLong(text)) return text;
  const end = GRAPHEMES.segment(text.slice(0, LIMITS.valueLength + 2)).containing(LIMITS.valueLength)?.index;
  return `${text.slice(0, end || LIMITS.valueLength).toWellFormed()}…`;
}

/** Some toolbars put a button's tooltip on a wrapper that holds only it, or its two halves. It then names them. */
function labelsOf(nodes: TreeNode[]): string[] {
  const childCounts: number[] = [];
  for (const { parent } of nodes.slice(1)) childCounts[parent] = (childCounts[parent] ?? 0) + 1;
  return nodes.map((node) => {
    const isAlone = (childCounts[node.parent] ?? 0) <= (node.role === "button" ? 2 : 1);
    const wrapper = isControl(node) && isAlone ? nodes[node.parent] : undefined;
    return labelOf(node) || shortened(wrapper?.description?.trim() ?? "");
  });
}

/** Drops the wrappers that have no content of their own. The root stays, as the first item. */
export function itemsOf(nodes: TreeNode[]): Item[] {
  const labels = labelsOf(nodes);
  const matters = whichMatter(nodes, labels);
  const items: Item[] = [];
  /** For each node, what its children inherit. */
  const around: (Omit<Item, "node" | "label" | "silent"> & { inTableRow: boolean; table?: number })[] = [];
  /** By the index of their table. */
  const headers = new Map<number | undefined, Ref>();
  nodes.forEach((node, index) => {
    const outer = around[node.parent] ?? { viewports: [], forbidden: false, inTableRow: false };
    const label = labels[index] ?? "";
    const startsRow = node.role === "row" || (isRow(node) && !outer.inTableRow);
    const row = startsRow ? { ref: node.ref, texts: [] } : outer.row;
    const header = row && headers.get(outer.table);
    if (row && !header && node.role === "columnHeader") headers.set(outer.table, row.ref);
    const forbidden = outer.forbidden || Boolean(node.systemMenu);
    const silent = !matters[index];
    const item: Item = {
      node,
      label,
      parent: outer.parent,
      row,
      header: header === row?.ref ? undefined : header,
      viewports: outer.viewports,
      forbidden,
      silent,
    };
    const kept = !silent || Boolean(node.identifier) || isCell(node) || node.role === "row";
    if (kept) items.push(item);
    if (row && !silent && row.texts.length < ROW_TEXTS) row.texts.push(...rowTextsOf(node));
    around[index] = {
      parent: kept ? item : outer.parent,
      row,
      viewports: VIEWPORTS.has(node.role) || node.clips ? [...outer.viewports, node.ref] : outer.viewports,
      forbidden,
      inTableRow: outer.inTableRow || node.role === "row",
      table: node.role === "table" || node.role === "tree" ? index : outer.table,
    };
  });
  return items;
}

/** The item for a node that was read alone. */
export const itemOf = (node: Node): Item => itemsOf([{ ...node, parent: -1 }])[0] as Item;

/** The texts by which a node helps to recognize its row. A control's value is left out, since it can change. */
export function rowTextsOf(node: Node): string[] {
  const value = isControl(node) || node.role === "progressBar" ? "" : shortened(node.value ?? "");
  return [labelOf(node), value].filter(Boolean);
}

/** For each node, whether a snapshot lists it: it has content, can be operated, or gives structure to such nodes. */
function whichMatter(nodes: TreeNode[], labels: string[]): boolean[] {
  const labelAbove: string[] = [];
  const matters = nodes.map((node, index) => {
    const [label = "", above = ""] = [labels[index], labelAbove[node.parent]];
    labelAbove[index] = label || above;
    if (index === 0 || isControl(node) || node.focused || node.editable || CONTENT.has(node.role))
      return true;
    if (node.value || node.checked !== undefined || node.modal || node.unread || node.ocr) return true;
    if (node.role === "listItem" && node.selected !== undefined) return true;
    if (!label) return Boolean(node.actions?.includes("press"));
    // A button's caption is often a child that says the same again.
    return label !== above || !(WRAPPERS.has(node.role) || node.role === nodes[node.parent]?.role);
  });
  const holdsOneThatMatters: boolean[] = [];
  const holdsTab: boolean[] = [];
  for (let index = nodes.length - 1; index > 0; index--) {
    const { role, parent } = nodes[index] as TreeNode;
    const isWrapper = WRAPPERS.has(role) || (role === "tabList" && !holdsTab[index]);
    if (holdsOneThatMatters[index] && !labels[index] && !isWrapper) matters[index] = true;
    if (role === "tab" || (holdsTab[index] && role !== "tabList")) holdsTab[parent] = true;
    if (matters[index] || holdsOneThatMatters[index]) holdsOneThatMatters[parent] = true;
  }
  return matters;
}

/** The items inside any of `containers`, however deep. */
export function insideOf(items: Item[], containers: Item[]): Item[] {
  const holders = new Set<Item | undefined>(containers);
  return items.filter((item) => holders.has(item.parent) && holders.add(item));
}

/** The items of a subtree that was read alone, with what they take from the window around `root`. */
export function itemsUnder(root: Item, nodes: TreeNode[]): Item[] {
  const items = itemsOf(nodes);
  const startsRow = items[0]?.row !== undefined;
  for (const item of items) {
    item.parent ??= root.parent;
    item.viewports = [...root.viewports, ...item.viewports];
    item.forbidden ||= root.forbidden;
    item.header ??= root.header;
    if (!startsRow) item.row ??= root.row;
  }
  return items;
}

/** What a row's cells say. Undefined for any other item. */
export function contentsOf({ node, label, row }: Item): string[] | undefined {
  const texts = row?.ref === node.ref ? row.texts.filter((text) => text !== label) : [];
  return texts.length > 0 ? texts : undefined;
}

export function* ancestorsOf(item: Item): Generator<Item> {
  for (let above = item.parent; above; above = above.parent) yield above;
}

/** Whether every text of `part` is in `whole`, in order. A row that is partly in view shows only some. */
export function readsAsPartOf(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const text of whole) if (text === part[found]) found++;
  return found >= part.length;
}
