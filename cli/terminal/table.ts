import { coloursFor, columnsOf, isTerminal, print, STDOUT } from "./streams.ts";
import { clip, escapeControls, pad } from "./text.ts";

const GAP = "  ";
const NARROWEST = 8;

/** A spreadsheet takes such a cell for a formula, or a quote for the start of a quoted field. */
const FORMULA = /^'*\s*[=+\-@"＝＋－＠]/;
const SIGNED_NUMBER = /^[+-](\p{Sc}?[.,]?\d[\d.,'’\u00a0\u202f]*(e[+-]?\d+)?(\s?[%\p{Sc}])?)?$/iu;

/** An apostrophe in front keeps an app's text from being run as a formula. */
function asSpreadsheetText(cell: string): string {
  return FORMULA.test(cell) && !SIGNED_NUMBER.test(cell) ? `'${cell}` : cell;
}

/** Backslash escapes keep each row on one line and each cell in one column. */
export function tsv(rows: readonly (readonly string[])[], isAppText = (_column: number) => true): string[] {
  const field = (cell: string, column: number): string => {
    const escaped = escapeControls(cell.replaceAll("\\", "\\\\"));
    return isAppText(column) ? asSpreadsheetText(escaped) : escaped;
  };
  return rows.map((row) => row.map(field).join("\t"));
}

/**
 * Aligned under a header at a terminal, and TSV with no header for anything else. The `cuttable` columns
 * hold free text. Only they lose their ends to make room: an id or a code is of no use unless whole.
 */
export function printTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  cuttable: readonly string[] = [],
): void {
  if (rows.length === 0) return;
  if (!isTerminal(STDOUT)) {
    print(tsv(rows, (column) => cuttable.includes(header[column] ?? "")));
    return;
  }
  const used = header.map((_, column) => rows.some((row) => row[column]));
  const shown = [header, ...rows].map((row) => row.filter((_, column) => used[column]));
  const width = cuttable.length > 0 ? columnsOf(STDOUT) : Infinity;
  const [top = "", ...lines] = aligned(
    shown,
    width,
    shown[0]?.map((name) => !cuttable.includes(name)),
  );
  print([coloursFor(STDOUT).dim(top), ...lines]);
}

/** To fit `columns`, it narrows the widest columns that are not `whole`, and if need be drops the last ones. */
export function aligned(
  rows: readonly (readonly string[])[],
  columns: number,
  whole: boolean[] = [],
): string[] {
  const cells = rows.map((row) => row.map((cell) => clip(escapeControls(cell), columns)));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  const total = (each: number[]): number =>
    each.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
  const least = widths.map((width, column) => (whole[column] ? width : Math.min(width, NARROWEST)));
  while (widths.length > 1 && total(least.slice(0, widths.length)) > columns) widths.pop();
  while (total(widths) > columns) {
    const spare = widths.map((width, column) => width - (least[column] ?? 0));
    const roomiest = spare.indexOf(Math.max(...spare));
    widths[roomiest] = (widths[roomiest] ?? 0) - 1;
  }
  return cells.map((row) =>
    widths
      .map((width, column) => pad(clip(row[column] ?? "", width), width))
      .join(GAP)
      .trimEnd(),
  );
}
