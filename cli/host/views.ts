import type { Capture, Tree } from "../drivers/driver.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { CoordinateContext, Image, Snapshot } from "../protocol/results.ts";
import type { Shown } from "../tree/diff.ts";
import { attributesOf, elementOf } from "../tree/element.ts";
import { type Item, isInteractive, isRow, itemsOf } from "../tree/items.ts";
import { insideOf } from "../tree/match.ts";
import type { Context } from "./context.ts";
import { newSnapshotId, type View } from "./snapshots.ts";
import type { Stage } from "./stage.ts";

/** What a snapshot will show, before it has an id. */
export interface Draft extends Pick<View, "items" | "shown" | "focus" | "isWhole"> {
  stage: Stage;
  search?: string;
  /** Where it was cut, and how to see the rest. */
  cut?: string;
}

export interface OutlineOptions {
  /** The element to start from, in place of the window. */
  root?: Item;
  offscreen?: boolean;
  interactive?: boolean;
  depth?: number;
  max?: number;
}

/** Most nodes are wrappers, so a walk for some number of elements may take this many times as many. */
const NODES_PER_ELEMENT = 10;
const NARROW = "Narrow it with --within or find.";

export function cutHint(cut: Tree["cut"]): string | undefined {
  const reasons = {
    nodes: "The window holds more than one walk reads.",
    depth: `The tree is deeper than ${LIMITS.treeDepth} levels.`,
    time: `The app was not done in time; a --timeout above ${LIMITS.walkMs / 1000}s gives it longer.`,
  };
  return cut && `${reasons[cut]} ${NARROW}`;
}

export async function draftOutline(
  context: Context,
  stage: Stage,
  options: OutlineOptions = {},
): Promise<Draft> {
  const { root, interactive, depth = Infinity, max = LIMITS.defaultElements } = options;
  const tree = await stage.tree({
    root: root?.node.ref ?? stage.window.ref,
    reach: options.offscreen || root?.node.visibility === "scrolled" ? "scrolled" : "showing",
    maxNodes: Math.min(Math.max(max, LIMITS.defaultElements) * NODES_PER_ELEMENT, LIMITS.treeNodes),
  });
  const items = itemsOf(tree.nodes);
  if (root) placeUnder(root, items);
  const wanted = (root ? items : items.slice(1)).filter(
    ({ node, silent }) =>
      !silent && (!interactive || isInteractive(node) || (isRow(node) && node.selected !== undefined)),
  );
  const levels = new Map<Item | undefined, number>();
  const listed = new Set(wanted);
  for (const item of items) levels.set(item, (levels.get(item.parent) ?? 0) + Number(listed.has(item)));
  const shallow = wanted.filter((item) => (levels.get(item) ?? 0) <= depth);
  const cut =
    (shallow.length > max && `Only the first ${max} elements are shown; raise --max. ${NARROW}`) ||
    (shallow.length < wanted.length &&
      `${wanted.length - shallow.length} elements lie deeper; raise --depth.`) ||
    cutHint(tree.cut);
  return {
    stage,
    items,
    shown: show(context, stage, shallow.slice(0, max)),
    focus: focusAmong(items),
    isWhole: !(root || interactive || options.offscreen || cut),
    cut,
  };
}

/** Gives a subtree that was read alone what it had from the rest of the window. */
function placeUnder(root: Item, items: Item[]): void {
  const [top] = items;
  if (!top) return;
  const startsRow = top.row !== undefined;
  for (const item of [top, ...insideOf(items, [top])]) {
    item.viewports = [...root.viewports, ...item.viewports];
    item.forbidden ||= root.forbidden;
    if (!startsRow) item.row ??= root.row;
  }
}

export function focusAmong(items: Item[]): string | undefined {
  return items.findLast(({ node, parent }) => node.focused && parent)?.node.ref;
}

/** Gives each item its id, and as its parent the nearest ancestor that is shown too. */
export function show({ ids }: Context, { app }: Stage, items: Item[]): Shown[] {
  const idOf = ids.of(app);
  const shownIds = new Map<Item, string>();
  return items.map((item) => {
    let above = item.parent;
    while (above && !shownIds.has(above)) above = above.parent;
    const id = idOf(item);
    shownIds.set(item, id);
    return { item, element: elementOf(item, id, above && shownIds.get(above)) };
  });
}

export interface PublishOptions extends Pick<View, "reusable" | "pixelsOnly"> {
  attributes?: boolean;
  keep?: boolean;
  picture?: Picture;
}

export interface Picture {
  image: Image;
  coordinate_context: CoordinateContext;
}

export function publish({ snapshots }: Context, draft: Draft, options: PublishOptions = {}): Snapshot {
  const { stage, cut, search, ...view } = draft;
  const { picture, reusable, pixelsOnly } = options;
  const result: Snapshot = {
    snapshot_id: newSnapshotId(),
    application_name: stage.app.name,
    window_title: stage.window.title,
    target_receipt: stage.receipt,
    element_count: draft.shown.length,
    truncated: cut !== undefined,
    truncation_hint: cut,
    search,
    ui_elements: draft.shown.map(({ item, element }) =>
      options.attributes ? { ...element, attributes: attributesOf(item.node) } : element,
    ),
  };
  const imageSize = picture && { width: picture.image.width, height: picture.image.height };
  if (options.keep !== false)
    snapshots.keep({ ...view, ...stage.where, imageSize, reusable, pixelsOnly, result });
  if (!picture) return result;
  const coordinate_context = { ...picture.coordinate_context, reference_id: result.snapshot_id };
  return { ...result, image: picture.image, coordinate_context };
}

export function pictureOf({ bounds }: Capture, image: Image): Picture {
  return {
    image,
    coordinate_context: {
      version: 1,
      logical_space: "global_display_points",
      origin: "top_left",
      logical_bounds: [
        [bounds.x, bounds.y],
        [bounds.width, bounds.height],
      ],
      delivered_image_size: [image.width, image.height],
      output_scale: image.width / bounds.width,
    },
  };
}
