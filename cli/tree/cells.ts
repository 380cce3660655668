import { ancestorsOf, type Item, isCell } from "./items.ts";
import { withLabel } from "./labels.ts";
import type { Step } from "./selector.ts";

/** A cell, and the columns that it covers, counted from 1. */
interface Placed {
  cell: Item;
  first: number;
  last: number;
}

/** A row with its cells, which include those that reach down into it from a row above. */
interface Line {
  row: Item;
  cells: Placed[];
}

const isRowItem = ({ node }: Item): boolean => node.role === "row";

/** The cells of every table that are in the step's row and its column. */
export function cellsAt(items: Item[], { row, column }: Pick<Step, "row" | "column">): Set<Item> {
  const children = Map.groupBy(items, ({ parent }) => parent);
  const textsOf = (item: Item): string[] => [
    ...[item.label, item.node.value ?? ""].filter(Boolean),
    ...(children.get(item) ?? []).flatMap(textsOf),
  ];
  const tables = Map.groupBy(items.filter(isRowItem), (each) =>
    ancestorsOf(each).find(({ node }) => node.role === "table" || node.role === "tree"),
  );
  const found = [...tables.values()].flatMap((rows) => {
    const lines = linesOf(rows, children);
    const body = lines.filter((line) => !isHeader(line));
    // A spreadsheet has no header, and its first row serves as one.
    const headers = body.length < lines.length ? lines.filter(isHeader) : lines.slice(0, 1);
    const columns =
      typeof column === "string"
        ? withLabel(
            headers.flatMap(({ cells }) => cells),
            column,
            ({ cell }) => textsOf(cell),
          )
        : [{ first: column ?? 1, last: column ?? Infinity }];
    const wanted =
      typeof row === "string"
        ? withLabel(body, row, ({ cells }) => cells.flatMap(({ cell }) => textsOf(cell)))
        : body.slice((row ?? 1) - 1, row);
    return wanted
      .flatMap(({ cells }) => cells)
      .filter((placed) => columns.some(({ first, last }) => placed.first <= last && placed.last >= first));
  });
  return new Set(found.map(({ cell }) => cell));
}

function isHeader({ cells }: Line): boolean {
  const roles = cells.filter(({ cell }) => !cell.silent).map(({ cell }) => cell.node.role);
  const hasOne = cells.some(({ cell }) => cell.node.role === "columnHeader");
  return hasOne && roles.every((role) => role === "columnHeader");
}

function linesOf(rows: Item[], children: Map<Item | undefined, Item[]>): Line[] {
  const lines = rows.map((row): Line => ({ row, cells: [] }));
  for (const [index, { row, cells }] of lines.entries()) {
    const fromAbove = cells.toSorted((a, b) => a.first - b.first);
    let first = 1;
    for (const cell of (children.get(row) ?? []).filter(({ node }) => isCell(node))) {
      for (const taken of fromAbove) if (taken.first <= first && first <= taken.last) first = taken.last + 1;
      const { rows: height = 1, columns: width = 1 } = cell.node.span ?? {};
      const placed = { cell, first, last: first + width - 1 };
      for (const covered of lines.slice(index, index + height)) covered.cells.push(placed);
      first += width;
    }
  }
  return lines;
}
