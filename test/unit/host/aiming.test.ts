import { expect, test } from "bun:test";
import { button, control, field, unsupported, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const ended = (outcome, code) => ({ outcome, error: { code } });
const place = { x: 10, y: 100, width: 200, height: 40 };

test("a covered field is refused, with the name of what covers it", async () => {
  const { driver, ask } = start(field("Email", { bounds: place }), button("Accept all", { bounds: place }));
  const result = await ask("click", { selector: "Email" });
  expect(result).toMatchObject(ended("refused", "TARGET_OBSCURED"));
  expect(result.error.message).toContain('button "Accept all"');
  expect(driver.received).toEqual([]);
});

test("where the middle of a target is another control, the pointer goes to a part that is its own", async () => {
  const other = control("link", "Other", { bounds: { ...place, x: 40, width: 140 } });
  const { driver, ask } = start(control("link", "Wrapped", { bounds: place }), other);
  expect(await ask("click", { selector: "Wrapped", kind: "right" })).toMatchObject({ outcome: "completed" });
  expect(driver.received).toEqual(["click Wrapped"]);
});

test("a field under a banner is scrolled clear of it", async () => {
  const email = field("Email", { bounds: { ...place } });
  const { driver, ask } = start(email, button("Accept all", { bounds: place }));
  driver.scrollIntoView = async () => Object.assign(email.bounds, { y: 10 });
  expect(await ask("click", { selector: "Email" })).toMatchObject({ outcome: "completed" });
  expect(driver.received).toEqual(["click Email"]);
});

test("a cell that lies under its table's header is scrolled clear of it, in an app with no hit test", async () => {
  const row = (role, label) =>
    control("row", "", { bounds: { ...place } }, [control(role, label, { bounds: { ...place } })]);
  const [header, first] = [row("columnHeader", "Name"), row("cell", "Ann")];
  const { driver, ask } = start(control("table", "People", { bounds: place }, [header, first]));
  driver.hitTest = async () => [];
  driver.scrollIntoView = async () => {};
  expect(await ask("click", { selector: "Ann" })).toMatchObject(ended("refused", "TARGET_OBSCURED"));
  expect(await ask("click", { selector: "Name" })).toMatchObject({ outcome: "completed" });
  driver.scrollIntoView = async () => Object.assign(first.children[0].bounds, { y: 150 });
  const { outcome, at } = await ask("click", { selector: "Ann" });
  expect([outcome, at.y]).toEqual(["completed", 170]);
});

test("a hit test that gives only the container is no cover", async () => {
  const { driver, ask } = start(control("group", "", { bounds: place }, [field("Email", { bounds: place })]));
  driver.intercept("hitTest", async (_, original) => (await original()).slice(1));
  expect(await ask("hover", { selector: "Email" })).toMatchObject({ outcome: "completed" });
});

test("nothing is pressed through a modal dialog in the page", async () => {
  const { driver, ask } = start(
    button("Delete"),
    control("dialog", "Sure?", { modal: true }, [button("No")]),
  );
  expect(await ask("click", { selector: "Delete", timeout_ms: 0 })).toMatchObject(
    ended("refused", "TARGET_BLOCKED"),
  );
  await ask("click", { selector: "No" });
  expect(driver.received).toEqual(["press No"]);
});

test("a target that moves as the click is sent is unknown", async () => {
  const email = field("Email");
  const { driver, ask } = start(email);
  driver.intercept("post", (_, original) => {
    email.bounds.y += 100;
    return original();
  });
  expect(await ask("click", { selector: "Email" })).toMatchObject(ended("unknown", "TARGET_CHANGED"));
});

test.each([
  ["click", { selector: "Email" }, { pointerHeld: true }],
  ["scroll", { selector: "Email", direction: "down" }, { pointerHeld: true }],
  ["key", { chords: ["enter"] }, { keyboardHeld: true }],
])("%s is refused while the user or another app holds the device", async (op, fields, state) => {
  const { driver, ask } = start(field("Email"));
  driver.state = state;
  expect(await ask(op, fields)).toMatchObject(ended("refused", "INPUT_BUSY"));
  expect(driver.received).toEqual([]);
});

test("type prefers a field to a header of its name, and follows a caption to its field", async () => {
  const [name, note] = [field("Name:"), field("")];
  const { ask } = start(control("columnHeader", "Name"), name, control("staticText", "Note"), note);
  await ask("type", { selector: "Name", text: "a" });
  await ask("type", { selector: "Note", text: "b" });
  expect([name.value, note.value]).toEqual(["a", "b"]);
});

test("a caption leads to the field on its line, where all captions come before all fields", async () => {
  const at = (x, y) => ({ bounds: { x, y, width: 80, height: 20 } });
  const [user, key] = [field("", at(100, 10)), field("", at(100, 40))];
  const { ask } = start(
    control("staticText", "User", at(10, 10)),
    control("staticText", "Key", at(10, 40)),
    user,
    key,
  );
  await ask("type", { selector: "Key", text: "b" });
  expect([user.value, key.value]).toEqual(["", "b"]);
  await ask("type", { selector: "User", text: "a" });
  expect([user.value, key.value]).toEqual(["a", "b"]);
});

test("the default window is the one that the user works in, modal or not", async () => {
  const { driver, ask } = start(button("Scale"));
  driver.openWindow("Scale Image", [], { kind: "dialog" });
  expect(await ask("observe")).toMatchObject({ window_title: "Scale Image" });
});

test("a menu that fills as it opens is opened", async () => {
  const item = control("menuItem", "Create Folder", { actions: ["press"] });
  const file = control("menu", "File", { actions: ["press"], onPress: () => file.children.push(item) });
  const { driver, ask } = start(control("menuBar", "", {}, [file]));
  expect(await ask("menu", { path: ["File", "Create Folder"] })).toMatchObject({ outcome: "completed" });
  expect(driver.received).toEqual(["press File", "press Create Folder"]);
});

test("a listing that fails while a menu is open closes that menu", async () => {
  const file = control("menu", "File", { actions: ["press"] });
  const { driver, ask } = start(control("menuBar", "", {}, [file]));
  let popup;
  file.onPress = () => (popup = driver.openWindow("", [], { kind: "popup" }));
  driver.intercept("tree", (query, original) => (query.root === file.ref ? unsupported() : original()));
  driver.intercept("post", () => driver.closeWindow(popup));
  expect((await ask("menus")).error.code).toBe("RESULT_INCOMPLETE");
  expect(driver.openWindows.map(({ kind }) => kind)).toEqual(["main"]);
});

test("an open popup is named as the place where nothing matches", async () => {
  const { driver, ask } = start(button("Pay"));
  driver.openWindow("", [control("menuItem", "Copy")], { kind: "popup" });
  const { error } = await ask("click", { selector: "Cut", timeout_ms: 0 });
  expect(error.message).toContain("the open popup");
});

test("a key may close a window that gives up the focus first", async () => {
  const { driver, window, ask } = start(field("Name", { focused: true }));
  driver.intercept("post", () => {
    window.focused = false;
    driver.intercept("windows", (_, original) => original().finally(() => driver.closeWindow(window)));
  });
  expect(await ask("key", { chords: ["enter"] })).toMatchObject({ outcome: "completed" });
});

test("only plain keys go to a window in which no control says that it has the focus", async () => {
  const { driver, ask } = start(button("Pay"));
  const text = { text: "a", timeout_ms: 0 };
  expect(await ask("insert", text)).toMatchObject(ended("refused", "NO_FOCUSED_ELEMENT"));
  expect(driver.received).toEqual([]);
  expect(await ask("insert", { ...text, method: "keys" })).toMatchObject({ verified: false });
  expect(driver.received).toHaveLength(1);
});

test("a drag drops nothing on a row that has become another record", async () => {
  const goal = control("listItem", "B");
  const { driver, ask } = start(control("listItem", "A"), goal);
  driver.intercept("post", (_, original) => original().then(() => Object.assign(goal, { name: "C" })));
  const result = await ask("drag", { from: { selector: "A" }, to: { selector: "B" }, duration_ms: 1 });
  expect([result.outcome, driver.received.at(-1)]).toEqual(["unknown", "release A"]);
});

test("a snapshot's points end with an action in any window of its app", async () => {
  const { driver, ask } = start(button("Pay"));
  const { snapshot_id: snapshot } = await ask("observe");
  const dialog = driver.openWindow("Go to", [button("Go", { onPress: () => driver.closeWindow(dialog) })]);
  await ask("click", { selector: "Go" });
  expect(await ask("click", { snapshot, at: { x: 20, y: 40 } })).toMatchObject(
    ended("refused", "SNAPSHOT_STALE"),
  );
});

test("a point is no way into a system menu", async () => {
  const { driver, ask } = start();
  driver.openWindow("", [control("menuItem", "Shut Down")], { kind: "popup" }).root.systemMenu = true;
  expect(await ask("click", { at: { x: 20, y: 40 } })).toMatchObject(ended("refused", "TARGET_EXCLUDED"));
});
