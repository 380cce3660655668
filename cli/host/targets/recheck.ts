import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Rect } from "../../protocol/results.ts";
import { intersection } from "../../tree/geometry.ts";
import { fullLabelOf, type Item, labelOf, type Row, readsAsPartOf, rowTextsOf } from "../../tree/items.ts";
import { systemMenuRefusal } from "../../tree/menus.ts";
import { nameOf } from "../../tree/spelling.ts";
import { type Stage, spellWindow } from "../stage.ts";

/** Enough for any row; a page that is laid out as one row is judged by its start. */
const ROW_NODES = 2_000;

export const spellItem = ({ node, label }: Pick<Item, "node" | "label">): string =>
  nameOf({ role: node.role, label });

/** Becomes `SNAPSHOT_STALE` for an action on a snapshot, and one more look for an action that waits. */
export function changed(what: string): DesktopError {
  return new DesktopError("TARGET_CHANGED", `${what}.`, "Observe the app to see what it shows now.");
}

/** Reads the item's control afresh, and throws unless it is still what it was. */
export async function reread(stage: Stage, item: Item): Promise<Node> {
  const [[node], rowHolds] = await Promise.all([
    stage.driver.describe({ ...stage.where, refs: [item.node.ref] }),
    !item.row || stillReads(stage, item.row),
  ]);
  const name = spellItem(item);
  if (!node || node.visibility === "hidden") throw changed(`The ${name} is gone`);
  if (node.role !== item.node.role || !sameLabel(node, item)) {
    throw changed(`The ${name} has become ${spellItem({ node, label: labelOf(node) })}`);
  }
  if (!rowHolds) throw changed(`The row of the ${name} reads differently`);
  return node;
}

/** A window's title changes as it is used. An item keeps only the start of a long label. */
function sameLabel(node: Node, item: Item): boolean {
  return (
    node.role === "window" || labelOf(node) === item.label || fullLabelOf(node) === fullLabelOf(item.node)
  );
}

async function stillReads(stage: Stage, { ref, texts }: Row): Promise<boolean> {
  const { nodes } = await stage.tree({ root: ref, reach: "scrolled", maxNodes: ROW_NODES });
  return (
    nodes.length > 0 &&
    readsAsPartOf(
      texts,
      nodes.flatMap((node) => rowTextsOf(node, labelOf(node))),
    )
  );
}

/** The last check before input: the same control, and one that takes input now. */
export async function recheck(stage: Stage, item: Item): Promise<Node> {
  if (item.forbidden) throw systemMenuRefusal();
  const node = await reread(stage, item);
  if (!node.enabled) {
    throw new DesktopError(
      "ELEMENT_DISABLED",
      `The ${spellItem(item)} is disabled.`,
      "Do first what enables it.",
    );
  }
  return node;
}

export function assertUnblocked(stage: Stage): void {
  const { blocker } = stage;
  if (!blocker) return;
  const message = `The window ${spellWindow(stage.window)} is blocked by the modal dialog ${spellWindow(blocker)}.`;
  throw new DesktopError("TARGET_BLOCKED", message, "Observe the app, and answer the dialog first.");
}

/** The part of a control that its window and the areas that it scrolls in leave in view. */
export async function visibleArea(stage: Stage, item: Item, node: Node): Promise<Rect | undefined> {
  if (!node.bounds || node.visibility !== "showing") return undefined;
  const viewports =
    item.viewports.length > 0 ? await stage.driver.describe({ ...stage.where, refs: item.viewports }) : [];
  return intersection(
    node.bounds,
    stage.window.bounds,
    ...viewports.flatMap((viewport) => viewport?.bounds ?? []),
  );
}
