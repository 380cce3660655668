import * as fc from "fast-check";
import { show } from "../../../cli/host/snapshots/draft.ts";
import { ElementIds } from "../../../cli/host/snapshots/element-ids.ts";
import { ROLES } from "../../../cli/protocol/vocabulary.ts";
import { itemsOf } from "../../../cli/tree/items.ts";

export const SEEDED = { seed: 20_260_101, numRuns: 300 };

/** Flattens `[role, name, more?, children?]` into a driver's tree, under a window. */
export function tree(...children) {
  const nodes = [];
  const add = ([role, name, more = {}, below = []], parent) => {
    const index = nodes.length;
    nodes.push({
      ref: `r${index}`,
      role,
      nativeRole: role,
      name,
      visibility: "showing",
      enabled: true,
      parent,
      ...more,
    });
    for (const child of below) add(child, index);
  };
  add(["window", "Window", {}, children], -1);
  return nodes;
}

export function shownOf(nodes, ids = new ElementIds()) {
  const items = itemsOf(nodes);
  const listed = items.slice(1).filter((item) => !item.silent);
  return { items, shown: show(ids, { app: { pid: 1, started: "1" } }, listed) };
}

const AWKWARD = [
  "",
  " ",
  "Save",
  "save",
  "Save…",
  "button",
  '"',
  "\\",
  "a > b",
  "[checked]",
  "/x/",
  "e1",
  "$(id)",
];
const FORGERIES = ['x"\ne99 button "OK', "\u001b[2J", "\u009b2J", "a\u2028b", "\u202eevil", "\r"];
export const label = fc.oneof(
  fc.constantFrom(...AWKWARD, ...FORGERIES),
  fc.string({ unit: "binary", maxLength: 8 }),
);

const flag = fc.constantFrom(undefined, true, false);
const states = fc.record({
  enabled: fc.boolean(),
  focused: flag,
  checked: flag,
  selected: flag,
  expanded: flag,
  value: fc.option(label, { nil: undefined }),
});

export const anyTree = fc
  .letrec((tie) => ({
    node: fc.tuple(
      fc.constantFrom(...ROLES),
      label,
      states,
      fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie("node"), { maxLength: 4 })),
    ),
  }))
  .node.map((top) => tree(top));
