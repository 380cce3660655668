import { type Driver, ifOffered, type MayBlock, type OnNode, unsupported } from "../driver.ts";
import { refOf, textOf } from "./attributes.ts";
import { AXElement, inTurn, NO, YES } from "./element.ts";
import { isSecure, isWeb } from "./roles.ts";
import { APP, type Call, type NativeTree } from "./runtime.ts";
import { branchOf, cellsOf } from "./tree.ts";

/** How long a field gets to note the Tab key. */
const TAB_MS = 300;
/** A field inside one of these acts on its text, or drops it, when editing ends. */
const HOLD_LIVE_FIELDS = ["AXToolbar", "AXTable", "AXOutline", "AXList", "AXBrowser"];
/** A file panel reads these as they are, and Tab would complete the path. */
const PANEL_FIELDS = ["saveAsNameTextField", "PathTextField"];

/** The driver's calls that change an element. */
export function changing(call: Call, post: Driver["post"]) {
  /** A made-up row is reached through its first cell. */
  const real = ({ app, ref, onSent }: OnNode & MayBlock) =>
    new AXElement(call, app, cellsOf(ref)?.[0] ?? ref, onSent);
  return {
    perform: (on) => perform(real(on), on.action),
    setText: (on) => setText(real(on), on.text),
    commitEdit: (on) => commitEdit(real(on), post),
    setNumber: (on) => real(on).set("AXValue", { number: { is: on.value } }),
    setSelection: (on) => real(on).set("AXSelectedTextRange", { range: on.range }),
    focusNode: (on) => real(on).set("AXFocused", YES),
    choose: (on) => choose(real(on), real({ ...on, ref: on.item })),
    async scrollIntoView(on) {
      if (on.align || !(await ifOffered(real(on).perform("AXScrollToVisible"))))
        await moveScrollBars(real(on), on.align);
    },
  } satisfies Partial<Driver>;
}

/** An element may lack an action that we list for it. Then its first cell, its triangle or an attribute does the work. */
async function perform(target: AXElement, action: string): Promise<void> {
  if (await ifOffered(target.perform(action))) return;
  const tree = await target.tree();
  if (!branchOf(tree)?.node.actions?.includes(action))
    throw unsupported("The element does not have that action.");
  if (action === "showMenu") return target.perform("press");
  if (action !== "expand" && action !== "collapse")
    return target.at((tree.nodes[1] ?? target).ref).perform("confirm");
  for (const attribute of ["AXDisclosing", "AXExpanded"])
    if (await ifOffered(target.set(attribute, action === "expand" ? YES : NO))) return;
  const triangle = tree.nodes.find(({ attributes }) => attributes.AXRole === "AXDisclosureTriangle");
  await target.at((triangle ?? target).ref).perform("press");
}

/**
 * A value that is set reads back, yet the app may never hear of it: a document stays unedited, a bound field
 * keeps its old value. So text is left to the keyboard, but for a password field, which blocks synthetic keys.
 */
async function setText(field: AXElement, text: string): Promise<void> {
  const attributes = await field.read("AXRole", "AXSubrole");
  if (attributes.AXRole && !isSecure(attributes))
    throw unsupported("The app may not notice text that is not typed.");
  await field.set("AXValue", { text: { is: text } });
}

/**
 * An AppKit field hands its text to the app only when editing ends, which the Tab key does. Text gets into such
 * a field only as keys, so the host holds the keyboard already.
 */
async function commitEdit(field: AXElement, post: Driver["post"]): Promise<void> {
  const { nodes, ancestors } = await field.tree();
  const own = nodes[0]?.attributes;
  if (own?.AXRole !== "AXTextField" || own.AXSubrole || isWeb(own)) return;
  const isInside = (roles: string[]) =>
    ancestors.some(({ attributes }) => roles.includes(textOf(attributes.AXRole)));
  if (!isInside(["AXWindow", "AXSheet"]) || isInside(HOLD_LIVE_FIELDS)) return;
  if (PANEL_FIELDS.includes(textOf(own.AXIdentifier))) return;

  const editing = () => field.read("AXFocused", "AXSelectedTextRange");
  const before = await editing();
  const range = before.AXSelectedTextRange;
  const keys = await field.at(APP).read("AXFrontmost", "AXFocusedUIElement");
  if (keys.AXFrontmost !== 1 || refOf(keys.AXFocusedUIElement) !== field.ref) return;
  await inTurn([
    () => post([{ type: "chord", key: "tab", modifiers: [] }], field.app),
    async () => {
      // The focus moves on or, where there is no other field, the text becomes selected.
      const deadline = performance.now() + TAB_MS;
      while (performance.now() < deadline && Bun.deepEquals(await editing(), before)) await Bun.sleep(10);
    },
    () => field.set("AXFocused", YES),
    async () =>
      typeof range === "object" && "location" in range && field.set("AXSelectedTextRange", { range }),
  ]);
}

const lineageOf = ({ ancestors, nodes }: NativeTree) => [...ancestors, ...nodes.slice(0, 1)];

async function choose(holder: AXElement, item: AXElement): Promise<void> {
  const lineage = lineageOf(await item.tree());
  const role = lineage.at(-1)?.attributes.AXRole;
  if (role === "AXRadioButton" || role === "AXMenuItem") return item.perform("press");
  const row = lineage.findLast(({ attributes }) => attributes.AXRole === "AXRow");
  const chosen = row ? item.at(row.ref) : item;
  const rowTree = row && (await chosen.tree());
  const cell = rowTree?.nodes[1];
  // A sidebar goes to a place when its cell is opened, and stays where it is when the row is only selected.
  if (cell?.actions?.includes("AXOpen") && rowTree && branchOf(rowTree)?.node.actions?.includes("press"))
    return item.at(cell.ref).perform("confirm");
  const attribute = row ? "AXSelectedRows" : "AXSelectedChildren";
  if (await ifOffered(holder.set(attribute, { elements: { refs: [chosen.ref] } }))) return;
  await chosen.set("AXSelected", YES);
}

/** Only web content can be asked to show itself. A scroll bar's value is a fraction of the way. */
async function moveScrollBars(element: AXElement, align?: "top" | "bottom"): Promise<void> {
  const lineage = lineageOf(await element.tree());
  const index = lineage.slice(0, -1).findLastIndex(({ attributes }) => attributes.AXRole === "AXScrollArea");
  const area = lineage[index];
  const [view, content, target] = [area, lineage[index + 1], lineage.at(-1)].map(
    (each) => each?.attributes.frame,
  );
  if (!area || !view || !content || !target) throw unsupported("The element is in nothing that scrolls.");
  const axes = [
    ["AXVerticalScrollBar", "y", "height"],
    ["AXHorizontalScrollBar", "x", "width"],
  ] as const;
  const bars = await element.at(area.ref).read(...axes.map(([name]) => name));
  const needed = axes.filter(
    ([, start, length]) =>
      (align && start === "y") ||
      target[start] < view[start] ||
      target[start] + Math.min(target[length], view[length]) > view[start] + view[length],
  );
  if (needed.length === 0) return;
  await inTurn(
    needed.flatMap(([name, start, length]) => {
      const bar = refOf(bars[name]);
      const travel = content[length] - view[length];
      const share = align && start === "y" ? Number(align === "bottom") : 0.5;
      const offset = target[start] - content[start] - Math.max(0, view[length] - target[length]) * share;
      const value = { number: { is: Math.min(1, Math.max(0, offset / travel)) } };
      return bar && travel > 0 ? [() => element.at(bar).set("AXValue", value)] : [];
    }),
  );
}
