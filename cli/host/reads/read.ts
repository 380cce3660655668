import type { Tree, TreeQuery } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Reply, Result } from "../../protocol/results.ts";
import { elementOf } from "../../tree/element.ts";
import { fullLabelOf, type Item, isLong, itemOf, itemsOf, labelOf } from "../../tree/items.ts";
import { assertWellSpelt } from "../../tree/misspelling.ts";
import { type Branch, branchesOf, linesOf, rowsOf, switchText, withoutBlankEdges } from "../../tree/text.ts";
import type { Context } from "../context.ts";
import { type AppWindow, TargetChanged } from "../core/app-window.ts";
import { hasCode, type Job } from "../core/job.ts";
import { cutHint, unreadHint } from "../snapshots/draft.ts";
import { asStale } from "../snapshots/store.ts";
import { itemIn, type Located, locateInApp, locateSnapshot, noTarget } from "../targets/locate.ts";
import { reread } from "../targets/recheck.ts";
import { CLIPPED, LOADING, selectorIn } from "../targets/search.ts";
import { incomplete, onceLoaded } from "./find.ts";

const EMBEDDED_OBJECT = "\ufffc";
const SWITCHES = ["checkbox", "radioButton", "switch"];
const TABLES = ["table", "list", "tree"];
const ROWS_PER_SLICE = 1_000;
/** For a table so wide or slow that one walk does not hold the usual slice. */
const FEWEST_ROWS_PER_SLICE = 100;
/** On a page that is loading, these may hold only their start. */
const GROWING = ["document", "group", "table", "list", "tree"];

type Content = Pick<Result<"read">, "text" | "rows" | "truncation_hint">;

export async function read(context: Context, request: Request<"read">): Promise<Reply<"read">> {
  const { access, job } = context;
  const waitMs = request.timeout_ms ?? LIMITS.defaultWaitMs;
  const look = (): Promise<Result<"read">> =>
    request.snapshot === undefined
      ? job.retry(waitMs, async () => readLocated(context, await locateInApp(access, request, request)))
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

async function readInSnapshot(
  context: Context,
  id: string,
  request: Request<"read">,
): Promise<Result<"read">> {
  const { window, snapshot } = locateSnapshot(context, id);
  try {
    return await readLocated(context, {
      window: await window.refreshed(),
      snapshot,
      item: itemIn(snapshot, request),
    });
  } catch (error) {
    throw asStale(error);
  }
}

async function readLocated(
  { ids, job }: Context,
  { window, item, snapshot }: Located,
): Promise<Result<"read">> {
  if (!item) throw noTarget(snapshot?.elements.items ?? itemsOf((await window.tree()).nodes));
  const node = await current(window, item);
  if (node.secure)
    throw new DesktopError("SECURE_FIELD", "A password field is never read.", "Read another element.");
  const label = labelOf(node) || item.label;
  const content = await contentOf(job, window, node);
  const element = elementOf({ node, label }, ids.of(window.app)({ ...item, label }));
  return { ...content, truncated: content.truncation_hint !== undefined, element };
}

/** Plain text is read for what it says now; a control must still be the one that was named. */
async function current(window: AppWindow, item: Item): Promise<Node> {
  if (!["staticText", "heading", "statusBar"].includes(item.node.role) || item.row)
    return reread(window, item);
  const node = await window.describe(item.node);
  if (!node || node.visibility === "hidden") throw new TargetChanged("the text is gone");
  return node;
}

async function contentOf(job: Job, window: AppWindow, node: Node): Promise<Content> {
  const own =
    (node.editable || node.role === "textField" || node.role === "terminal") && (await window.text(node));
  if (own && !own.text.includes(EMBEDDED_OBJECT))
    return {
      text: own.text,
      truncation_hint: own.cut ? `Only the first ${LIMITS.readLength} characters are read.` : undefined,
    };
  if (SWITCHES.includes(node.role)) return { text: switchText(node) };

  if (TABLES.includes(node.role)) return tableContent(job, window, node);
  const { root, gap } = await readPart(window, node);
  return { text: root ? linesOf(root).join("\n") : (node.value ?? fullLabelOf(node)), truncation_hint: gap };
}

/** A subtree, or some of its children, with whole texts and the reason for anything that is missing. */
async function readPart(
  window: AppWindow,
  node: Node,
  slice?: TreeQuery["slice"],
): Promise<Tree & { root?: Branch; gap?: string }> {
  const tree = await window.tree({ root: node.ref, reach: "scrolled", slice });
  const { nodes, cut } = tree;
  const whole = await Promise.all(
    nodes.map((each) => (isLong(each.name) || isLong(each.value) ? window.withWholeText(each) : each)),
  );
  const gap =
    cutHint(cut) ??
    (nodes.some(({ loading, role }) => loading && GROWING.includes(role)) ? LOADING : undefined) ??
    (nodes.some(({ clipped }) => clipped)
      ? CLIPPED
      : unreadHint(nodes.filter(({ unread }) => unread).map(itemOf)));
  return { ...tree, root: branchesOf(whole), gap };
}

/** Reads a slice of rows at a time, so that only their text is kept. */
async function tableContent(job: Job, window: AppWindow, node: Node): Promise<Content> {
  let rows: string[][] = [];
  let [from, count, total] = [0, ROWS_PER_SLICE, Number.NaN];
  let gap: string | undefined;
  let hasBlankEdges = false;
  do {
    const part = await readPart(window, node, { from, count });
    if (part.cut && part.cut !== "depth" && count > FEWEST_ROWS_PER_SLICE) {
      count = FEWEST_ROWS_PER_SLICE;
      continue;
    }
    rows = rows.concat(part.root ? rowsOf(part.root) : []);
    hasBlankEdges ||= part.nodes.some(
      ({ role, editable, value, clipped }) => clipped || (role === "cell" && editable && value === ""),
    );
    gap ??=
      part.gap ??
      (from > 0 && part.childCount !== total
        ? "Rows came or went as it was read. Read it again."
        : undefined);
    [from, total] = [from + count, part.cut ? 0 : (part.childCount ?? 0)];
    if (from < total && rows.length >= LIMITS.readRows)
      [gap, total] = [`Only the first ${rows.length} rows are read.`, 0];
    if (from < total && job.timeLeftMs < LIMITS.walkMs / 2) [gap, total] = [cutHint("time"), 0];
  } while (!(from >= total));
  if (hasBlankEdges) rows = withoutBlankEdges(rows);
  return { text: rows.map(tsvLine).join("\n"), rows, truncation_hint: gap };
}

const TSV_ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r", "\\": "\\\\" };

/** No cell can add a column or a row, or send a terminal a command. */
function tsvLine(cells: string[]): string {
  const escaped = (char: string): string =>
    TSV_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return cells.map((cell) => cell.replace(/[\p{Cc}\\]/gu, escaped)).join("\t");
}
