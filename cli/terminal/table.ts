import { coloursFor } from "./paint.ts";
import { columnsOf, isTerminal, print, STDOUT } from "./streams.ts";
import { clip, inert, pad } from "./text.ts";

const GAP = "  ";
const NARROWEST = 8;

/** Backslash escapes keep each row on one line and each cell in one column. */
export function tsv(rows: readonly (readonly string[])[]): string[] {
  return rows.map((row) => row.map((cell) => inert(cell.replaceAll("\\", "\\\\"))).join("\t"));
}

/** Aligned under a header at a terminal, and TSV with no header for anything else. */
export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  if (rows.length === 0) return;
  if (!isTerminal(STDOUT)) {
    print(tsv(rows));
    return;
  }
  const [top = "", ...lines] = aligned([header, ...rows], columnsOf(STDOUT));
  print([coloursFor(STDOUT).dim(top), ...lines]);
}

/** The widest columns give way first. */
export function aligned(rows: readonly (readonly string[])[], columns: number): string[] {
  const cells = rows.map((row) => row.map((cell) => clip(inert(cell), columns)));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  let excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - columns;
  for (; excess > 0 && Math.max(...widths) > NARROWEST; excess--) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  return cells.map((row) =>
    widths
      .map((width, column) => pad(clip(row[column] ?? "", width), width))
      .join(GAP)
      .trimEnd(),
  );
}
