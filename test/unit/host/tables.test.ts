import { expect, test } from "bun:test";
import { button, control, field, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const cell = (name, more, children) => control("cell", name, more, children);
const row = (cells, more) => control("row", "", more, cells);
const header = (...names) => row(names.map((name) => control("columnHeader", name)));

const people = (more) =>
  control("table", "People", more, [
    header("", "Name", "2026", "Team", "Action"),
    row([
      cell("2"),
      cell("Ada"),
      cell("7"),
      cell("Red", { span: { rows: 2, columns: 1 } }),
      cell("", {}, [button("Edit")]),
    ]),
    row([cell(""), cell("Grace"), cell(""), cell("x")], { visibility: "scrolled" }),
    row([cell("Total", { span: { rows: 1, columns: 2 } }), cell("9"), cell(""), cell("")]),
  ]);

test.each([
  ['cell [row=Ada] [column="2026"]', "7"],
  ["[row=2] [column=name]", "Grace"],
  ['[row="2"] [column=Name]', "Ada"],
  ["[row=Grace] [column=3]", ""],
  ["[row=Grace] [column=Team]", "Red"],
  ["[row=Grace] [column=Action]", "x"],
  ['row "Total" > cell [column="2026"]', "9"],
  ["button [row=Ada] [column=Action]", "Edit"],
  ["[row=Ada] [column=Nmae]", "ELEMENT_NOT_FOUND"],
  ["[row=4] [column=1]", "ELEMENT_NOT_FOUND"],
  ["[row=0] [column=1]", "INVALID_SELECTOR"],
  ["[column=Name]", "AMBIGUOUS_TARGET"],
])("%s reads %p", async (selector, expected) => {
  const { text, error } = await start(people()).ask("read", { selector, timeout_ms: 0 });
  expect(text ?? error.code).toBe(expected);
});

test("rows are not counted in a table that offers only its view, or in a snapshot", async () => {
  const { ask } = start(people({ clipped: true }));
  const selector = "[row=1] [column=Name]";
  expect((await ask("read", { selector, timeout_ms: 0 })).error.code).toBe("RESULT_INCOMPLETE");
  const { snapshot_id: snapshot } = await ask("observe");
  expect((await ask("click", { selector, snapshot })).error.code).toBe("INVALID_SELECTOR");
});

test("where the app has no call for it, a row is added by a click with the shortcut key", async () => {
  const entries = ["A", "B"].map((name) => control("listItem", name, { selected: name === "A" }));
  const { ask, driver } = start(
    control("list", "Letters", { bounds: { x: 0, y: 0, width: 800, height: 600 } }, entries),
  );
  driver.intercept("post", ([{ modifiers }]) => {
    entries[0].selected = modifiers?.join() === "control";
    entries[1].selected = true;
  });
  expect(await ask("set", { selector: "B", value: "selected" })).toMatchObject({ verified: true });
  expect((await ask("read", { selector: "list", selection: true })).rows).toEqual([["A"], ["B"]]);
});

test("the frontmost app needs its rule, and a password's selection is never read", async () => {
  const { ask, driver, revoke } = start(field("PIN", { secure: true, focused: true, value: "1234" }));
  const read = async () =>
    (await ask("read", { app: "frontmost", selection: true, timeout_ms: 0 })).error.code;
  expect(await read()).toBe("APP_NOT_FOUND");
  driver.app.active = true;
  expect(await read()).toBe("SECURE_FIELD");
  revoke();
  expect(await read()).toBe("APP_NOT_ALLOWED");
});

test("text that is too long for keys is refused before the first", async () => {
  const { ask, driver } = start(control("terminal", "Shell", { focused: true }));
  const reply = await ask("insert", { text: "x".repeat(8193) });
  expect(reply).toMatchObject({ outcome: "refused", error: { code: "LIMIT_EXCEEDED" } });
  expect(driver.received).toEqual([]);
});
