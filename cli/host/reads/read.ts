import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Reply, Result } from "../../protocol/results.ts";
import { elementOf } from "../../tree/element.ts";
import { type Item, itemsOf, labelOf } from "../../tree/items.ts";
import { assertWellSpelt } from "../../tree/misspelling.ts";
import type { Context } from "../context.ts";
import { type AppWindow, TargetChanged } from "../core/app-window.ts";
import { hasCode } from "../core/job.ts";
import { publish, show } from "../snapshots/draft.ts";
import { asStale } from "../snapshots/store.ts";
import { itemIn, type Located, locateInApp, locateSnapshot, noTarget } from "../targets/locate.ts";
import { reread, spellItem } from "../targets/recheck.ts";
import { selectorIn } from "../targets/search.ts";
import { aroundFocus, contentOf, nothingSelected, selectionOf } from "./content.ts";
import { incomplete, onceLoaded } from "./find.ts";

type Read = Request<"read">;

export async function read(context: Context, request: Read): Promise<Reply<"read">> {
  const { access, job } = context;
  const waitMs = request.timeout_ms ?? LIMITS.defaultWaitMs;
  const inApp = async () => readAsAsked(context, await locateInApp(access, request, request), request);
  const look = (): Promise<Result<"read">> =>
    request.snapshot === undefined
      ? job.retry(waitMs, inApp)
      : readInSnapshot(context, request.snapshot, request);
  try {
    const result = await onceLoaded(job, waitMs, look, ({ truncation_hint }) => truncation_hint);
    const { truncation_hint: gap } = result;
    return gap ? { ...result, error: incomplete("Only a part could be read.", gap) } : result;
  } catch (error) {
    const selector = selectorIn(request);
    if (selector && hasCode(error, "ELEMENT_NOT_FOUND")) assertWellSpelt([], selector);
    throw error;
  }
}

async function readInSnapshot(context: Context, id: string, request: Read): Promise<Result<"read">> {
  const { window, snapshot } = locateSnapshot(context, id);
  try {
    const located = { window: await window.refreshed(), snapshot, item: itemIn(snapshot, request) };
    return await readAsAsked(context, located, request);
  } catch (error) {
    throw asStale(error);
  }
}

async function readAsAsked(context: Context, located: Located, request: Read): Promise<Result<"read">> {
  if (!request.selection) return readLocated(context, located, request);
  const { window, item } = located;
  for (const holder of item?.parent ? [item] : await aroundFocus(window)) {
    const result = await readLocated(context, { window, item: holder }, request);
    if (result.text || result.rows?.length || result.truncated) return result;
  }
  throw nothingSelected(item ? spellItem(item) : String(window));
}

async function readLocated(
  { ids, job, snapshots }: Context,
  { window, item: named, snapshot }: Located,
  request: Read,
): Promise<Result<"read">> {
  // A window with no tree needs no target: all of its text is read.
  const item =
    named ?? ((await window.isBare()) ? itemsOf((await window.tree({ drawn: false })).nodes)[0] : undefined);
  if (!item) throw noTarget(snapshot?.elements.items ?? itemsOf((await window.tree()).nodes));
  const node = await current(window, item);
  if (node.secure)
    throw new DesktopError("SECURE_FIELD", "A password field is never read.", "Read another element.");
  const label = labelOf(node) || item.label;
  const { rest, ...content } = await (request.selection
    ? selectionOf(window, node)
    : contentOf(job, window, node, request.rows));
  const element = elementOf({ node, label }, ids.of(window.app)({ ...item, label }));
  const result = { ...content, truncated: content.truncation_hint !== undefined, element };
  if (!rest) return result;
  if (request.element)
    return { ...result, next: { snapshot: request.snapshot, element: request.element, rows: rest } };
  // The next request finds the table in a snapshot, which spares it the search.
  const shown = show(ids, window, [item]);
  const kept = publish(snapshots, { window, scope: {}, items: [item], shown, isWhole: false });
  return { ...result, next: { snapshot: kept.snapshot_id, element: kept.ui_elements[0]?.id, rows: rest } };
}

/** Plain text is read for what it says now; a control must still be the one that was named. */
async function current(window: AppWindow, item: Item): Promise<Node> {
  if (!["staticText", "heading", "statusBar"].includes(item.node.role) || item.row)
    return reread(window, item);
  const node = await window.describe(item.node);
  if (!node || node.visibility === "hidden") throw new TargetChanged("the text is gone");
  return node;
}
