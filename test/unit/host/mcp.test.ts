import { expect, test } from "bun:test";
import { requestFor } from "../../../cli/adapters/mcp/arguments.ts";
import { inputSchemaOf, TOOLS } from "../../../cli/adapters/mcp/tools.ts";

const app = "Notes";
const schemaOf = (tool) => JSON.parse(JSON.stringify(inputSchemaOf(TOOLS[tool])));
const partsOf = (schema) => [
  schema,
  ...[schema.items ?? [], Object.values(schema.properties ?? {})].flat().flatMap(partsOf),
];

test.each(Object.keys(TOOLS))("the schema of %s has one type at each place, and plain keywords", (tool) => {
  const keywords = ["type", "description", "enum", "items", "properties", "required", "minimum", "maximum"];
  for (const part of partsOf(schemaOf(tool))) {
    expect(part.type).toBeString();
    expect(keywords).toContainValues(Object.keys(part));
    if (part.type === "array") expect(part.items).toBeDefined();
    if (part.type === "object") expect(Object.keys(part.properties)).not.toBeEmpty();
  }
});

const EMPTY = { string: "", array: [], integer: 0, number: 0, boolean: false };

/** `given`, with every other field of the schema set to what `blank` makes of it. */
function filled(schema, given, blank) {
  if (!schema.properties) return given ?? blank(schema);
  const fields = Object.entries(schema.properties);
  return Object.fromEntries(fields.map(([name, field]) => [name, filled(field, given?.[name], blank)]));
}

test.each([
  ["list", { op: "apps" }],
  ["list", { op: "menus", app }],
  ["observe", { app }],
  ["observe", { op: "find", app, selector: "OK" }],
  ["wait", { app, selector: "OK", gone: true }],
  ["click", { app, selector: "OK" }],
  ["click", { snapshot: "s_1", pixel: { x: 0, y: 0 } }],
  ["type", { app, selector: "Name", text: "" }],
  ["type", { op: "set", app, selector: "Name", value: "on" }],
  ["key", { app, chords: ["enter"] }],
  ["scroll", { op: "hover", app, selector: "OK" }],
  ["drag", { snapshot: "s_1", from: { element: "e1" }, to: { pixel: { x: 0, y: 5 } } }],
  ["manage", { op: "launch", app }],
  ["manage", { op: "open", item: { path: "/a" } }],
  ["manage", { op: "move", app, position: { x: 0, y: 0 } }],
])("%s %j means the same with its unused fields filled in", (tool, given) => {
  const plain = requestFor(TOOLS[tool], given);
  expect(plain).toMatchObject(given);
  for (const blank of [() => null, ({ type }) => EMPTY[type]]) {
    const input = { ...filled(schemaOf(tool), given, blank), timeout_ms: null, wait_for_previous: true };
    expect(requestFor(TOOLS[tool], input)).toEqual(plain);
  }
});

test.each([
  ["key", { app: 42, chords: '["enter"]', timeout_ms: "0" }, { app: "42", chords: ["enter"], timeout_ms: 0 }],
  ["type", { app, text: "[1]", secure: "true" }, { text: "[1]", secure: true }],
  ["wait", { app, selector: "Name", value: "" }, { value: "" }],
  ["observe", { app, window: 7 }, { window: 7 }],
  ["manage", { op: "open", item: '{"path":"/a"}' }, { item: { path: "/a" } }],
  ["manage", { op: "open", item: "https://a.test/" }, { item: { url: "https://a.test/" } }],
  ["drag", { app, from: { selector: "A" }, to: { label: "B" } }, { to: { label: "B" } }],
])("%s takes %j", (tool, given, meant) => {
  expect(requestFor(TOOLS[tool], given)).toMatchObject(meant);
});

test.each([
  ["click", { app, selector: "OK", onec: "" }, 'no field "onec"'],
  ["click", { app, selector: "OK", action: "press" }, 'no field "action"'],
  ["click", { app, selector: "OK", constructor: "" }, 'no field "constructor"'],
  ["type", { app, selector: "Name", text: null }, "needs text"],
  ["type", { app, selector: "Name", text: 1.5 }, "must be text"],
  ["drag", { app, from: { selectr: "A" }, to: { selector: "B" } }, "drag.from must be"],
])("%s refuses %j", (tool, given, message) => {
  expect(() => requestFor(TOOLS[tool], given)).toThrow(message);
});
