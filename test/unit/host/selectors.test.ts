import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { isControl, itemsOf } from "../../../cli/tree/items.ts";
import { matchesOf } from "../../../cli/tree/match.ts";
import { outline } from "../../../cli/tree/outline.ts";
import { candidatesOf, noMatch, pickOne } from "../../../cli/tree/pick.ts";
import { parseSelector } from "../../../cli/tree/selector.ts";
import { selectorOf } from "../../../cli/tree/spelling.ts";
import { anyTree, SEEDED, shownOf, tree } from "./trees.ts";

const items = itemsOf(
  tree(
    ["staticText", "Name:", { ref: "caption" }],
    ["textField", "", { ref: "name", labelledBy: "Name:", focused: true }],
    ["textField", "", { ref: "search", placeholder: "Search" }],
    ["button", "Save As…", { ref: "saveAs" }, [["staticText", "Save As…"]]],
    ["button", "save", { ref: "lower" }],
    ["button", "Save", { ref: "save", enabled: false, identifier: "ok" }],
    ["link", "Link", { ref: "link" }],
    ["button", "Cafe\u0301", { ref: "cafe" }],
    ["group", "", { identifier: "side" }, [["checkbox", "Wrap", { ref: "wrap", checked: true }]]],
    [
      "table",
      "",
      {},
      ["Ada", "Bob"].map((name) => [
        "row",
        "",
        { ref: name },
        [
          ["cell", name, { ref: `${name}Cell` }],
          ["cell", "", {}, [["button", "Open", { ref: `open${name}` }]]],
        ],
      ]),
    ],
  ),
);
const pick = (text) => pickOne(items, matchesOf(items, parseSelector(text)), parseSelector(text)).node.ref;
const refusal = (text) => {
  try {
    pick(text);
  } catch (error) {
    return error;
  }
};

test.each([
  ["Save", "save"],
  ['"save"', "lower"],
  ["Save As", "saveAs"],
  ['button " SAVE AS... "', "saveAs"],
  ["Café", "cafe"],
  ["Link", "link"],
  ["link", "link"],
  ["Name", "name"],
  ["Search", "search"],
  ["textField [focused]", "name"],
  ["button /^save a/i", "saveAs"],
  ["[identifier=ok]", "save"],
  ['[identifier="side"] > checkbox [checked]', "wrap"],
  ["row [nth=2] > button", "openBob"],
  ['row "Ada" > button "Open"', "openAda"],
  ["Ada", "AdaCell"],
  ["window", "r0"],
])("%s picks %s", (text, ref) => expect(pick(text)).toBe(ref));

test("a part of a label matches nothing, and the nearest labels are listed", () => {
  expect(refusal("Sav")).toMatchObject({
    code: "ELEMENT_NOT_FOUND",
    candidates: expect.arrayContaining(['button "Save"']),
  });
});

test("labels that are nothing like the one asked for give way to controls, but not the menu bar", () => {
  expect(refusal("checkbox Wrap").candidates).toEqual(['checkbox "Wrap"']);
  expect(refusal("Lnk").candidates).toEqual(['link "Link"']);
  expect(refusal('checkbox "zzz"').candidates).toEqual(['checkbox "Wrap"']);
  const editor = itemsOf(tree(["menuBar", "", {}, [["menu", "File"]]], ["textField", ""]));
  expect(noMatch(editor, parseSelector("zzz")).candidates).toEqual(["textField"]);
});

test.each([
  ["textfield", "The role is spelt: textField"],
  ["button Save", 'Did you mean: button "Save"'],
  ["button 'Save As'", 'Did you mean: button "Save As"'],
  ['button "Save', 'Did you mean: button "Save"'],
  ['textfield "Name"', 'Did you mean: textField "Name"'],
  ['  e2 textField "Name:" [focused] = "Ada"', 'Did you mean: textField "Name:" [focused]'],
  ["checkbox [chekced]", "states are: enabled, disabled"],
  ["button [id=ok]", "attributes are: nth, identifier"],
  ["cell [row=Ada] [selectd]", "The nearest is selected"],
  ["cell [colum=2]", "The nearest is column"],
  ["button Absent", "A selector looks like"],
  ["Button /(/", "The role is spelt: button"],
])("the slip in %s is explained", (text, hint) => {
  expect(refusal(text)).toMatchObject({ code: "ELEMENT_NOT_FOUND", hint: expect.stringContaining(hint) });
});

test("a near label never stands in for the exact one in another state", () => {
  expect(refusal('button "Save" [enabled]').code).toBe("ELEMENT_NOT_FOUND");
});

test("several controls are refused, each with a selector of its own", () => {
  const { code, candidates } = refusal("Open");
  expect([code, candidates.map(pick)]).toEqual(["AMBIGUOUS_TARGET", ["openAda", "openBob"]]);
});

test("text that is no selector as a whole is a label", () => {
  for (const text of ["button Save", 'button "Save', "checkbox [chekced]", "a > b", "/usr/bin", ">"]) {
    expect(parseSelector(text).steps).toMatchObject([{ label: text }]);
  }
});

test.each([
  "button /(/",
  "/(?=a)/",
  "row [nth=0]",
  `/${"a".repeat(257)}/`,
  "/(a{900}){900}/",
  `${"row > ".repeat(16)}row`,
])("%s is an invalid selector", (text) => expect(refusal(text).code).toBe("INVALID_SELECTOR"));

test("a pattern that backtracks without end elsewhere ends here", () => {
  const long = itemsOf(tree(["button", `${"a".repeat(900)}!`]));
  expect(matchesOf(long, parseSelector("/^(a+)+$/"))).toEqual([]);
});

test("what the outline prints for an element selects it, and its candidate selects it alone", () => {
  fc.assert(
    fc.property(anyTree, (nodes) => {
      const { items, shown } = shownOf(nodes);
      for (const { item, element } of shown) {
        expect(matchesOf(items, parseSelector(selectorOf(element)))).toContain(item);
        expect(matchesOf(items, parseSelector(candidatesOf(items, [item])[0]))).toEqual([item]);
      }
    }),
    SEEDED,
  );
});

test("the outline has one plain line for each element, and loses no label, value or control", () => {
  fc.assert(
    fc.property(anyTree, (nodes) => {
      const ui_elements = shownOf(nodes).shown.map(({ element }) => element);
      const names = { snapshot_id: "s_0", application_name: nodes[1].name, window_title: nodes[1].name };
      const text = outline({ ...names, ui_elements });
      expect(text.split("\n")).toHaveLength(ui_elements.length + 1);
      expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u2028\u2029\u202e]/u);
      const said = ["Window", ...ui_elements.flatMap(({ label, value }) => [label, value])];
      for (const { name, value } of nodes) {
        if (name.trim()) expect(said).toContain(name);
        if (value) expect(said).toContain(value);
      }
      expect(ui_elements.filter(isControl)).toHaveLength(nodes.filter(isControl).length);
    }),
    SEEDED,
  );
});

test("any text parses or is refused by name", () => {
  const piece = fc.constantFrom(
    "button",
    " ",
    '"',
    "\\",
    "/",
    "[",
    "]",
    ">",
    "=",
    "nth",
    "1",
    "\n",
    "\t",
    "x",
    "\\u",
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      expect([undefined, "ELEMENT_NOT_FOUND", "AMBIGUOUS_TARGET", "INVALID_SELECTOR"]).toContain(
        refusal(pieces.join("")) && (refusal(pieces.join("")).code ?? "crash"),
      );
    }),
    SEEDED,
  );
});
