import { type Driver, ifOffered, type MayBlock, NotSent, type OnNode, unsupported } from "../driver.ts";
import { beforeSending, inTurn, readAttributes, refOf, textOf } from "./attributes.ts";
import { isSecure, isWeb, nativeAction } from "./roles.ts";
import { APP, type Call, type NativeValue } from "./runtime.ts";
import { branchOf, cellsOf } from "./tree.ts";
import { walk } from "./walk.ts";

type Target = Pick<OnNode, "app" | "ref"> & MayBlock;

export const YES: NativeValue = { flag: { is: true } };
export const NO: NativeValue = { flag: { is: false } };

/** How long a field gets to note the Tab key. */
const TAB_MS = 300;
/** A field inside one of these acts on its text, or drops it, when editing ends. */
const HOLD_LIVE_FIELDS = ["AXToolbar", "AXTable", "AXOutline", "AXList", "AXBrowser"];
/** A file panel reads these as they are, and Tab would complete the path. */
const PANEL_FIELDS = ["saveAsNameTextField", "PathTextField"];

export async function setAttribute(
  call: Call,
  { app, ref, onSent }: Target,
  attribute: string,
  value: NativeValue,
): Promise<void> {
  // The runtime can check this itself, but then `onSent` would come before that check.
  if (onSent && (await beforeSending(call("isSettable", { app, ref, attribute }))) === false)
    throw unsupported(`The app does not let ${attribute} of this element be set.`);
  onSent?.();
  await call("set", { app, ref, attribute, value, unchecked: onSent !== undefined });
}

export async function performAction(call: Call, { app, ref, onSent }: Target, name: string): Promise<void> {
  const offered = await beforeSending(call("actions", { app, ref }));
  if (!offered) throw new NotSent("SNAPSHOT_STALE", "The element is gone.", "Observe again.");
  const action = nativeAction(name, offered);
  if (!action) throw unsupported("The element does not have that action.");
  onSent?.();
  await call("perform", { app, ref, action });
}

/** A made-up row is reached through its first cell. */
const real = ({ app, ref, onSent }: Target): Target => ({ app, ref: cellsOf(ref)?.[0] ?? ref, onSent });

/** The driver's calls that change an element. */
export function changing(call: Call, post: Driver["post"]) {
  return {
    perform: (on) => perform(call, real(on), on.action),
    setText: (on) => setText(call, real(on), on.text),
    commitEdit: (on) => commitEdit(call, post, real(on)),
    setNumber: (on) => setAttribute(call, real(on), "AXValue", { number: { is: on.value } }),
    setSelection: (on) => setAttribute(call, real(on), "AXSelectedTextRange", { range: on.range }),
    focusNode: (on) => setAttribute(call, real(on), "AXFocused", YES),
    choose: (on) => choose(call, on, real({ ...on, ref: on.item })),
    async scrollIntoView(on) {
      if (on.align || !(await ifOffered(performAction(call, real(on), "AXScrollToVisible"))))
        await moveScrollBars(call, real(on), on.align);
    },
  } satisfies Partial<Driver>;
}

/** An element may lack an action that we list for it. Then its first cell, its triangle or an attribute does the work. */
async function perform(call: Call, target: Target, action: string): Promise<void> {
  if (await ifOffered(performAction(call, target, action))) return;
  const [tree] = await beforeSending(walk(call, target.app, [target.ref]));
  const [own, lead] = tree?.nodes ?? [];
  const node = tree && branchOf(tree)?.node;
  if (!own || !node?.actions?.includes(action)) throw unsupported("The element does not have that action.");
  if (action === "showMenu") return performAction(call, target, "press");
  if (action !== "expand" && action !== "collapse")
    return performAction(call, { ...target, ref: lead?.ref ?? own.ref }, "confirm");
  for (const attribute of ["AXDisclosing", "AXExpanded"])
    if (await ifOffered(setAttribute(call, target, attribute, action === "expand" ? YES : NO))) return;
  const triangle = tree?.nodes.find(({ attributes }) => attributes.AXRole === "AXDisclosureTriangle");
  await performAction(call, { ...target, ref: (triangle ?? own).ref }, "press");
}

/**
 * A value that is set reads back, yet the app may never hear of it: a document stays unedited, a bound field
 * keeps its old value. So text is left to the keyboard, but for a password field, which blocks synthetic keys.
 */
async function setText(call: Call, field: Target, text: string): Promise<void> {
  const attributes = await beforeSending(readAttributes(call, field, "AXRole", "AXSubrole"));
  if (attributes.AXRole && !isSecure(attributes))
    throw unsupported("The app may not notice text that is not typed.");
  await setAttribute(call, field, "AXValue", { text: { is: text } });
}

/**
 * An AppKit field hands its text to the app only when editing ends, which the Tab key does. Text gets into such
 * a field only as keys, so the host holds the keyboard already.
 */
async function commitEdit(call: Call, post: Driver["post"], { app, ref }: Target): Promise<void> {
  const [tree] = await beforeSending(walk(call, app, [ref]));
  const own = tree?.nodes[0]?.attributes;
  if (!tree || own?.AXRole !== "AXTextField" || own.AXSubrole || isWeb(own)) return;
  const above = tree.ancestors.map(({ attributes }) => textOf(attributes.AXRole));
  const isInWindow = above.includes("AXWindow") || above.includes("AXSheet");
  if (
    !isInWindow ||
    above.some((role) => HOLD_LIVE_FIELDS.includes(role)) ||
    PANEL_FIELDS.includes(textOf(own.AXIdentifier))
  )
    return;

  const editing = () => readAttributes(call, { app, ref }, "AXFocused", "AXSelectedTextRange");
  const before = await beforeSending(editing());
  const range = before.AXSelectedTextRange;
  const keys = await beforeSending(
    readAttributes(call, { app, ref: APP }, "AXFrontmost", "AXFocusedUIElement"),
  );
  if (keys.AXFrontmost !== 1 || refOf(keys.AXFocusedUIElement) !== ref) return;
  await inTurn([
    async () => {
      await post([{ type: "chord", key: "tab", modifiers: [] }], app);
      // The focus moves on or, where there is no other field, the text becomes selected.
      const deadline = performance.now() + TAB_MS;
      while (performance.now() < deadline && Bun.deepEquals(await editing(), before)) await Bun.sleep(10);
    },
    () => setAttribute(call, { app, ref }, "AXFocused", YES),
    async () =>
      typeof range === "object" &&
      "location" in range &&
      setAttribute(call, { app, ref }, "AXSelectedTextRange", { range }),
  ]);
}

async function choose(call: Call, holder: Target, item: Target): Promise<void> {
  const { app, onSent } = item;
  const [tree] = await beforeSending(walk(call, app, [item.ref]));
  const lineage = [...(tree?.ancestors ?? []), ...(tree?.nodes.slice(0, 1) ?? [])];
  const role = lineage.at(-1)?.attributes.AXRole;
  if (role === "AXRadioButton" || role === "AXMenuItem") return performAction(call, item, "press");
  const row = lineage.findLast(({ attributes }) => attributes.AXRole === "AXRow");
  const chosen = { app, ref: row?.ref ?? item.ref, onSent };
  const [rowTree] = row ? await beforeSending(walk(call, app, [row.ref])) : [];
  const cell = rowTree?.nodes[1];
  // A sidebar goes to a place when its cell is opened, and stays where it is when the row is only selected.
  if (cell?.actions?.includes("AXOpen") && rowTree && branchOf(rowTree)?.node.actions?.includes("press"))
    return performAction(call, { ...chosen, ref: cell.ref }, "confirm");
  const attribute = row ? "AXSelectedRows" : "AXSelectedChildren";
  if (await ifOffered(setAttribute(call, holder, attribute, { elements: { refs: [chosen.ref] } }))) return;
  await setAttribute(call, chosen, "AXSelected", YES);
}

/** Only web content can be asked to show itself. A scroll bar's value is a fraction of the way. */
async function moveScrollBars(call: Call, { app, ref }: Target, align?: "top" | "bottom"): Promise<void> {
  const [tree] = await beforeSending(walk(call, app, [ref]));
  const lineage = [...(tree?.ancestors ?? []), ...(tree?.nodes.slice(0, 1) ?? [])];
  const index = tree?.ancestors.findLastIndex(({ attributes }) => attributes.AXRole === "AXScrollArea") ?? -1;
  const area = lineage[index];
  const [view, content, target] = [area, lineage[index + 1], lineage.at(-1)].map(
    (each) => each?.attributes.frame,
  );
  if (!area || !view || !content || !target) throw unsupported("The element is in nothing that scrolls.");
  const axes = [
    ["AXVerticalScrollBar", "y", "height"],
    ["AXHorizontalScrollBar", "x", "width"],
  ] as const;
  const bars = await beforeSending(
    readAttributes(call, { app, ref: area.ref }, ...axes.map(([name]) => name)),
  );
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
      return bar && travel > 0 ? [() => setAttribute(call, { app, ref: bar }, "AXValue", value)] : [];
    }),
  );
}
