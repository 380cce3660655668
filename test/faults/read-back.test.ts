import { expect, test } from "bun:test";
import { shows } from "../../cli/host/input/text.ts";

/** A field's text, with | for its caret. */
const field = (marked) => ({
  text: marked.replace("|", ""),
  selection: { location: marked.indexOf("|"), length: 0 },
});

test.each([
  ["at the caret", "ol|d", "new", "olnew|d", true],
  ["in place of a selection that the app had not yet reported", "old|", "new", "new|", true],
  ["in place of a part of it", "old|", "new", "onew|d", true],
  ["not at all, in a field that held it already", "new|", "new", "new|", false],
  ["cut short", "old|", "new", "oldne|", false],
  ["cut short, where that reads like a replacement", "a|", "aa", "aa|", false],
  ["with other text changed", "old|", "new", "OLDnew|", false],
])("text that arrived %s", (_, before, text, after, isConfirmed) => {
  expect(shows(field(before), text)(field(after))).toBe(isConfirmed);
});
