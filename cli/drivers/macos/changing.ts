import type { Driver, MayBlock, OnNode } from "../driver.ts";
import { nativeActions } from "./actions.ts";
import { beforeSending, ifOffered, inTurn, readAttributes, refOf, unsupported } from "./attributes.ts";
import { isSecure } from "./roles.ts";
import { cellsOf } from "./rows.ts";
import type { Call, NativeValue } from "./runtime.ts";
import { walk } from "./walk.ts";

type Changing = Pick<
  Driver,
  "perform" | "setText" | "setNumber" | "setSelection" | "choose" | "focusNode" | "scrollIntoView"
>;
type Target = Pick<OnNode, "app" | "ref">;

export const YES: NativeValue = { flag: { is: true } };
export const NO: NativeValue = { flag: { is: false } };

export async function setAttribute(
  call: Call,
  { app, ref }: Target,
  attribute: string,
  value: NativeValue,
): Promise<void> {
  await call("set", { app, ref, attribute, value });
}

export async function performAction(call: Call, { app, ref }: Target, ...actions: string[]): Promise<void> {
  await call("perform", { app, ref, actions });
}

/** A made-up row is reached through its first cell. */
const real = ({ app, ref }: Target): Target => ({ app, ref: cellsOf(ref)?.[0] ?? ref });

export function changing(call: Call): Changing {
  return {
    perform(on) {
      on.onSent?.();
      return performAction(call, real(on), ...nativeActions(on.action));
    },
    setText: (on) => setText(call, real(on), on.text),
    setNumber: (on) => setAttribute(call, real(on), "AXValue", { number: { is: on.value } }),
    setSelection: (on) => setAttribute(call, real(on), "AXSelectedTextRange", { range: on.range }),
    focusNode: (on) => setAttribute(call, real(on), "AXFocused", YES),
    choose: (on) => choose(call, on, real({ app: on.app, ref: on.item })),
    async scrollIntoView(on) {
      if (!(await ifOffered(performAction(call, real(on), "AXScrollToVisible"))))
        await moveScrollBars(call, real(on));
    },
  };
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

async function choose(call: Call, holder: Target & MayBlock, item: Target): Promise<void> {
  const [tree] = await beforeSending(walk(call, item.app, [item.ref]));
  const lineage = [...(tree?.ancestors ?? []), ...(tree?.nodes.slice(0, 1) ?? [])];
  const role = lineage.at(-1)?.attributes.AXRole;
  holder.onSent?.();
  if (role === "AXRadioButton" || role === "AXMenuItem") return performAction(call, item, "AXPress");
  const row = lineage.findLast(({ attributes }) => attributes.AXRole === "AXRow");
  const chosen = { app: item.app, ref: row?.ref ?? item.ref };
  const attribute = row ? "AXSelectedRows" : "AXSelectedChildren";
  if (await ifOffered(setAttribute(call, holder, attribute, { elements: { refs: [chosen.ref] } }))) return;
  await setAttribute(call, chosen, "AXSelected", YES);
}

/** Only web content can be asked to show itself. A scroll bar's value is a fraction of the way. */
async function moveScrollBars(call: Call, { app, ref }: Target): Promise<void> {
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
      target[start] < view[start] ||
      target[start] + Math.min(target[length], view[length]) > view[start] + view[length],
  );
  if (needed.length === 0) return;
  await inTurn(
    needed.flatMap(([name, start, length]) => {
      const bar = refOf(bars[name]);
      const travel = content[length] - view[length];
      const offset = target[start] - content[start] - Math.max(0, view[length] - target[length]) / 2;
      const value = { number: { is: Math.min(1, Math.max(0, offset / travel)) } };
      return bar && travel > 0 ? [() => setAttribute(call, { app, ref: bar }, "AXValue", value)] : [];
    }),
  );
}
