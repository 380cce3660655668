import type { Tree } from "../../drivers/driver.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node, Ref, Window } from "../../protocol/model.ts";
import type { Change, CoordinateContext, Image, Snapshot } from "../../protocol/results.ts";
import { diff, type Shown } from "../../tree/diff.ts";
import { attributesOf, elementOf } from "../../tree/element.ts";
import { type Item, isInteractive, isRow, itemOf, itemsOf, itemsUnder } from "../../tree/items.ts";
import { nameOf } from "../../tree/spelling.ts";
import type { AppWindow } from "../core/app-window.ts";
import type { ElementIds } from "./element-ids.ts";
import type { Scope, SnapshotFacts, SnapshotStore } from "./store.ts";

/** What a snapshot will show, before it has an id. */
export interface Draft extends Pick<SnapshotFacts, "scope" | "focus" | "isWhole"> {
  window: AppWindow;
  items: Item[];
  shown: Shown[];
  /** Where it was cut, and how to see the rest. */
  cut?: string;
  note?: string;
}

export interface Picture {
  image: Image;
  coordinate_context: CoordinateContext;
}

/** Most nodes are wrappers, so a walk for some number of elements may take this many times as many. */
const NODES_PER_ELEMENT = 10;
const NARROW = "Narrow it with --within.";

export function cutHint(cut: Tree["cut"]): string | undefined {
  const reasons = {
    nodes: "The window holds more than one walk reads.",
    depth: `The tree is deeper than ${LIMITS.treeDepth} levels.`,
    time: `The app was not done in time; a --timeout above ${LIMITS.walkMs / 1000}s gives it longer.`,
  };
  return cut && `${reasons[cut]} ${NARROW}`;
}

/** Names the first part of the window whose contents the app keeps out of its tree. */
export function unreadHint(items: Item[]): string | undefined {
  const item = items.find(({ node }) => node.unread);
  if (!item) return undefined;
  const nextStep = item.parent ? " If it draws text, add --ocr." : "";
  return `Not all of the ${nameOf({ ...item, role: item.node.role })} can be read: ${item.node.unread}.${nextStep}`;
}

const pixelsNote = ({ unreadable, remedy }: Window): string =>
  `This was read from pixels, since ${unreadable}. ${remedy ?? ""}`.trim();

/** What the window shows, or what `root` does. */
export async function draftOutline(
  ids: ElementIds,
  window: AppWindow,
  scope: Scope = {},
  root?: Item,
): Promise<Draft> {
  const { interactive, offscreen, depth = Infinity, max = LIMITS.defaultElements } = scope;
  const tree = await window.tree({
    root: root?.node.ref ?? window.info.ref,
    reach: offscreen || root?.node.visibility === "scrolled" ? "scrolled" : "showing",
    maxNodes: Math.min(Math.max(max, LIMITS.defaultElements) * NODES_PER_ELEMENT, LIMITS.treeNodes),
  });
  const items = root ? itemsUnder(root, tree.nodes) : itemsOf(tree.nodes);
  const wanted = (root ? items : items.slice(1)).filter(
    ({ node, silent }) =>
      !silent &&
      (!interactive || isInteractive(node) || node.ocr || (isRow(node) && node.selected !== undefined)),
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
    window,
    scope,
    items,
    shown: await withDigests(window, show(ids, window, shallow.slice(0, max))),
    focus: focusAmong(items),
    isWhole: !(root || interactive || offscreen || cut),
    cut,
    note: window.hasOnlyPixels ? pixelsNote(window.info) : unreadHint(items),
  };
}

export function focusAmong(items: Item[]): Ref | undefined {
  return items.findLast(({ node, parent }) => node.focused && parent)?.node.ref;
}

/** Gives each item its id, and as its parent the nearest ancestor that is shown too. */
export function show(ids: ElementIds, { app }: AppWindow, items: Item[]): Shown[] {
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

export const digestOf = ({ name, value }: Node): string => Bun.hash(`${name}\0${value}`).toString(16);

/** Lets a later comparison see an edit past the part of a text that an element holds. */
export async function withDigests(window: AppWindow, all: Shown[]): Promise<Shown[]> {
  const addDigest = async (shown: Shown): Promise<void> => {
    shown.digest = digestOf(await window.withWholeText(shown.item.node));
  };
  await Promise.all(all.filter(({ element }) => element.is_text_cut).map(addDigest));
  return all;
}

/** What has changed in the elements, and in the window's title. */
export function changesSince(
  ids: ElementIds,
  before: { window: Window; shown: Shown[] },
  draft: Draft,
): Change[] {
  const { info, app } = draft.window;
  const changes = diff(before.shown, draft.shown);
  if (info.id !== before.window.id || info.title === before.window.title) return changes;
  const item = itemOf({ ...draft.window.asNode(), role: "window" });
  return [
    ...changes,
    { change: "changed", element: elementOf(item, ids.of(app)(item)), was: { label: before.window.title } },
  ];
}

export interface PublishOptions extends Pick<SnapshotFacts, "reusable" | "pixelsOnly"> {
  attributes?: boolean;
  keep?: boolean;
  picture?: Picture;
}

/** Turns a draft into a snapshot that actions can name. */
export function publish(store: SnapshotStore, draft: Draft, options: PublishOptions = {}): Snapshot {
  const { window, items, shown, cut, scope, focus, isWhole } = draft;
  const { picture, reusable, pixelsOnly } = options;
  const result: Snapshot = {
    snapshot_id: `s_${crypto.getRandomValues(new Uint8Array(8)).toHex()}`,
    application_name: window.app.name,
    window_title: window.info.title,
    target_receipt: window.receipt,
    element_count: shown.length,
    truncated: cut !== undefined,
    truncation_hint: cut,
    note: [draft.note, window.allowed.helperNote].filter(Boolean).join(" ") || undefined,
    search: scope.find,
    ui_elements: shown.map(({ item, element }) =>
      options.attributes ? { ...element, attributes: attributesOf(item.node) } : element,
    ),
  };
  const imageSize = picture && { width: picture.image.width, height: picture.image.height };
  const ocr = window.allowed.drawn.settings;
  const facts = { ...window.where, ocr, scope, focus, isWhole, imageSize, reusable, pixelsOnly };
  if (options.keep !== false) store.keep(facts, { items, shown, result });
  if (!picture) return result;
  const coordinate_context = { ...picture.coordinate_context, reference_id: result.snapshot_id };
  return { ...result, image: picture.image, coordinate_context };
}
