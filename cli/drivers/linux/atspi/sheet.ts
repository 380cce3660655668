import { LIMITS } from "../../../protocol/limits.ts";
import type { Node } from "../../../protocol/model.ts";
import { intersection } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import { cellAt, span } from "./grid.ts";
import { hasArea, offScreen, onScreen, type Placed } from "./place.ts";
import { withRole } from "./toolkits/toolkit.ts";
import { range } from "./visible-run.ts";
import { type Children, childrenOf, type Element, elementFromNode, NO_CHILDREN, type Scope } from "./walk.ts";

/** A sheet's cell objects last only seconds, so a ref names the sheet and a position in it. */
export const SHEET_MARK = /^#R(\d+)(?:C(\d+))?$/;

/** More rows or columns than this between two corners means that most of them are hidden. */
const DENSE_SPAN = 300;
const PROBE_POINTS = 5;
const ADDRESS = /^[A-Z]{1,3}[1-9]\d{0,6}$/;

interface Position {
  row: number;
  column: number;
}

export function isSheet({ role, parent }: Placed): boolean {
  return role === "table" && parent?.role === "document spreadsheet";
}

export function cellName({ row, column }: Position): string {
  let letters = "";
  for (let left = column + 1; left > 0; left = Math.floor((left - 1) / 26)) {
    letters = String.fromCharCode(65 + ((left - 1) % 26)) + letters;
  }
  return letters + (row + 1);
}

/** From its name, since a cell's index overflows 32 bits from row 131,073 on. */
export function positionOf(name: string): Position | undefined {
  const [, letters, digits] = /([A-Z]+)(\d+)/.exec(name) ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/** A spreadsheet of billions of cells, of which only those in view or in use are listed. */
export class Sheet {
  private inView?: Promise<{ rows: number[]; columns: number[] }>;

  constructor(private readonly table: Placed) {}

  async rows({ seeking, reach }: Scope): Promise<Children> {
    if (seeking !== undefined) return this.cellNamed(seeking.trim().toUpperCase());
    const { rows } = await this.linesInView();
    const used = reach === "showing" ? undefined : await this.usedRange();
    if (used) return { count: used.rows, at: (row) => this.wholeRow(row, used.columns) };
    return { count: rows.length, at: (index) => this.row(rows[index] ?? 0, true), clipped: true };
  }

  /** At least as many rows and columns as hold data: each scroll bar reaches one screenful beyond that. */
  private async usedRange(): Promise<{ rows: number; columns: number } | undefined> {
    const around = this.table.parent?.parent;
    const bars = await withRole((await around?.object.fewChildren()) ?? [], "scroll bar");
    const inView = await this.linesInView();
    const counts: { rows?: number; columns?: number } = {};
    for (const bar of bars) {
      const [[position, , end], box] = await Promise.all([bar.numbers(), bar.extents()]);
      if (position === undefined || !end || !hasArea(box)) continue;
      const axis = box.height > box.width ? "rows" : "columns";
      const [first = 0] = inView[axis];
      // A bar does not count the frozen lines before those that it moves.
      const frozen = Math.max(0, first - position);
      counts[axis] = Math.max(
        counts[axis] ?? 0,
        frozen + end - inView[axis].length + 2,
        (inView[axis].at(-1) ?? 0) + 1,
      );
    }
    const { rows, columns } = counts;
    return rows && columns ? { rows, columns } : undefined;
  }

  /** A row up to its last cell that has text or is in view. */
  private async wholeRow(row: number, width: number): Promise<Element> {
    const { rows, columns } = await this.linesInView();
    const isInView = (column: number): boolean => rows.includes(row) && columns.includes(column);
    const read = await Promise.all(
      range(0, width).map((column) => this.cell({ row, column }, isInView(column))),
    );
    const cells = read.filter((cell) => cell !== undefined);
    const last = cells.findLastIndex(({ value, visibility }) => value || visibility === "showing");
    return this.rowOf(row, cells.slice(0, Math.max(last, 0) + 1));
  }

  private async cellNamed(name: string): Promise<Children> {
    const position = ADDRESS.test(name) ? positionOf(name) : undefined;
    return position ? { count: 1, at: () => this.cellElement(position) } : NO_CHILDREN;
  }

  async row(row: number, onlyIfShowing = false): Promise<Element | undefined> {
    const { columns } = await this.linesInView();
    const read = await Promise.all(columns.map((column) => this.cell({ row, column })));
    const cells = read.filter((cell) => cell !== undefined);
    const showing = cells.filter((cell) => cell.visibility === "showing");
    if (onlyIfShowing && showing.length === 0) return undefined;
    return this.rowOf(row, showing.length > 0 ? showing : cells);
  }

  private rowOf(row: number, cells: Node[]): Element {
    const showing = cells.filter((cell) => cell.visibility === "showing");
    const node: Node = {
      ref: `${this.table.object.ref}#R${row}`,
      role: "row",
      nativeRole: "table row",
      name: "",
      bounds: span(showing.map(({ bounds }) => bounds)),
      visibility: showing.length > 0 ? "showing" : "scrolled",
      enabled: this.table.enabled,
    };
    return elementFromNode(node, async () => childrenOf(cells.map((cell) => elementFromNode(cell))));
  }

  async cellElement(position: Position): Promise<Element | undefined> {
    const node = await this.cell(position);
    return node && elementFromNode(node);
  }

  object({ row, column }: Position): Promise<Accessible | undefined> {
    return cellAt(this.table.object, row, column);
  }

  /** Of a cell that is known to be out of view, only the text is asked. */
  private async cell(position: Position, mayShow = true): Promise<Node | undefined> {
    const object = await this.object(position);
    if (!object) return undefined;
    const [states, extents, text = ""] = await Promise.all([
      mayShow ? object.states() : undefined,
      mayShow ? object.extents() : undefined,
      object.ask<string>("Text", "GetText", "ii", 0, -1),
    ]);
    if (mayShow && !states) return undefined;
    const isShowing = states?.has("showing") && hasArea(extents);
    return {
      ref: `${this.table.object.ref}#R${position.row}C${position.column}`,
      role: "cell",
      nativeRole: "table cell",
      name: cellName(position),
      value: text.slice(0, LIMITS.valueLength + 1),
      bounds: isShowing ? onScreen(extents, this.table.transform) : undefined,
      visibility: isShowing ? "showing" : "scrolled",
      enabled: this.table.enabled,
      editable: states?.has("editable") ?? true,
      rewritesTyping: true,
      focused: states?.has("focused") || undefined,
      selected: states?.has("selected") || undefined,
    };
  }

  private linesInView(): Promise<{ rows: number[]; columns: number[] }> {
    this.inView ??= this.findLinesInView();
    return this.inView;
  }

  private async findLinesInView(): Promise<{ rows: number[]; columns: number[] }> {
    const { object, bounds, clip, transform } = this.table;
    const view = bounds && intersection(bounds, clip);
    if (!view) return { rows: [], columns: [] };
    const positionAt = async (across: number, down: number) => {
      const point = offScreen({ x: view.x + across, y: view.y + down }, transform);
      return positionOf((await (await object.at(point))?.name()) ?? "");
    };
    const [start, end] = await Promise.all([positionAt(1, 1), positionAt(view.width - 2, view.height - 2)]);
    if (!start || !end) return { rows: [], columns: [] };
    const lines = async (line: keyof Position, length: number): Promise<number[]> => {
      // A right-to-left sheet starts at the right.
      const [low, high] = [Math.min(start[line], end[line]), Math.max(start[line], end[line])];
      if (high - low < DENSE_SPAN) return range(low, high + 1);
      const offsets = range(0, Math.floor(length / PROBE_POINTS)).map((step) => 1 + step * PROBE_POINTS);
      const found = await Promise.all(
        offsets.map((at) => (line === "row" ? positionAt(1, at) : positionAt(at, 1))),
      );
      return [...new Set(found.flatMap((position) => position?.[line] ?? []))].sort((a, b) => a - b);
    };
    const [rows, columns] = await Promise.all([lines("row", view.height), lines("column", view.width)]);
    return { rows, columns };
  }
}
