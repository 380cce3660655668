import { expect, test } from "bun:test";
import { button, control, field, unsupported, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const IN_PAGE = { lagMs: 1 };
const option = (name, more) => control("listItem", name, { selected: false, actions: ["press"], ...more });
const pairs = (record) => Object.entries(record).map(([selector, value]) => ({ selector, value }));

test("a button that is guarded is pressed only once its guard is over", async () => {
  let pressedAt = 0;
  const { ask } = start(button("OK", { guardMs: 100, onPress: () => (pressedAt = performance.now()) }));
  const askedAt = performance.now();
  await ask("click", { selector: "OK" });
  expect(pressedAt - askedAt).toBeGreaterThanOrEqual(100);
});

test.each(["Email *", "Email*", "Email: *", "Email *:"])("%j is found without its star", async (label) => {
  const { ask } = start(field(label), button("*"));
  expect(await ask("type", { selector: "Email", text: "a" })).toMatchObject({ outcome: "completed" });
});

test("a caption leads to its field through a wrapper that takes clicks", async () => {
  const box = control("comboBox", "Age 10", { value: "10" });
  const { ask } = start(control("staticText", "Age"), control("group", "", { actions: ["press"] }, [box]));
  expect(await ask("set", { selector: "Age", value: "10" })).toMatchObject({ outcome: "completed" });
});

test.each([
  ["11/31", "11 / 31", "separators"],
  ["ab1 2cd", "AB1 2CD", "capitals"],
])("%j may show as %j, with a note", async (text, shown, note) => {
  const { ask } = start(field("Code", { ...IN_PAGE, onText: () => shown }));
  const reply = await ask("type", { selector: "Code", text });
  expect(reply).toMatchObject({ outcome: "completed", message: expect.stringContaining(note) });
});

test("a field that drops a typed sign is reported with what it shows", async () => {
  const { ask, driver } = start(field("Sum", { ...IN_PAGE, onText: () => "15" }));
  driver.setText = unsupported;
  const { error } = await ask("type", { selector: "Sum", text: "-15" });
  expect(error.message).toContain('shows "15"');
});

test("set takes the suggestion, and not an entry that was there before", async () => {
  const offered = option("Ely", { visibility: "hidden", onPress: () => (town.expanded = false) });
  const town = control("comboBox", "Town", { editable: true, suggests: true, value: "", expanded: false });
  town.onText = () => {
    [offered.visibility, town.expanded] = ["showing", true];
  };
  const { ask, driver } = start(option("Ely"), town, offered);
  expect(await ask("set", { selector: "Town", value: "Ely" })).toMatchObject({ outcome: "completed" });
  expect([driver.received, town.expanded]).toEqual([["setText Town", "press Ely"], false]);
});

test("set waits for the options that a page is still fetching", async () => {
  const ohio = option("Ohio", { visibility: "hidden", onPress: (node) => (node.selected = true) });
  const { ask, driver } = start(control("list", "State", IN_PAGE, [option("None"), ohio]));
  driver.intercept("tree", async ({ root }, original) => {
    const tree = await original();
    if (driver.node(root).role === "list") ohio.visibility = "showing";
    return tree;
  });
  await ask("set", { selector: "State", value: "Ohio" });
  expect(ohio.selected).toBe(true);
});

test("an option is taken unverified where the page's list does not tell its value", async () => {
  const list = control("list", "", { visibility: "hidden" }, [option("Ohio")]);
  const onPress = () => (list.visibility = "showing");
  const { ask } = start(control("comboBox", "State", { ...IN_PAGE, actions: ["press"], onPress }), list);
  const reply = await ask("set", { selector: "State", value: "Ohio" });
  expect(reply).toMatchObject({ outcome: "completed", message: expect.stringContaining("does not tell") });
});

test("fill goes on where a list has made new objects of the page's controls", async () => {
  const form = (name, age) => [
    field("Name", { ...IN_PAGE, value: name }),
    control("comboBox", "Age", { ...IN_PAGE, value: age, actions: ["press"], onPress: () => show(thirty) }),
    field("Town", IN_PAGE),
    button("Send", IN_PAGE),
  ];
  const thirty = control("list", "", {}, [option("30", { onPress: () => show(...form("Ada", "30")) })]);
  const { ask, driver, window } = start(...form("", "10"));
  function show(...controls) {
    window.root.children = controls;
  }
  const fields = pairs({ Name: "Ada", Age: "30", Town: "Ely" });
  expect(await ask("fill", { fields, submit: "Send" })).toMatchObject({ outcome: "completed" });
  expect(driver.received.slice(-2)).toEqual(["setText Town", "press Send"]);
});

test("a gap in a cover that a page has only guessed gets no click", async () => {
  const bounds = { x: 10, y: 10, width: 200, height: 20 };
  const text = control("staticText", "Gift", { ...IN_PAGE, bounds });
  const { ask, driver } = start(text, button("Banner", { bounds }));
  let hasGuessed = false;
  driver.intercept("hitTest", ({ at }, original) => {
    if (hasGuessed || at.x > 100) return original();
    hasGuessed = true;
    return [text];
  });
  expect(await ask("click", { selector: "Gift" })).toMatchObject({ error: { code: "TARGET_OBSCURED" } });
});
