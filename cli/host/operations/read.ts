import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node, TreeNode } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { elementOf } from "../../tree/element.ts";
import { fullLabelOf, type Item, itemsOf, labelOf } from "../../tree/items.ts";
import { branchesOf, piecesOf, rowsOf, withoutBlankEdges } from "../../tree/text.ts";
import type { Context } from "../context.ts";
import { textOf } from "../input/text.ts";
import type { Stage } from "../stage.ts";
import { locate } from "../targets/aim.ts";
import { asStale, itemIn, noTarget, stageOf } from "../targets/in-snapshot.ts";
import { changed, reread } from "../targets/recheck.ts";
import { patiently } from "../targets/search.ts";
import { cutHint } from "../views.ts";

const EMBEDDED_OBJECT = "\ufffc";
/** These read as what `set` takes. */
const SWITCHES = ["checkbox", "radioButton", "switch"];
/** On a page that is loading, these may hold only their start. */
const GROWING = ["document", "group", "table", "list", "tree"];
const LOADING = "The page is still loading. Wait longer with --timeout.";
const PARTIAL = "The app offers only the part around its view. Scroll, and read again.";

export async function read(context: Context, request: Request<"read">): Promise<Result<"read">> {
  if (request.snapshot === undefined) {
    const waitMs = request.timeout_ms ?? LIMITS.defaultWaitMs;
    const end = performance.now() + waitMs;
    return patiently(context.job, waitMs, async () => {
      const { stage, item } = await locate(context, request, request, { blockedToo: false });
      if (!item) throw noTarget(itemsOf((await stage.tree()).nodes));
      return readItem(context, stage, item, end - performance.now());
    });
  }
  const held = context.snapshots.get(request.snapshot);
  try {
    const stage = await stageOf(context, held);
    const item = itemIn(held, request);
    if (!item) throw noTarget(held.items);
    return await readItem(context, stage, item);
  } catch (error) {
    throw asStale(error);
  }
}

async function readItem(
  { ids, job }: Context,
  stage: Stage,
  item: Item,
  waitMs = 0,
): Promise<Result<"read">> {
  let node = await current(stage, item);
  if (node.loading && GROWING.includes(node.role)) {
    await job.poll(waitMs, async () => {
      node = await current(stage, item);
      return !node.loading;
    });
  }
  if (node.secure)
    throw new DesktopError("SECURE_FIELD", "A password field is never read.", "Read another element.");
  const label = labelOf(node);
  const element = elementOf({ node, label }, ids.of(stage.app)({ ...item, label }));
  return { ...(await contentOf(stage, node)), element };
}

/** Plain text is read for what it says now; a control must still be the one that was named. */
async function current(stage: Stage, item: Item): Promise<Node> {
  if (!["staticText", "heading", "statusBar"].includes(item.node.role) || item.row)
    return reread(stage, item);
  const [node] = await stage.driver.describe({ ...stage.where, refs: [item.node.ref] });
  if (!node || node.visibility === "hidden") throw changed("The text is gone");
  return node;
}

async function contentOf(stage: Stage, node: Node): Promise<Omit<Result<"read">, "element">> {
  if (node.editable || node.role === "textField" || node.role === "terminal") {
    const own = await textOf(stage, node);
    if (own && !own.text.includes(EMBEDDED_OBJECT)) {
      const truncation_hint = own.cut
        ? `Only the first ${LIMITS.readLength} characters are read.`
        : undefined;
      return { text: own.text, truncated: Boolean(own.cut), truncation_hint };
    }
  }
  if (SWITCHES.includes(node.role)) return { text: node.checked ? "on" : "off", truncated: false };
  const tree = await stage.tree({ root: node.ref, reach: "scrolled" });
  const root = branchesOf(await Promise.all(tree.nodes.map((each) => withWholeText(stage, each))));
  const isPartial = tree.nodes.some(({ clipped }) => clipped);
  const isLoading = tree.nodes.some(({ loading, role }) => loading && GROWING.includes(role));
  const truncation_hint = cutHint(tree.cut) ?? (isLoading ? LOADING : isPartial ? PARTIAL : undefined);
  const ending = { truncated: truncation_hint !== undefined, truncation_hint };
  if (!root) return { text: node.value ?? fullLabelOf(node), ...ending };
  if (!["table", "list", "tree"].includes(node.role)) return { text: piecesOf(root).join("\n"), ...ending };
  const rows = isPartial ? withoutBlankEdges(rowsOf(root)) : rowsOf(root);
  return { text: rows.map(tsvLine).join("\n"), rows, ...ending };
}

/** A tree holds only the start of a long text. A value made of embedded objects is left to the children. */
async function withWholeText(stage: Stage, node: TreeNode): Promise<TreeNode> {
  if (node.value?.includes(EMBEDDED_OBJECT)) return { ...node, value: undefined };
  const field = (["value", "name"] as const).find((name) => (node[name]?.length ?? 0) > LIMITS.valueLength);
  const whole = field && (await textOf(stage, node));
  return field && whole ? { ...node, [field]: whole.text.replaceAll(EMBEDDED_OBJECT, "") } : node;
}

const TSV_ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r", "\\": "\\\\" };

/** No cell can add a column or a row, or send a terminal a command. */
function tsvLine(cells: string[]): string {
  const escaped = (char: string): string =>
    TSV_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return cells.map((cell) => cell.replace(/[\p{Cc}\\]/gu, escaped)).join("\t");
}
