import { expect, test } from "bun:test";
import { NotSent } from "../../../cli/drivers/driver.ts";
import { button, control, field, unsupported, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const codeOf = async (reply) => (await reply).error?.code;
const gone = (selector, more) => ({ selector, gone: true, timeout_ms: 0, ...more });

test("wait --gone looks behind a modal dialog, in other windows and out of view", async () => {
  const { driver, ask } = start(button("Behind"), button("Below", { visibility: "scrolled" }));
  driver.openWindow("Second", [button("Beside")]);
  driver.openWindow("Sure?", [], { kind: "dialog", modal: true });
  for (const selector of ["Behind", "Below", "Beside"])
    expect(await codeOf(ask("wait", gone(selector)))).toBe("WAIT_TIMEOUT");
  expect(await codeOf(ask("wait", gone("Absent")))).toBeUndefined();
});

test.each([
  ["is loading", { loading: true }],
  ["offers only its view", { clipped: true }],
  ["draws itself", { unread: "it draws its icons itself" }],
])("where a part %s, no read passes for whole or for a no", async (_, state) => {
  const { ask } = start(control("list", "Files", state, [control("listItem", "a.txt")]));
  const now = { timeout_ms: 0 };
  expect(await codeOf(ask("wait", gone("b.txt")))).toBe("RESULT_INCOMPLETE");
  expect(await codeOf(ask("find", { selector: "b.txt", ...now }))).toBe("RESULT_INCOMPLETE");
  expect(await codeOf(ask("click", { selector: "b.txt", ...now }))).toBe("RESULT_INCOMPLETE");
  expect(await ask("read", { selector: "Files", ...now })).toMatchObject({
    text: "a.txt",
    error: { code: "RESULT_INCOMPLETE" },
  });
});

test("a window with no tree proves nothing gone", async () => {
  const { window, ask } = start();
  window.unreadable = "it has no accessibility tree";
  expect(await codeOf(ask("wait", gone("Busy")))).toBe("RESULT_INCOMPLETE");
});

test.each([
  ["Busy", { app: "Ledgr" }, "APP_NOT_FOUND", '"Ledger"'],
  ["Busy", { window: "Ledgr" }, "WINDOW_NOT_FOUND", '"Ledger"'],
  ["progressbar", {}, "INVALID_SELECTOR", "progressBar"],
  ["button [visible]", {}, "INVALID_SELECTOR", "enabled"],
])("a slip in wait --gone %s %j names the right word", async (selector, more, code, word) => {
  const { ask } = start(control("progressBar", "Busy"));
  const { error } = await ask("wait", gone(selector, more));
  expect(error.code).toBe(code);
  expect(`${error.message} ${error.hint}`).toContain(word);
});

test("observe fails as find does for a selector that matches nothing", async () => {
  const { ask } = start(control("progressBar", "Busy"));
  for (const [selector, code] of [
    ["progressbar", "INVALID_SELECTOR"],
    ["Absent", "ELEMENT_NOT_FOUND"],
  ]) {
    expect(await codeOf(ask("find", { selector }))).toBe(code);
    expect(await codeOf(ask("observe", { find: selector }))).toBe(code);
    expect(await codeOf(ask("observe", { within: selector }))).toBe(code);
  }
});

test("a wait on a process that has ended does not run to its timeout", async () => {
  const { ask } = start();
  const { pid } = Bun.spawnSync(["true"]);
  expect(await codeOf(ask("wait", { app: String(pid), selector: "Save", timeout_ms: 3_600_000 }))).toBe(
    "APP_NOT_FOUND",
  );
});

test("find gives every match, and a value can be a pattern", async () => {
  const { ask } = start(...Array.from({ length: 2100 }, (_, index) => field("Cell", { value: `A${index}` })));
  expect(await ask("find", { selector: "Cell" })).toMatchObject({ element_count: 2100, truncated: false });
  expect(await ask("find", { selector: "textField [value=/^A20.$/]" })).toMatchObject({ element_count: 10 });
});

test("a mixed checkbox is neither on nor off", async () => {
  const onPress = (box) => Object.assign(box, { checked: !box.checked, mixed: false });
  const all = control("checkbox", "All", { checked: false, mixed: true, actions: ["press"], onPress });
  const { ask } = start(all);
  expect((await ask("read", { selector: "All" })).text).toBe("mixed");
  expect(await ask("set", { selector: "All", value: "off" })).toMatchObject({
    delivery: "accessibility",
    verified: true,
  });
  expect(all).toMatchObject({ checked: false, mixed: false });
});

test("a checkbox that hides its state is not read as off, nor as already off", async () => {
  const { ask, driver } = start(control("checkbox", "Dark", { actions: ["press"] }));
  expect(await codeOf(ask("read", { selector: "Dark", timeout_ms: 0 }))).toBe("RESULT_INCOMPLETE");
  expect(await codeOf(ask("set", { selector: "Dark", value: "off", timeout_ms: 0 }))).toBe(
    "ACTION_UNSUPPORTED",
  );
  expect(driver.received).toEqual([]);
});

test("a toggle button that serves as a key takes each of two quick clicks", async () => {
  let typed = "";
  const onPress = (node) => {
    node.checked = !node.checked;
    if (!node.checked) return;
    typed += node.name;
    setTimeout(() => Object.assign(node, { checked: false }), 100);
  };
  const { ask } = start(button("7", { checked: false, onPress }));
  await ask("click", { selector: "7" });
  await ask("click", { selector: "7" });
  expect(typed).toBe("77");
});

test("a toggle button that springs back is not reported as on", async () => {
  const onPress = (key) => {
    key.checked = true;
    setTimeout(() => Object.assign(key, { checked: false }), 100);
  };
  const { ask, driver } = start(button("MS", { checked: false, onPress }));
  expect(await codeOf(ask("set", { selector: "MS", value: "on" }))).toBe("EFFECT_UNVERIFIED");
  expect(driver.received).toEqual(["press MS"]);
});

test("a toggle button that acts as a radio button is pressed once, and the error says why it may have stayed on", async () => {
  const { driver, ask } = start(button("Pen", { checked: true }));
  const { error } = await ask("set", { selector: "Pen", value: "off" });
  expect([error.code, error.message]).toEqual(["EFFECT_UNVERIFIED", expect.stringContaining("its group")]);
  expect(driver.received).toEqual(["press Pen"]);
});

test("a click on a tab that stays unchosen is no success", async () => {
  const { ask } = start(control("tab", "Editor", { selected: false }));
  expect(await codeOf(ask("click", { selector: "Editor" }))).toBe("EFFECT_UNVERIFIED");
});

test("launch goes on to the window that follows a splash screen", async () => {
  const { driver, window, ask } = start();
  driver.closeWindow(window);
  driver.installedApps = async () => [{ ...driver.app, path: "/ledger.desktop" }];
  driver.launch = async () => driver.openWindow("Splash", [], { focused: false });
  driver.intercept("commandWindow", (request, original) => {
    if (request.window.title !== "Splash") return original();
    driver.closeWindow(driver.openWindows[0]);
    driver.openWindow("Accounts", [], { focused: false });
    throw new NotSent("WINDOW_NOT_FOUND", "The window is gone.");
  });
  expect(await ask("launch")).toMatchObject({ outcome: "completed", took_focus: true });
  expect(driver.openWindows).toMatchObject([{ title: "Accounts", focused: true }]);
});

test("a slider that takes no focus is moved by its own steps", async () => {
  const range = { min: 0, max: 9, current: 0 };
  const onPress = () => range.current++;
  const { driver, ask } = start(
    control("slider", "Zoom", { range, focusable: false, actions: ["increment"], onPress }),
  );
  driver.setNumber = unsupported;
  expect(await ask("set", { selector: "Zoom", value: "3" })).toMatchObject({ verified: true });
  expect(driver.received).toEqual(Array(3).fill("increment Zoom"));
});

test("a spin button's number counts, however its field spells it", async () => {
  const range = { min: 0, max: 9999, current: 0 };
  const onText = (text) => {
    range.current = Number(text);
    return range.current.toLocaleString("en");
  };
  const inner = field("", { onText });
  const { driver, ask } = start(control("spinButton", "Limit", { range }, [inner]));
  driver.setNumber = unsupported;
  expect(await ask("set", { selector: "Limit", value: "1001" })).toMatchObject({ verified: true });
  expect(inner.value).toBe("1,001");
});

test("a list whose entries get new refs is not taken for the options that a combo box opens", async () => {
  const entry = (name, y, onPress?) =>
    control("listItem", name, { actions: ["press"], bounds: { x: 10, y, width: 200, height: 20 }, onPress });
  const other = control("list", "Files", {}, [entry("Large", 300)]);
  const onPress = () => {
    other.children = [entry("Large", 300)];
    const option = entry("Large", 100, () => Object.assign(size, { value: "Large" }));
    setTimeout(() => size.children.push(control("list", "", { bounds: option.bounds }, [option])), 50);
  };
  const size = control("comboBox", "Size", { value: "Small", actions: ["press"], onPress });
  const { ask } = start(other, size);
  expect(await ask("set", { selector: "Size", value: "Large" })).toMatchObject({ verified: true });
  expect(size.value).toBe("Large");
});

test("numbers and labels are compared exactly", async () => {
  const amount = control("slider", "Amount", {
    value: "5e+06",
    range: { min: 0, max: 1e9, current: 5_000_000 },
  });
  const { ask } = start(amount, button("x²"));
  await ask("set", { selector: "Amount", value: "5000004" });
  expect(amount.range.current).toBe(5_000_004);
  await ask("set", { selector: "Amount", value: "2,5" });
  expect(amount.range.current).toBe(2.5);
  for (const value of ["1.234,5", "1,234.5", "1\u202f234,5", "1’234.5"]) {
    amount.range.current = 0;
    await ask("set", { selector: "Amount", value });
    expect(amount.range.current).toBe(1234.5);
  }
  for (const value of ["1,000", "1.234.5", "12,34.5"])
    expect(await codeOf(ask("set", { selector: "Amount", value }))).toBe("INVALID_REQUEST");
  expect(await codeOf(ask("click", { selector: "x2", timeout_ms: 0 }))).toBe("ELEMENT_NOT_FOUND");
});

test("a password that is cut short is reported, without a trace of it", async () => {
  const { ask } = start(field("PIN", { secure: true, onText: (text) => text.slice(0, 5) }));
  const result = await ask("type", { selector: "PIN", text: "98765432", secure: true });
  expect(result).toMatchObject({ outcome: "unknown", error: { code: "EFFECT_UNVERIFIED" } });
  expect(JSON.stringify(result)).not.toContain("98765");
});

test("a password field that passes for a plain one while it is empty takes a password", async () => {
  const password = field("Password");
  password.onText = () => {
    password.secure = true;
  };
  const result = await start(password).ask("type", { selector: "Password", text: "hunter2", secure: true });
  expect(result).toMatchObject({ outcome: "completed", verified: false, element: { is_secure: true } });
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

test("a value is read back after the app has taken it", async () => {
  const date = field("Date");
  const { driver, ask } = start(date);
  driver.intercept("commitEdit", () => Object.assign(date, { value: "today" }));
  expect(await codeOf(ask("type", { selector: "Date", text: "31 February" }))).toBe("EFFECT_UNVERIFIED");
});

test("a diff sees an edit far into a text, and keeps to what the earlier snapshot looked at", async () => {
  const note = field("Note", { value: "a".repeat(3000) });
  const { ask } = start(note, button("Save"));
  const [whole, found] = [await ask("observe"), await ask("observe", { find: "Save" })];
  note.value += "b";
  expect((await ask("observe", { diff: whole.snapshot_id })).changes).toMatchObject([
    { element: { label: "Note" } },
  ]);
  expect((await ask("observe", { diff: found.snapshot_id })).changes).toEqual([]);
});

test("merged cells keep the later ones in their columns", async () => {
  const row = (...cells) =>
    control(
      "row",
      "",
      {},
      cells.map(([name, span]) => control("cell", name, { span })),
    );
  const rows = [row(["a", { rows: 2, columns: 1 }], ["b", { rows: 1, columns: 2 }]), row(["c"], ["d"])];
  const { ask } = start(control("table", "Sales", {}, rows));
  expect((await ask("read", { selector: "Sales" })).rows).toEqual([
    ["a", "b", ""],
    ["", "c", "d"],
  ]);
});

test("a long table reads whole or in parts, and says so if rows come meanwhile", async () => {
  const names = Array.from({ length: 2500 }, (_, index) => `Item ${index}`);
  const list = control(
    "list",
    "Items",
    {},
    names.map((name) => control("listItem", name)),
  );
  const { ask } = start(list);
  expect((await ask("read", { selector: "Items" })).rows.flat()).toEqual(names);

  const first = await ask("read", { selector: "Items", rows: { from: 0 } });
  const second = await ask("read", first.next);
  const third = await ask("read", second.next);
  expect([[first, second, third].flatMap(({ rows }) => rows.flat()), third.next]).toEqual([names, undefined]);
  list.children.shift();
  expect(await codeOf(ask("read", second.next))).toBe("RESULT_INCOMPLETE");
});

test("the first few matches of a search never pass for its only one", async () => {
  const { driver, ask } = start(control("staticText", "Delete"), button("Delete"), button("Delete"));
  const { snapshot_id: snapshot } = await ask("find", { selector: "Delete", max: 2 });
  expect([await codeOf(ask("click", { snapshot })), driver.received]).toEqual(["AMBIGUOUS_TARGET", []]);
});
