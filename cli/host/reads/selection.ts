import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import { ancestorsOf, type Item, isEntry, itemOf, itemsOf } from "../../tree/items.ts";
import { type Branch, rowsOf } from "../../tree/text.ts";
import type { AppWindow } from "../core/app-window.ts";
import { LastingError } from "../core/job.ts";
import { type Content, readPart, TABLES, tsvLine } from "./content.ts";

export const nothingSelected = (where: string): DesktopError =>
  new LastingError("ELEMENT_NOT_FOUND", `Nothing is selected in the ${where}.`, "Select something first.");

/** What may hold the user's selection: the focused control, then the lists and the page around it. */
export async function aroundFocus(window: AppWindow): Promise<Item[]> {
  const [node, { nodes }] = await Promise.all([window.driver.focusedNode(window.where), window.tree()]);
  if (!node) {
    const message = `No control of the ${window} has the keyboard focus.`;
    throw new DesktopError("NO_FOCUSED_ELEMENT", message, "Name the element to read the selection of.");
  }
  const item = itemsOf(nodes).find((each) => each.node.ref === node.ref) ?? itemOf(node);
  const holders = ancestorsOf(item).filter((each) => [...TABLES, "document"].includes(each.node.role));
  return [...(isEntry(node) ? [] : [item]), ...holders];
}

/** The selected text or, of a table or list, the selected rows or cells. */
export async function selectionOf(window: AppWindow, node: Node): Promise<Content> {
  if (!TABLES.includes(node.role)) return { text: await selectedText(window, node) };
  const { root, gap } = await readPart(window, node);
  const rows = root ? rowsOf({ ...root, children: root.children.flatMap(selectedIn) }) : [];
  return { text: rows.map(tsvLine).join("\n"), rows, truncation_hint: gap };
}

async function selectedText(window: AppWindow, node: Node): Promise<string> {
  const ofPage = node.role === "document" && (await window.driver.selectedText?.(window.on(node)));
  if (ofPage) return ofPage;
  const { text = "", selection } = (await window.text(node)) ?? {};
  return selection ? text.slice(selection.location, selection.location + selection.length) : "";
}

function selectedIn(branch: Branch): Branch[] {
  if (branch.node.selected) return [branch];
  const children = branch.children.flatMap(selectedIn);
  return children.length > 0 ? [{ ...branch, children }] : [];
}
