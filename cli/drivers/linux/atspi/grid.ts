import type { Node } from "../../../protocol/model.ts";
import type { Rect } from "../../../protocol/results.ts";
import { intersection, pointIn, union } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import { hasArea, offScreen, type Placed, place } from "./place.ts";
import { range, viewPositionOf, visibleRun } from "./visible-run.ts";
import { type Children, childrenOf, type Element, elementFromNode, isWithin, type Scope } from "./walk.ts";

/** A made-up row is named after its first cell, so that it follows its content and goes with it. */
export const ROW_MARK = "#row";
export const HEADER_MARK = "#header";

const MAX_COLUMNS = 256;

/** Whether it is a table whose children are bare cells. */
export async function isGrid({ object, role, toolkit }: Placed): Promise<boolean> {
  return toolkit.hasGrids && ["table", "tree table", "tree"].includes(role) && object.implements("Table");
}

export async function rowOf(table: Accessible, cell: Accessible): Promise<number | undefined> {
  const index = await cell.index();
  const row = index < 0 ? -1 : await table.ask<number>("Table", "GetRowAtIndex", "i", index);
  return row === undefined || row < 0 ? undefined : row;
}

export async function columnOf(table: Accessible, cell: Accessible): Promise<number> {
  const index = await cell.index();
  return index < 0 ? 0 : Math.max(0, (await table.ask<number>("Table", "GetColumnAtIndex", "i", index)) ?? 0);
}

export const cellAt = (table: Accessible, row: number, column: number): Promise<Accessible | undefined> =>
  table.askFor("Table", "GetAccessibleAt", "ii", row, column);

/** How many rows it has, and how many columns. */
export const sizeOf = (table: Accessible): Promise<(number | undefined)[]> =>
  Promise.all(["NRows", "NColumns"].map((key) => table.get<number>("Table", key)));

export function span(boxes: (Rect | undefined)[]): Rect | undefined {
  const placed = boxes.filter(hasArea);
  return placed.length > 0 ? union(placed) : undefined;
}

/** Reads a table by row and column, and makes up the rows. */
export class Grid {
  private readonly cells = new Map<number, Promise<Accessible | undefined>>();

  private constructor(
    private readonly table: Placed,
    readonly rowCount: number,
    private readonly columns: number[],
    private readonly elementOf: (cell: Placed) => Element,
  ) {}

  static async of(table: Placed, elementOf: (cell: Placed) => Element): Promise<Grid> {
    const [rows = 0, columns = 0] = await sizeOf(table.object);
    return new Grid(table, rows, range(0, Math.min(columns, MAX_COLUMNS)), elementOf);
  }

  async rows({ reach }: Scope): Promise<Children> {
    const run = reach === "showing" ? await this.rowsInView() : undefined;
    const admit = (row: Element | undefined) => {
      if (!row || isWithin(reach, row.visibility)) return row;
      return row.visibility === "scrolled" ? "scrolled" : undefined;
    };
    return {
      count: 1 + (run?.length ?? this.rowCount),
      at: async (position) =>
        admit(await (position === 0 ? this.header() : this.row(run?.[position - 1] ?? position - 1))),
      clipped: run && run.length < this.rowCount,
    };
  }

  async header(): Promise<Element | undefined> {
    const headers = this.columns.map((column) => this.table.toolkit.columnHeader(this.table, column));
    return this.madeUpRow(this.table.object.ref + HEADER_MARK, await Promise.all(headers));
  }

  /** `first` stands for the first cell, where asking again would give a new object for it. */
  async row(row: number, first?: Accessible): Promise<Element | undefined> {
    const cells = await Promise.all(
      this.columns.map((column) => (column === 0 && first) || this.cell(row, column)),
    );
    return cells[0] && this.madeUpRow(cells[0].ref + ROW_MARK, cells);
  }

  async rowsInView(): Promise<number[] | undefined> {
    const { object, bounds, clip, transform } = this.table;
    const inView = bounds && intersection(bounds, clip);
    if (!inView || this.rowCount === 0) return [];
    const hitAt = (y: number) => object.at(offScreen(pointIn(inView, { x: 0.1, y }), transform));
    const hit = (await hitAt(0.5)) ?? (await hitAt(0.1));
    // The first column may be hidden or scrolled away.
    const column = hit ? await columnOf(object, hit) : 0;
    const look = async (row: number) =>
      viewPositionOf(await this.cell(row, column), { ...this.table, clip: inView });
    return visibleRun(this.rowCount, look, async () => (hit && (await rowOf(object, hit))) ?? 0);
  }

  private cell(row: number, column: number): Promise<Accessible | undefined> {
    const key = row * MAX_COLUMNS + column;
    return this.cells.getOrInsertComputed(key, () => cellAt(this.table.object, row, column));
  }

  private async madeUpRow(ref: string, objects: (Accessible | undefined)[]): Promise<Element | undefined> {
    const placing = objects.map((object) => object && place(object, this.table));
    const cells = (await Promise.all(placing)).filter((cell) => cell !== undefined);
    const reach = (["showing", "scrolled", "hidden"] as const).find((level) =>
      cells.some((cell) => cell.visibility === level),
    );
    const lead = cells.find((cell) => cell.visibility === reach);
    if (!reach || !lead) return undefined;
    const expander = cells.find(({ states }) => states.has("expandable"));
    const node: Node = {
      ref,
      role: "row",
      nativeRole: "table row",
      name: "",
      bounds: span(cells.filter((cell) => cell.visibility === reach).map((cell) => cell.bounds)),
      visibility: reach,
      enabled: this.table.enabled,
      selected: lead.states.has("selectable") ? lead.states.has("selected") : undefined,
      expanded: expander?.states.has("expanded"),
    };
    return elementFromNode(node, async (scope) => {
      const kept = cells.filter((cell) => isWithin(scope.reach, cell.visibility));
      const clipped = scope.reach === "showing" && cells.some((cell) => cell.visibility === "scrolled");
      return { ...childrenOf(kept.map(this.elementOf)), clipped };
    });
  }
}
