import type { Tree, TreeQuery } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Result, RowCursor } from "../../protocol/results.ts";
import { ancestorsOf, fullLabelOf, type Item, isEntry, isLong, itemOf, itemsOf } from "../../tree/items.ts";
import { escapeCharacter } from "../../tree/spelling.ts";
import {
  type Branch,
  branchesOf,
  EMBEDDED_OBJECT,
  linesOf,
  rowsOf,
  switchText,
  withoutBlankEdges,
} from "../../tree/text.ts";
import type { AppWindow } from "../core/app-window.ts";
import { type Job, LastingError } from "../core/job.ts";
import { cutHint, unreadHint } from "../snapshots/draft.ts";
import { CLIPPED, LOADING } from "../targets/search.ts";

const SWITCHES = ["checkbox", "radioButton", "switch"];
const TABLES = ["table", "list", "tree"];
const ROWS_PER_SLICE = 1_000;
/** For a table so wide or slow that one walk does not hold the usual slice. */
const FEWEST_ROWS_PER_SLICE = 100;
/** On a page that is loading, these may hold only their start. */
const GROWING = ["document", "group", "table", "list", "tree"];

/** What an element says. */
type Content = Pick<Result<"read">, "text" | "rows" | "truncation_hint" | "doubtful"> & {
  rest?: RowCursor;
};

/** With `rows`, a long table may end early, and `rest` then says where it goes on. */
export async function contentOf(job: Job, window: AppWindow, node: Node, rows?: RowCursor): Promise<Content> {
  const own =
    (node.editable || node.role === "textField" || node.role === "terminal") && (await window.text(node));
  if (own && !own.text.includes(EMBEDDED_OBJECT))
    return {
      text: own.text,
      truncation_hint: own.cut ? `Only the first ${LIMITS.readLength} characters are read.` : undefined,
    };
  if (SWITCHES.includes(node.role))
    return node.checked === undefined
      ? { text: "", truncation_hint: "The app does not tell whether it is on." }
      : { text: switchText(node) };

  if (TABLES.includes(node.role)) return tableContent(job, window, node, rows);
  const { root, nodes, gap } = await readPart(window, node);
  // A blank window reads as empty, not as its title.
  if (window.hasOnlyPixels && nodes.length === 1 && !node.ocr) return { text: "" };
  const doubtful = nodes.filter(({ ocr }) => ocr === "doubtful").map(({ name }) => name);
  return {
    text: root ? linesOf(root).join("\n") : (node.value ?? fullLabelOf(node)),
    truncation_hint: gap,
    doubtful: doubtful.length > 0 ? doubtful : undefined,
  };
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
async function tableContent(job: Job, window: AppWindow, node: Node, start?: RowCursor): Promise<Content> {
  let rows: string[][] = [];
  let { from, total } = start ?? { from: 0 };
  let count = ROWS_PER_SLICE;
  /** A spreadsheet ends in empty cells, which can be dropped only once all of it is known. */
  let isSheet = false;
  const ending = (more: Omit<Content, "text">): Content => {
    if (isSheet) rows = withoutBlankEdges(rows);
    return { text: rows.map(tsvLine).join("\n"), rows, ...more };
  };
  for (;;) {
    const { root, nodes, gap, cut, childCount = 0 } = await readPart(window, node, { from, count });
    if (cut === "nodes" && count > FEWEST_ROWS_PER_SLICE) {
      count = FEWEST_ROWS_PER_SLICE;
      continue;
    }
    if (childCount !== (total ?? childCount))
      return ending({ truncation_hint: "Rows came or went as it was read. Read it again." });
    rows = rows.concat(root ? rowsOf(root) : []);
    isSheet ||= nodes.some(
      ({ role, editable, value, clipped }) => clipped || (role === "cell" && editable && value === ""),
    );
    [from, total] = [from + count, childCount];
    if (gap || from >= total) return ending({ truncation_hint: gap });
    if (start && !isSheet) return ending({ rest: { from, total } });
    if (rows.length >= LIMITS.readRows)
      return ending({ truncation_hint: `Only the first ${rows.length} rows are read.` });
    if (job.timeLeftMs < LIMITS.walkMs / 2) return ending({ truncation_hint: cutHint("time") });
  }
}

/** No cell can add a column or a row, or send a terminal a command. */
function tsvLine(cells: string[]): string {
  return cells.map((cell) => cell.replaceAll("\\", "\\\\").replace(/\p{Cc}/gu, escapeCharacter)).join("\t");
}

export const nothingSelected = (where: string): DesktopError =>
  new LastingError("ELEMENT_NOT_FOUND", `Nothing is selected in the ${where}.`, "Select something first.");

/** What may hold the user's selection: the focused control, then the lists and the page around it. */
export async function aroundFocus(window: AppWindow): Promise<Item[]> {
  const [node, { nodes }] = await Promise.all([window.driver.focusedNode(window.where), window.tree()]);
  if (!node) {
    const message = `No control of the ${window} has the keyboard focus.`;
    throw new DesktopError("NO_FOCUSED_ELEMENT", message, "Name the element to read the selection of.");
  }
  const item = itemsOf(nodes).find((each) => each.node.ref === node.ref) ?? itemOf(node);
  const holders = ancestorsOf(item).filter((each) => [...TABLES, "document"].includes(each.node.role));
  return [...(isEntry(node) ? [] : [item]), ...holders];
}

/** The selected text or, of a table or list, the selected rows or cells. */
export async function selectionOf(window: AppWindow, node: Node): Promise<Content> {
  if (!TABLES.includes(node.role)) return { text: await selectedText(window, node) };
  const { root, gap } = await readPart(window, node);
  const rows = root ? rowsOf({ ...root, children: root.children.flatMap(selectedIn) }) : [];
  return { text: rows.map(tsvLine).join("\n"), rows, truncation_hint: gap };
}

async function selectedText(window: AppWindow, node: Node): Promise<string> {
  const ofPage = node.role === "document" && (await window.driver.selectedText?.(window.on(node)));
  if (ofPage) return ofPage;
  const { text = "", selection } = (await window.text(node)) ?? {};
  return selection ? text.slice(selection.location, selection.location + selection.length) : "";
}

function selectedIn(branch: Branch): Branch[] {
  if (branch.node.selected) return [branch];
  const children = branch.children.flatMap(selectedIn);
  return children.length > 0 ? [{ ...branch, children }] : [];
}
