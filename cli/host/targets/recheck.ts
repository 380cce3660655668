import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Rect } from "../../protocol/results.ts";
import { intersection } from "../../tree/geometry.ts";
import { fullLabelOf, type Item, labelOf, type Row, readsAsPartOf, rowTextsOf } from "../../tree/items.ts";
import { systemMenuRefusal } from "../../tree/menus.ts";
import { nameOf } from "../../tree/spelling.ts";
import { type AppWindow, TargetChanged } from "../core/app-window.ts";

/** An element in its window: `item` as it was found, and `node` as it was last read. */
export interface Target {
  window: AppWindow;
  item: Item;
  node: Node;
}

/** Enough for any row; a page that is laid out as one row is judged by its start. */
const ROW_NODES = 2_000;

export const spellItem = ({ node, label }: Pick<Item, "node" | "label">): string =>
  nameOf({ role: node.role, label });
export const spellNode = (node: Node): string => spellItem({ node, label: labelOf(node) });

/** Reads the item's control afresh, and throws unless it is still what it was. */
export async function reread(window: AppWindow, item: Item): Promise<Node> {
  const [node, rowHolds] = await Promise.all([
    window.describe(item.node),
    !item.row || stillReads(window, item.row),
  ]);
  const name = spellItem(item);
  if (!node || node.visibility === "hidden") throw new TargetChanged(`the ${name} is gone`);
  if (node.role !== item.node.role || !sameLabel(node, item))
    throw new TargetChanged(`the ${name} has become ${spellNode(node)}`);
  if (!rowHolds) throw new TargetChanged(`the row of the ${name} reads differently`);
  return node;
}

/** A window's title changes as it is used. An item keeps only the start of a long label. */
function sameLabel(node: Node, item: Item): boolean {
  return (
    node.role === "window" || labelOf(node) === item.label || fullLabelOf(node) === fullLabelOf(item.node)
  );
}

async function stillReads(window: AppWindow, { ref, texts }: Row): Promise<boolean> {
  const { nodes } = await window.tree({ root: ref, reach: "scrolled", maxNodes: ROW_NODES });
  return nodes.length > 0 && readsAsPartOf(texts, nodes.flatMap(rowTextsOf));
}

/** For input that goes to an open menu as a whole. */
export async function assertIsNoSystemMenu(window: AppWindow): Promise<void> {
  if (window.info.kind === "popup" && (await window.tree({ maxNodes: 1 })).nodes[0]?.systemMenu)
    throw systemMenuRefusal();
}

export function assertEnabled(item: Item, node = item.node): void {
  if (node.enabled) return;
  throw new DesktopError(
    "ELEMENT_DISABLED",
    `The ${spellItem(item)} is disabled.`,
    "Do first what enables it.",
  );
}

/**
 * The check before input: the same control in the same window, and one that takes input now. Its reads go
 * out together, so that none is older than the others.
 */
export async function recheck({ window, item }: Omit<Target, "node">): Promise<Target> {
  if (item.forbidden) throw systemMenuRefusal();
  // The app knows drawn text only by what it is drawn on.
  const known = item.node.ocr ? item.parent : item;
  const blocking = known?.parent && window.driver.blockingDialog?.(window.on(known.node));
  // In a page that is the slowest of the reads, and the others would grow old beside it.
  if (item.node.lagMs) await Promise.allSettled([blocking]);
  const reads = [window.readyForInput(), reread(window, item), blocking] as const;
  // A closed or blocked window explains the failure of the other reads, so it is reported first.
  await Promise.allSettled(reads);
  const [now, node, dialog] = await Promise.all(reads);
  if (dialog) {
    const message = `The ${spellItem(item)} is blocked by the modal ${spellNode(dialog)}.`;
    throw new DesktopError("TARGET_BLOCKED", message, "Observe the app, and answer the dialog first.");
  }
  assertEnabled(item, node);
  return { window: now, item, node };
}

/** The part of a control that its window and the areas that it scrolls in leave in view. */
export async function visibleArea({ window, item, node }: Target): Promise<Rect | undefined> {
  if (!node.bounds || node.visibility !== "showing") return undefined;
  const refs = item.viewports;
  const viewports = refs.length > 0 ? await window.driver.describe({ ...window.where, refs }) : [];
  return intersection(
    node.bounds,
    window.info.bounds,
    ...viewports.flatMap((viewport) => viewport?.bounds ?? []),
  );
}

export function badValue({ item }: Target, expected: string): DesktopError {
  return new DesktopError(
    "INVALID_REQUEST",
    `The ${spellItem(item)} takes ${expected}.`,
    "Give such a value.",
  );
}
