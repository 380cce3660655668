import type { Node, Ref, Visibility } from "../../../protocol/model.ts";
import { intersection, pointIn } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import { Grid, HEADER_MARK, isGrid, ROW_MARK, rowOf } from "./grid.ts";
import { LongTable } from "./long-table.ts";
import { identify, nodeOf } from "./node.ts";
import { offScreen, type Placed, place } from "./place.ts";
import { RUN_MARK, type Run, runElement, runNumbered, withRuns } from "./prose.ts";
import { isSheet, SHEET_MARK, Sheet } from "./sheet.ts";
import type { Identity } from "./toolkits/toolkit.ts";
import { range, viewPositionOf, visibleRun } from "./visible-run.ts";
import { commonRoleOf, roleSet } from "./vocabulary.ts";
import { type Children, type Detail, type Element, isWithin, NO_CHILDREN, type Scope } from "./walk.ts";
import type { WindowTree } from "./window-tree.ts";

/** From this many children on, only those in view are looked at, and they are fetched one by one. */
const LONG_LIST = 64;
/** A list may pin its first entry, and a page adds its dialogs last. */
const ALWAYS_LOOKED_AT = 3;
/** How many forks below a web container that is out of view are searched for something that shows. */
const OVERFLOW_DEPTH = 2;
/** Their text is their name or value. */
const SELF_CONTAINED = roleSet("button", "textField", "comboBox", "tab", "menuItem");

export class ObjectElement implements Element {
  readonly ref: string;
  readonly visibility: Visibility;
  private identity?: Promise<Identity>;

  constructor(
    readonly placed: Placed,
    private readonly forksOutOfView = 0,
  ) {
    this.ref = placed.object.ref;
    this.visibility = placed.visibility;
  }

  async node(detail: Detail): Promise<Node> {
    return nodeOf(this.placed, await this.identify(), detail);
  }

  async children(scope: Scope): Promise<Children> {
    const { placed } = this;
    const { object, toolkit } = placed;
    const { isLeaf, role } = await this.identify();
    if (isLeaf) return NO_CHILDREN;
    const own = await toolkit.ownChildren?.(placed, role, scope.reach);
    if (own)
      return { ...this.listOf(own, scope), clipped: await toolkit.hasUnmadeRows?.(placed, own.length) };
    if (isSheet(placed)) return new Sheet(placed).rows(scope);
    if (await isGrid(placed)) return (await gridOf(placed)).rows(scope);
    const [count, parts] = await Promise.all([
      object.childCount(),
      SELF_CONTAINED.has(role) ? undefined : withRuns(placed),
    ]);
    if (parts) return this.listOf(parts, scope);
    if (count <= 0) return NO_CHILDREN;
    if (count >= LONG_LIST) return this.longList(count, scope);
    const children = await object.children();
    return this.listOf(toolkit.listsInReverse?.(placed) ? children.toReversed() : children, scope);
  }

  private identify(): Promise<Identity> {
    this.identity ??= identify(this.placed);
    return this.identity;
  }

  private listOf(children: (Accessible | Run)[], scope: Scope): Children {
    const count = children.length;
    const unordered = this.placed.toolkit.isUnordered(this.placed);
    const at = (index: number) => {
      const child = children[index];
      return child && "number" in child ? this.admitRun(child, scope) : this.admit(child, scope, count);
    };
    return { count, at, unordered };
  }

  private async admitRun(run: Run, { reach }: Scope) {
    return isWithin(reach, this.visibility) ? runElement(this.placed, run) : "scrolled";
  }

  private async longList(count: number, scope: Scope): Promise<Children> {
    const { placed } = this;
    const table = scope.reach === "showing" ? undefined : await LongTable.of(placed);
    if (table && scope.slice)
      return table.textRows((cell) => place(cell, placed).then((now) => now && new ObjectElement(now)));
    // Before its rows it may have a caption.
    const before = table ? count - table.rowCount : -1;
    if (table && (before === 0 || before === 1)) {
      const rowAt = (index: number) =>
        index < ALWAYS_LOOKED_AT ? placed.object.childAt(index) : table.row(index - before, scope.holding);
      return { count, at: async (index) => this.admit(await rowAt(index), scope, count) };
    }
    const fetched = new Map<number, Promise<Accessible | undefined>>();
    const childAt = (index: number) => fetched.getOrInsertComputed(index, () => placed.object.childAt(index));
    const look = async (index: number) => viewPositionOf(await childAt(index), placed);
    const canSkip = scope.reach === "showing" && !placed.states.has("horizontal");
    const run = canSkip ? await visibleRun(count, look, () => this.childInView(count)) : undefined;
    const ends = [...range(0, ALWAYS_LOOKED_AT), ...range(count - ALWAYS_LOOKED_AT, count)];
    const indices = run && [...new Set([...ends, ...run])].sort((a, b) => a - b);
    return {
      count: indices?.length ?? count,
      at: async (position) => this.admit(await childAt(indices?.[position] ?? position), scope, count),
      clipped: (indices && indices.length < count) || (await placed.toolkit.hasUnmadeRows?.(placed, count)),
      unordered: placed.toolkit.isUnordered(placed),
    };
  }

  private async childInView(count: number): Promise<number | undefined> {
    const { object, bounds, clip, transform } = this.placed;
    const inView = bounds && intersection(bounds, clip);
    if (!inView) return undefined;
    const middle = pointIn(inView);
    const hit = await object.at(offScreen(middle, transform));
    if (hit && (await hit.parent()) === object) return hit.index();
    return Math.floor((count * (middle.y - bounds.y)) / bounds.height);
  }

  private async admit(child: Accessible | undefined, { reach, detail }: Scope, siblings: number) {
    if (!child) return undefined;
    if (reach !== "hidden" && !(await this.placed.toolkit.mayBeSeen(child, this.placed))) return undefined;
    const placed = await place(child, this.placed, detail === "full");
    if (!placed) return undefined;
    if (isWithin(reach, placed.visibility)) return new ObjectElement(placed);
    if (placed.visibility === "hidden") return undefined;
    // A page's element can be out of view while what overflows it, or is fixed within it, shows.
    const forks = this.forksOutOfView + Number(siblings > 1);
    const mayOverflow = placed.web && commonRoleOf(placed.role) === "group" && placed.role !== "paragraph";
    return mayOverflow && forks <= OVERFLOW_DEPTH ? new ObjectElement(placed, forks) : "scrolled";
  }
}

/**
 * A ref is a unique bus name and an object path, neither of which an app gives out twice. For what has no
 * lasting object of its own, a mark follows.
 */
function parse(ref: Ref): { base: Ref; mark: string } {
  const at = ref.indexOf("#");
  return at < 0 ? { base: ref, mark: "" } : { base: ref.slice(0, at), mark: ref.slice(at) };
}

export const gridOf = (table: Placed): Promise<Grid> => Grid.of(table, (cell) => new ObjectElement(cell));

export async function elementAt(tree: WindowTree, ref: Ref): Promise<Element | undefined> {
  const { base, mark } = parse(ref);
  const placed = await tree.locate(base);
  if (!placed || !mark) return placed && new ObjectElement(placed);
  if (RUN_MARK.test(mark)) {
    const run = await runAt(tree, ref);
    return run && runElement(placed, run);
  }
  if (mark === HEADER_MARK) return (await gridOf(placed)).header();
  if (mark === ROW_MARK) {
    const table = placed.parent;
    const row = table && (await rowOf(table.object, placed.object));
    const first = table?.toolkit.remakesCells?.(table) ? placed.object : undefined;
    const element = table && row !== undefined ? await (await gridOf(table)).row(row, first) : undefined;
    return element?.ref === ref ? element : undefined;
  }
  const [, row, column] = SHEET_MARK.exec(mark) ?? [];
  if (!row) return undefined;
  const sheet = new Sheet(placed);
  return column ? sheet.cellElement({ row: Number(row), column: Number(column) }) : sheet.row(Number(row));
}

/** The app's own object for a ref. For a made-up row that is its first cell. */
export async function objectAt(tree: WindowTree, ref: Ref): Promise<Placed | undefined> {
  const { base, mark } = parse(ref);
  const placed = await tree.locate(base);
  const [, row, column = "0"] = SHEET_MARK.exec(mark) ?? [];
  if (!placed || !row) return placed;
  const cell = await new Sheet(placed).object({ row: Number(row), column: Number(column) });
  return cell && place(cell, placed);
}

export const isMadeUpRow = (ref: Ref): boolean => /#(row|header|R\d+)$/.test(ref);

export async function runAt(tree: WindowTree, ref: Ref): Promise<Run | undefined> {
  const { base, mark } = parse(ref);
  const [, number] = RUN_MARK.exec(mark) ?? [];
  const holder = number && (await tree.locate(base));
  return holder ? runNumbered(holder, Number(number)) : undefined;
}
