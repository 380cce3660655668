import type { Tree, TreeQuery } from "../../drivers/driver.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Result, RowCursor } from "../../protocol/results.ts";
import { fullLabelOf, isLong, itemOf } from "../../tree/items.ts";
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
import type { Job } from "../core/job.ts";
import { cutHint, unreadHint } from "../snapshots/draft.ts";
import { CLIPPED, LOADING } from "../targets/search.ts";

const SWITCHES = ["checkbox", "radioButton", "switch"];
export const TABLES = ["table", "list", "tree"];
const ROWS_PER_SLICE = 1_000;
/** For a table so wide or slow that one walk does not hold the usual slice. */
const FEWEST_ROWS_PER_SLICE = 100;
/** On a page that is loading, these may hold only their start. */
const GROWING = ["document", "group", "table", "list", "tree"];

/** What an element says. */
export type Content = Pick<Result<"read">, "text" | "rows" | "truncation_hint" | "doubtful"> & {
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
  if (SWITCHES.includes(node.role)) return { text: switchText(node) };

  if (TABLES.includes(node.role)) return tableContent(job, window, node, rows);
  const { root, nodes, gap } = await readPart(window, node);
  // A blank window's title is no text of it.
  if (window.hasOnlyPixels && nodes.length === 1 && !node.ocr) return { text: "" };
  const doubtful = nodes.filter(({ ocr }) => ocr === "doubtful").map(({ name }) => name);
  return {
    text: root ? linesOf(root).join("\n") : (node.value ?? fullLabelOf(node)),
    truncation_hint: gap,
    doubtful: doubtful.length > 0 ? doubtful : undefined,
  };
}

/** A subtree, or some of its children, with whole texts and the reason for anything that is missing. */
export async function readPart(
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
export function tsvLine(cells: string[]): string {
  return cells.map((cell) => cell.replaceAll("\\", "\\\\").replace(/\p{Cc}/gu, escapeCharacter)).join("\t");
}
