import type { Rect } from "../../../protocol/results.ts";
import { intersection } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import { type Send, unsupported } from "./changes.ts";
import { gridOf } from "./elements.ts";
import { columnOf, isGrid, rowOf } from "./grid.ts";
import { hasArea, onScreen, type Placed } from "./place.ts";
import { isSheet } from "./sheet.ts";
import { range, viewPositionOf, visibleRun } from "./visible-run.ts";

/** AtspiScrollType. */
const SCROLL_TO = { top: 2, bottom: 3, anywhere: 6 };
const MAX_STEPS = 24;
/** Where samples miss the entries in view, a list up to this long is looked through. GTK 4 makes about 200 rows. */
const FEW_ENTRIES = 256;

const AXES = [
  { state: "vertical", start: "y", length: "height" },
  { state: "horizontal", start: "x", length: "width" },
] as const;

type Axis = (typeof AXES)[number];

/** Which way a target lies, and how far if that is known: in points, or as a share of all that scrolls. */
type Miss = { points: number } | { share: number } | undefined;

/** `look` finds the target afresh. Only browsers scroll on request; elsewhere the scroll bars are moved. */
export async function scrollIntoView(
  target: Placed,
  look: () => Promise<Placed | undefined>,
  align?: "top" | "bottom",
): Promise<Send> {
  const { object } = target;
  if (target.toolkit.ignoresScrolling?.(target)) throw unsupported("scroll that element into view");
  if (target.toolkit.scrollsOnRequest)
    return () => object.change("Component", "ScrollTo", "u", SCROLL_TO[align ?? "anywhere"]);
  // A sheet's scroll bars reach no further than its data.
  if (target.parent && isSheet(target.parent)) throw unsupported("scroll that cell into view");
  const bars: { area: Accessible; bar: Accessible; axis: Axis }[] = [];
  for (let area = target.parent; area; area = area.parent) {
    for (const { bar, isUpright } of await area.toolkit.scrollBarsOf(area))
      bars.unshift({ area: area.object, bar, axis: AXES[isUpright ? 0 : 1] });
  }
  if (bars.length === 0) throw unsupported("scroll that element into view");
  return async () => {
    for (const { area, bar, axis } of bars)
      await moveBar(bar, () => look().then((now) => now && missOf(now, area, axis, align !== undefined)));
  };
}

/** Moves by the estimate while it stays between what was too little and too much, and else halves that gap. */
async function moveBar(bar: Accessible, miss: () => Promise<Miss>): Promise<void> {
  let [value = 0, low = 0, high = 0] = await bar.numbers();
  const whole = high - low;
  for (let step = 0; step < MAX_STEPS && high - low >= 1; step++) {
    const off = await miss();
    if (!off) return;
    const change = "points" in off ? off.points : off.share * whole;
    if (change > 0) low = value;
    else high = value;
    const estimate = Math.min(Math.max(value + change, low), high);
    const isUntried = step === 0 || (estimate > low && estimate < high);
    value = isUntried ? estimate : (low + high) / 2;
    await bar.setNumber(value);
    if (bar.toolkit.layoutMs) await Bun.sleep(bar.toolkit.layoutMs);
  }
}

/** A target inside the area still misses while a banner or a header covers it at the top or bottom. */
async function missOf(target: Placed, areaObject: Accessible, axis: Axis, isCovered: boolean): Promise<Miss> {
  const chain: Placed[] = [];
  for (let link: Placed | undefined = target; link && link.object.ref !== areaObject.ref; link = link.parent)
    chain.push(link);
  const view = chain.at(-1)?.parent?.bounds;
  // An area further in will bring the target into its own view; this one has to show that area.
  const inner = chain.findLastIndex(({ role }) => role === "scroll pane");
  const links = chain.slice(Math.max(inner, 0));
  const [goal] = links;
  if (!goal || !view) return undefined;
  const toMiddle = axis.start === "y" && (isCovered || goal.visibility === "scrolled");
  if (hasArea(goal.bounds))
    return !toMiddle && isInside(goal.bounds, view, axis)
      ? undefined
      : pointsOff(goal.bounds, view, axis, goal.transform.scale);
  const outermost = links.findLast(({ bounds }) => !hasArea(bounds));
  return outermost?.parent && shareOff(outermost, outermost.parent, view, axis);
}

function isInside(bounds: Rect, view: Rect, { start, length }: Axis): boolean {
  return bounds[start] >= view[start] && bounds[start] + bounds[length] <= view[start] + view[length];
}

function pointsOff(bounds: Rect, view: Rect, { start, length }: Axis, scale: number): Miss {
  const offset =
    bounds[start] + Math.min(bounds[length], view[length]) / 2 - (view[start] + view[length] / 2);
  return Math.abs(offset) <= view[length] / 4 ? undefined : { points: offset / scale };
}

/** For an entry with no position: how far its number is from those of the entries that show. */
async function shareOff(entry: Placed, list: Placed, view: Rect, axis: Axis): Promise<Miss> {
  if (await isGrid(list)) {
    const [grid, row] = await Promise.all([gridOf(list), rowOf(list.object, entry.object)]);
    const showing = (await grid.rowsInView()) ?? [];
    if (row === undefined) return undefined;
    if (axis.state === "vertical") return shareBetween(row, showing, grid.rowCount);
    return showing.includes(row) ? { share: (await isLeftOfView(entry, list)) ? -0.25 : 0.25 } : undefined;
  }
  const isAcross = list.role === "filler" && list.states.has("horizontal");
  if (isAcross !== (axis.state === "horizontal")) return undefined;
  const [count, index] = await Promise.all([list.object.childCount(), entry.object.index()]);
  const look = async (at: number) => viewPositionOf(await list.object.childAt(at), { ...list, clip: view });
  const inView = list.bounds && intersection(list.bounds, view);
  const share =
    list.bounds && inView
      ? (inView[axis.start] + inView[axis.length] / 2 - list.bounds[axis.start]) / list.bounds[axis.length]
      : 0;
  const guess = Math.floor(share * count);
  const lookAtAll = async (): Promise<number[]> => {
    const positions = await Promise.all(range(0, count <= FEW_ENTRIES ? count : 0).map(look));
    const within = positions.flatMap(({ side }, at) => (side === "within" ? at : []));
    return within.length > 0 ? within : [guess];
  };
  const showing = (await visibleRun(count, look, async () => guess)) ?? (await lookAtAll());
  const [first, last] = await Promise.all([showing[0], showing.at(-1)].map((at) => look(at ?? 0)));
  const isReversed = (first?.at ?? 0) > (last?.at ?? 0) || list.toolkit.listsInReverse?.(list);
  const off = shareBetween(index, showing, count);
  return off && isReversed ? { share: -off.share } : off;
}

function shareBetween(index: number, showing: number[], count: number): { share: number } | undefined {
  const middle = ((showing[0] ?? 0) + (showing.at(-1) ?? 0)) / 2;
  return showing.includes(index)
    ? undefined
    : { share: (index - middle) / Math.max(1, count - showing.length) };
}

async function isLeftOfView(cell: Placed, table: Placed): Promise<boolean> {
  const column = await columnOf(table.object, cell.object);
  const extents = await (await table.object.askFor("Table", "GetColumnHeader", "i", column))?.extents();
  return extents ? onScreen(extents, table.transform).x < table.clip.x : column === 0;
}
