import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { ElementIds } from "../../../cli/host/snapshots/element-ids.ts";
import { diff } from "../../../cli/tree/diff.ts";
import { anyTree, SEEDED, shownOf, tree } from "./trees.ts";

function between(before, after) {
  const ids = new ElementIds();
  const [first, second] = [shownOf(before, ids).shown, shownOf(after, ids).shown];
  return { first, second, changes: diff(first, second) };
}

/** Toolkits name a row's objects after the row itself, or after its position. */
function table(names, refsByPosition) {
  const ref = (name, part) => (refsByPosition ? {} : { ref: `${name}/${part}` });
  const row = (name) => [
    "row",
    "",
    ref(name, "row"),
    [
      ["cell", name, ref(name, "cell")],
      ["button", "Open", ref(name, "button")],
    ],
  ];
  return tree(["table", "People", {}, names.map(row)]);
}

const insertion = fc
  .tuple(fc.uniqueArray(fc.stringMatching(/^[a-z]{1,6}$/), { minLength: 2 }), fc.nat(), fc.boolean())
  .map(([names, at, byPosition]) => {
    const added = names[at % names.length];
    return {
      added,
      without: table(
        names.filter((name) => name !== added),
        byPosition,
      ),
      withIt: table(names, byPosition),
    };
  });

test("a tree has no changes from itself", () => {
  fc.assert(
    fc.property(anyTree, (nodes) => void expect(between(nodes, nodes).changes).toEqual([])),
    SEEDED,
  );
});

test("one inserted or removed row is one change", () => {
  fc.assert(
    fc.property(insertion, ({ added, without, withIt }) => {
      const row = { element: { role: "row" }, contents: [added, "Open"] };
      expect(between(without, withIt).changes).toMatchObject([{ change: "appeared", ...row }]);
      expect(between(withIt, without).changes).toMatchObject([{ change: "went", ...row }]);
    }),
    SEEDED,
  );
});

test("an id never moves to a neighbouring row", () => {
  fc.assert(
    fc.property(insertion, ({ without, withIt }) => {
      const { first, second } = between(without, withIt);
      for (const { item, element } of first) {
        const later = second.find((shown) => shown.element.id === element.id);
        if (later) expect(later.item.row?.texts).toEqual(item.row?.texts);
      }
    }),
    SEEDED,
  );
});

test("a new label, value or state is a change that says what it was", () => {
  const form = (status, value, checked) =>
    tree(["staticText", status], ["textField", "Name", { value }], ["checkbox", "Wrap", { checked }]);
  expect(between(form("Ready", "", false), form("Saved", "Ada", true)).changes).toMatchObject([
    { change: "changed", element: { label: "Saved" }, was: { label: "Ready" } },
    { change: "changed", element: { value: "Ada" }, was: { value: "" } },
    { change: "changed", element: { is_checked: true }, was: { is_checked: false } },
  ]);
});
