import { expect, test } from "bun:test";
import { ElementIds } from "../../../cli/host/snapshots/element-ids.ts";
import { watchEffect } from "../../../cli/tree/diff.ts";
import { shownOf, tree } from "./trees.ts";

const editing = [["textField", "Text", { focused: true }]];
const left = [["textField", "Text"]];
const halfOpen = [...left, ["button", "Close"]];
const searching = [...halfOpen, ["textField", "Find", { focused: true }]];
const edited = [["textField", "Text", { value: "sent" }]];

test.each([
  ["nothing changes", [editing, editing, editing], -1],
  ["the effect comes at once", [searching, searching], 1],
  ["the effect comes late", [editing, editing, searching, searching], 3],
  ["the effect comes in steps", [halfOpen, searching, searching], 2],
  ["the focus leaves for a control that does not show yet", [left, left, searching, searching], 3],
  ["a control loses the focus and changes too", [edited, edited], 1],
  ["the window keeps changing", [halfOpen, searching, halfOpen, searching], -1],
])("the look that shows an effect whole, when %s", (_, looks, expected) => {
  const ids = new ElementIds();
  const shown = (controls) => shownOf(tree(...controls), ids).shown;
  const isWhole = watchEffect(shown(editing));
  expect(looks.findIndex((look) => isWhole(shown(look)))).toBe(expected);
});
