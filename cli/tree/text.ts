import type { Node, TreeNode } from "../protocol/model.ts";
import type { Rect } from "../protocol/results.ts";
import { linesAmong } from "./geometry.ts";
import { fullLabelOf, isControl, isRow } from "./items.ts";
import { visibleText } from "./labels.ts";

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

/** Stands in a text for a child, such as a link or an image. */
export const EMBEDDED_OBJECT = "\ufffc";

/** What a switch reads as, which is also what `set` takes. */
export function switchText({ checked, mixed }: Node): string {
  return mixed ? "mixed" : checked ? "on" : "off";
}

/** Thousands that cannot be taken for decimals: `1.234,5`, `1,234,567`, `1 234`. It captures their separator. */
const GROUPED = /^(?![+-]?\d+[.,]\d+$)[+-]?\d{1,3}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;

/** NaN unless the text is one number. A comma is a decimal point, but not in `1,000`, which may be a thousand. */
export function numberIn(text: string): number {
  const shown = visibleText(text).trim().replace("−", "-");
  const [, separator] = GROUPED.exec(shown) ?? [];
  const plain = separator ? shown.replaceAll(separator, "") : shown;
  const isNumber =
    /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(plain) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain);
  return isNumber ? Number(plain.replace(",", ".")) : Number.NaN;
}

/** The rows of a table, header included, or the entries of a list. Empty where there are none. */
export function rowsOf(table: Branch): string[][] {
  /** For each column, the first row that no merged cell from above covers. */
  const freeFrom: number[] = [];
  return cellsOf(table).map((cells, row) => {
    const texts: string[] = [];
    const skipCovered = (): void => {
      while ((freeFrom[texts.length] ?? 0) > row) texts.push("");
    };
    for (const cell of cells) {
      skipCovered();
      const { rows = 1, columns = 1 } = cell.node.span ?? {};
      for (let column = 0; column < columns; column++) {
        freeFrom[texts.length] = row + rows;
        texts.push(column === 0 ? linesOf(cell).join(" ") : "");
      }
    }
    skipCovered();
    return texts;
  });
}

function cellsOf({ children }: Branch): Branch[][] {
  return children.flatMap((child) => {
    if (child.node.role === "row" && child.children.length > 0) return [child.children];
    return isRow(child.node) ? [[child]] : cellsOf(child);
  });
}

/** Drops the empty rows and columns that follow a spreadsheet's data. */
export function withoutBlankEdges(rows: string[][]): string[][] {
  const widths = rows.map((row) => row.findLastIndex(Boolean) + 1);
  const width = widths.reduce((widest, each) => Math.max(widest, each), 0);
  return rows
    .slice(0, widths.findLastIndex(Boolean) + 1)
    .map((row) => Array.from({ length: width }, (_, column) => row[column] ?? ""));
}

/** All that a subtree says: a line for each row, paragraph and other node that has text. */
export function linesOf(branch: Branch): string[] {
  const { node, children } = branch;
  if (node.secure || node.role === "scrollBar") return [];
  if (node.role === "row" && children.length > 0)
    return [children.map((cell) => linesOf(cell).join(" ")).join("\t")];
  if (node.role === "table" && hasMergedCell(branch)) return rowsOf(branch).map((cells) => cells.join("\t"));
  const own = [node.value, node.name].find((text) => text?.includes(EMBEDDED_OBJECT));
  if (own) {
    const parts = own.split(EMBEDDED_OBJECT).flatMap((text, index) => [text, children[index] ?? ""]);
    return joined(parts);
  }
  if (node.value !== undefined && (node.value || children.length === 0)) return [node.value];
  const label = node.inline ? node.name || fullLabelOf(node) : fullLabelOf(node);
  if (!label && node.checked !== undefined) return [switchText(node)];
  if (label && (isControl(node) || node.role === "heading")) return [label];
  // A container's label is often its children's text run together, so theirs is the better copy.
  const drawn = children.flatMap(({ node: { ocr, name, bounds } }) =>
    ocr && bounds ? [{ name, bounds }] : [],
  );
  const inside = [...joined(children.filter((child) => !child.node.ocr)), ...laidOut(drawn)];
  return inside.length > 0 || !label ? inside : [label];
}

/** Text that was read from pixels, in the lines and columns that it was drawn in. */
function laidOut(texts: { name: string; bounds: Rect }[]): string[] {
  const total = (measure: (text: (typeof texts)[number]) => number): number =>
    texts.reduce((sum, text) => sum + measure(text), 0);
  // The ink of a text is a little narrower than its characters.
  const character = total(({ bounds }) => bounds.width) / total(({ name }) => name.length - 0.2);
  const left = Math.min(...texts.map(({ bounds }) => bounds.x));
  return linesAmong(texts, ({ bounds }) => bounds).map((line) =>
    line.reduce((text, { name, bounds }) => {
      const column = Math.round((bounds.x - left) / character);
      return text.padEnd(Math.max(column, text ? text.length + 2 : 0)) + name;
    }, ""),
  );
}

const hasMergedCell = ({ node, children }: Branch): boolean =>
  Boolean(node.span) || children.some(hasMergedCell);

/** Runs of text and inline nodes share a line. Any other node starts its own. */
function joined(parts: (Branch | string)[]): string[] {
  const lines: string[] = [];
  let isLineOpen = false;
  for (const part of parts) {
    const isInline = typeof part === "string" || Boolean(part.node.inline);
    const [first, ...rest] = typeof part === "string" ? [part || undefined] : linesOf(part);
    if (first === undefined) continue;
    lines.push(isInline && isLineOpen ? `${lines.pop()}${first}` : first);
    for (const line of rest as string[]) lines.push(line);
    isLineOpen = isInline;
  }
  return lines;
}
