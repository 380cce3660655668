import type { Ref } from "../../../protocol/model.ts";
import { Grid, HEADER_MARK, ROW_MARK, rowOf } from "./grid.ts";
import { ObjectSubject } from "./object-subject.ts";
import { type Placed, place } from "./place.ts";
import type { Scene } from "./scene.ts";
import { SHEET_MARK, Sheet } from "./sheet.ts";
import type { Subject } from "./subject.ts";

/**
 * A ref is a unique bus name and an object path, neither of which an app gives out twice. For what has no
 * lasting object of its own, a mark follows.
 */
function parse(ref: Ref): { base: Ref; mark: string } {
  const at = ref.indexOf("#");
  return at < 0 ? { base: ref, mark: "" } : { base: ref.slice(0, at), mark: ref.slice(at) };
}

export const gridOf = (table: Placed): Promise<Grid> => Grid.of(table, (cell) => new ObjectSubject(cell));

export async function subjectAt(scene: Scene, ref: Ref): Promise<Subject | undefined> {
  const { base, mark } = parse(ref);
  const placed = await scene.locate(base);
  if (!placed || !mark) return placed && new ObjectSubject(placed);
  if (mark === HEADER_MARK) return (await gridOf(placed)).header();
  if (mark === ROW_MARK) {
    const table = placed.parent;
    const row = table && (await rowOf(table.object, placed.object));
    // A Qt tree makes a new object each time that it is asked for a cell, and each follows its own content.
    const first = placed.object.toolkit === "qt" && table?.role === "tree" ? placed.object : undefined;
    const subject = table && row !== undefined ? await (await gridOf(table)).row(row, first) : undefined;
    return subject?.ref === ref ? subject : undefined;
  }
  const [, row, column] = SHEET_MARK.exec(mark) ?? [];
  if (!row) return undefined;
  const sheet = new Sheet(placed);
  return column ? sheet.cellSubject({ row: Number(row), column: Number(column) }) : sheet.row(Number(row));
}

/** The app's own object for a ref. For a made-up row that is its first cell. */
export async function objectAt(scene: Scene, ref: Ref): Promise<Placed | undefined> {
  const { base, mark } = parse(ref);
  const placed = await scene.locate(base);
  const [, row, column = "0"] = SHEET_MARK.exec(mark) ?? [];
  if (!placed || !row) return placed;
  const cell = await new Sheet(placed).object({ row: Number(row), column: Number(column) });
  return cell && place(cell, placed);
}

export const isMadeUpRow = (ref: Ref): boolean => /#(row|header|R\d+)$/.test(ref);
