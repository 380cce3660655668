import type { Node } from "../../../protocol/model.ts";
import { mentions } from "../../../tree/labels.ts";
import type { Sought } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";
import { cellAt, sizeOf } from "./grid.ts";
import type { Placed } from "./place.ts";
import { EMBEDDED } from "./text.ts";
import { range } from "./visible-run.ts";
import { nativeRoleSet, roleBits } from "./vocabulary.ts";
import { type Children, type Element, elementFromNode } from "./walk.ts";

const CELLS = nativeRoleSet("table cell", "column header", "row header");
/** Their name is all that they say. */
const NAMED = nativeRoleSet("push button", "link");

/**
 * A long table in a page, reached by row and column. Chromium counts through a table's children to find
 * the nth, so listing them, or searching through them, takes time that grows with the square of the rows.
 */
export class LongTable {
  private readonly paths = new Map<number, Promise<string | undefined>>();

  private constructor(
    private readonly table: Placed,
    readonly rowCount: number,
    private readonly columnCount: number,
  ) {}

  static async of(table: Placed): Promise<LongTable | undefined> {
    const { object, web, role } = table;
    if (!web || role !== "table" || !(await object.implements("Table"))) return undefined;
    const [rows, columns] = await sizeOf(object);
    return rows && columns ? new LongTable(table, rows, columns) : undefined;
  }

  /** The row's object. With `sought`, only if it may hold that. */
  async row(index: number, sought?: Sought): Promise<Accessible | undefined> {
    // What is learnt of a row that is passed over is not kept.
    const table = this.table.object.inNewRequest();
    const row = await this.rowIn(table, index);
    return row && (!sought || (await mayHold(row, sought))) ? this.table.object.sibling(row.path) : undefined;
  }

  private async rowIn(table: Accessible, index: number): Promise<Accessible | undefined> {
    for (let column = 0; column < this.columnCount; column++) {
      const [path, above] = await Promise.all([
        this.pathAt(index, column),
        index > 0 && this.pathAt(index - 1, column),
      ]);
      // A cell that reaches down from a row above belongs to that row.
      if (path && path !== above) return table.sibling(path).parent();
    }
    return undefined;
  }

  private pathAt(row: number, column: number): Promise<string | undefined> {
    const key = row * this.columnCount + column;
    const read = () => cellAt(this.table.object.inNewRequest(), row, column).then((cell) => cell?.path);
    return this.paths.getOrInsertComputed(key, read);
  }

  /** Rows of cells that have only their text. `inFull` reads a cell that holds more than that. */
  textRows(inFull: (cell: Accessible) => Promise<Element | undefined>): Children {
    const { object } = this.table;
    const known = new Map<number, Promise<(Accessible | undefined)[]>>();
    const columns = range(0, this.columnCount);
    const cellsOf = (row: number): Promise<(Accessible | undefined)[]> =>
      known.getOrInsertComputed(row, () => Promise.all(columns.map((column) => cellAt(object, row, column))));
    const madeUp = (role: Node["role"], ref: string, name = ""): Element =>
      elementFromNode({ ref, role, nativeRole: "", name, visibility: "scrolled", enabled: true });
    const at = async (row: number): Promise<Element> => {
      const [cells, above] = await Promise.all([cellsOf(row), row > 0 ? cellsOf(row - 1) : []]);
      const elementAt = async (column: number): Promise<Element | undefined> => {
        const cell = cells[column];
        // A merged cell has its text in its first place only.
        if (!cell || cell === cells[column - 1] || cell === above[column])
          return madeUp("cell", `${object.ref}#R${row}C${column}`);
        const text = await plainText(cell);
        return text === undefined ? inFull(cell) : madeUp("cell", cell.ref, text);
      };
      const count = cells.findLastIndex(Boolean) + 1;
      return { ...madeUp("row", `${object.ref}#R${row}`), children: async () => ({ count, at: elementAt }) };
    };
    return { count: this.rowCount, at };
  }
}

/** Undefined unless the cell holds nothing but text, or one button or link. */
async function plainText(cell: Accessible): Promise<string | undefined> {
  const text = await cell.text();
  if (text === "") return (await cell.childCount()) === 0 ? "" : undefined;
  if (text !== EMBEDDED) return text?.includes(EMBEDDED) ? undefined : text;
  const child = await cell.childAt(0);
  const [role, name] = await Promise.all([child?.role(), child?.name()]);
  return role && NAMED.has(role) && name ? name : undefined;
}

async function mayHold(row: Accessible, { roles, label }: Sought): Promise<boolean> {
  const found = await row.descendantsWith(roleBits(roles));
  if (!found || label === undefined) return found?.length !== 0;
  const mayMatch = async (object: Accessible): Promise<boolean> => {
    const name = await object.name();
    if (name) return mentions(name, label);
    // A control with no name takes its label from elsewhere.
    const text = CELLS.has(await object.role()) ? await object.text() : undefined;
    return text === undefined || text.includes(EMBEDDED) || mentions(text, label);
  };
  return (await Promise.all(found.map(mayMatch))).includes(true);
}
