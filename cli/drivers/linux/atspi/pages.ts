import type { TreeNode } from "../../../protocol/model.ts";
import type { Point } from "../../../protocol/results.ts";
import { contains, intersection, pointIn } from "../../../tree/geometry.ts";
import type { Objects } from "./accessible.ts";
import { ObjectElement } from "./elements.ts";
import { ancestry, isDialog, NOWHERE, offScreen, type Placed } from "./place.ts";
import { IN_VIEW, walk } from "./walk.ts";
import type { WindowTree } from "./window-tree.ts";

/** Questions about a web page as a whole: what lies on top, what blocks it, and how its tables are laid out. */

const MAX_HOPS = 32;
const BACKDROP_SAMPLES = 7;
/** The share of a page that is left beside its scroll bars. */
const FILLS_PAGE = 0.9;

/** The pages that hold it, innermost first. A frame is a page of its own. */
const pagesAround = (placed: Placed): Placed[] =>
  [...ancestry(placed)].filter(({ role }) => role === "document web");

/**
 * What the page that holds `target` has at a point. Outside pages there is no answer: GTK and Qt give the
 * first child whose box holds the point, whichever is on top.
 */
export async function hitInPage(tree: WindowTree, target: Placed, at: Point): Promise<Placed | undefined> {
  const page = pagesAround(target).at(-1);
  if (!page) return undefined;
  const point = offScreen(at, page.transform);
  let hit = await page.toolkit.hitTest(page.object, point);
  // An answer may stop at a frame, or at the element that holds the innermost.
  for (let hops = 0; hit && hops < MAX_HOPS; hops++) {
    const inner = await hit.at(point);
    if (!inner || inner === hit || (await inner.parent()) !== hit) break;
    hit = inner;
  }
  return hit && tree.place(hit);
}

/** The browser's dialog over `target`'s page, or the last modal one in a page around it that does not hold it. */
export async function blockingDialog(tree: WindowTree, target: Placed): Promise<Placed | undefined> {
  const around = [...ancestry(target)];
  const page = pagesAround(target).at(-1);
  const browserDialog = await page?.toolkit.dialogOver?.(page);
  if (browserDialog) return tree.place(browserDialog);
  if (!page || target === page || around.some(({ states, web }) => web && states.has("modal")))
    return undefined;
  // The page's own search would also go through all that is out of view, which takes seconds on a long one.
  const { nodes } = await walk(new ObjectElement(page), IN_VIEW);
  const found = nodes.filter(({ modal, role }) => modal || role === "dialog" || role === "alert");
  const dialogs = (await Promise.all(found.map(({ ref }) => tree.locate(ref)))).filter(
    (dialog): dialog is Placed =>
      dialog?.visibility === "showing" &&
      // One in a frame blocks only that frame.
      around.includes(pagesAround(dialog)[0] as Placed) &&
      !around.includes(dialog) &&
      ![...ancestry(dialog)].includes(target),
  );
  const declared = dialogs.findLast(({ states }) => states.has("modal"));
  const last = dialogs.findLast(isDialog);
  return declared ?? (last && (await isBehindBackdrop(tree, target, last, nodes)) ? last : undefined);
}

/**
 * Many pages never say that a dialog is modal, and WebKit passes that on only while the dialog has the focus.
 * No tree lists a backdrop, but it shows in that the pointer misses the target and most of what is beside it.
 */
async function isBehindBackdrop(tree: WindowTree, target: Placed, dialog: Placed, nodes: TreeNode[]) {
  const middleOf = ({ bounds, clip }: Placed): Point | undefined => {
    const inView = bounds && intersection(bounds, clip);
    return inView && pointIn(inView);
  };
  const isMissed = async (placed: Placed): Promise<boolean> => {
    const at = middleOf(placed);
    const hit = at && (await hitInPage(tree, placed, at));
    return hit !== undefined && ![...ancestry(hit)].includes(placed);
  };
  if (!(await isMissed(target))) return false;
  const page = pagesAround(dialog)[0] as Placed;
  const layer = [...ancestry(target)].find((above) => above === page || isDialog(above)) as Placed;
  const isBeside = ({ ref, parent }: TreeNode): boolean =>
    ref === layer.object.ref || (ref !== dialog.object.ref && !!nodes[parent] && isBeside(nodes[parent]));
  const leaves = nodes.filter((node, index) => nodes[index + 1]?.parent !== index && isBeside(node));
  // A run of text that has no object of its own is drawn by its parent.
  const refs = [...new Set(leaves.map(({ ref }) => ref.replace(/#.*/, "")))];
  const step = Math.ceil(refs.length / BACKDROP_SAMPLES);
  const { bounds = NOWHERE } = dialog;
  const isOwnBackdrop = bounds.width * bounds.height > FILLS_PAGE * page.clip.width * page.clip.height;
  let lead = 0;
  for (const ref of refs.filter((_, index) => index % step === 0)) {
    const placed = await tree.locate(ref);
    const at = placed && middleOf(placed);
    if (at && (isOwnBackdrop || !contains(bounds, at))) lead += (await isMissed(placed)) ? 1 : -1;
  }
  return lead > 0;
}

/** Asks for merged cells only in a table whose cells do not line up, which spares a call for each cell of the others. */
export async function addSpans(nodes: TreeNode[], objects: Objects): Promise<void> {
  const rows = Map.groupBy(
    nodes.filter(
      ({ parent, ref }) =>
        nodes[parent]?.role === "row" && !nodes[parent].ref.includes("#") && !ref.includes("#"),
    ),
    ({ parent }) => parent,
  );
  const tableOf = (index: number): number => {
    const node = nodes[index];
    return !node || node.role === "table" ? index : tableOf(node.parent);
  };
  const tables = Map.groupBy(rows, ([row]) => tableOf(row));
  const uneven = [...tables.values()].filter((table) => {
    return new Set(table.map(([, cells]) => cells.map(({ bounds }) => bounds?.x).join())).size > 1;
  });
  const cells = uneven.flat().flatMap(([, cells]) => cells);
  await Promise.all(
    cells.map(async (cell) => {
      const object = await objects.byRef(cell.ref);
      if (!(await object.implements("TableCell"))) return;
      const [rows = 1, columns = 1] = await Promise.all(
        ["RowSpan", "ColumnSpan"].map((key) => object.get<number>("TableCell", key)),
      );
      if (rows > 1 || columns > 1) cell.span = { rows: Math.max(rows, 1), columns: Math.max(columns, 1) };
    }),
  );
}
