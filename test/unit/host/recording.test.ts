import { expect, test } from "bun:test";
import { pointIn } from "../../../cli/tree/geometry.ts";
import { until } from "../../support/until.ts";
import { button, control, field, useMemoryHost } from "./memory-driver.ts";

const open = useMemoryHost();

/** Records a user of these controls. `user` tells the recorder of input, and the test plays the app's part. */
const record = (...controls) => recordOn(open(...controls));

async function recordOn({ driver, window, ask, revoke }) {
  const tap = { isOn: false };
  driver.capture = async ({ window: { bounds } }) => ({ ...bounds, bounds });
  driver.listen = async (hear) => {
    Object.assign(tap, { isOn: true, hear });
    return { follow: async () => {}, stop: async () => void Object.assign(tap, { isOn: false }) };
  };
  const { recording_id } = await ask("record", { app: undefined, apps: ["Ledger"] });
  const next = (more?) => ask("record", { app: undefined, recording_id, ...more });
  const give = (input) => tap.hear({ pid: driver.app.pid, time: performance.now(), modifiers: [], ...input });
  const user = {
    give,
    click(node, more?) {
      for (const down of [true, false])
        give({ type: "button", button: "left", at: pointIn(node.bounds), down, ...more });
    },
    type(text, into?) {
      for (const key of text) give({ type: "key", key, text: key });
      if (into) into.value += text;
    },
  };
  const steps = async () => (await next({ end: true })).steps;
  return { driver, window, tap, user, next, steps, revoke, ask };
}

test("a target is named as it was before the click, by its row where it has twins", async () => {
  const play = button("Play");
  const rows = ["Rent", "Food"].map((name) => control("row", "", {}, [control("cell", name), button("Pay")]));
  const { user, steps } = await record(play, control("table", "Bills", {}, rows));
  user.click(play);
  play.name = "Pause";
  user.click(rows[1].children[1]);
  expect((await steps()).map(({ request }) => request.selector)).toEqual([
    "Play",
    'row "Food" > button "Pay"',
  ]);
});

test("a click into a field and its keys are one type, of what the field came to hold", async () => {
  const name = field("Name", { value: "Ada" });
  const { user, steps } = await record(name);
  user.click(name);
  name.focused = true;
  user.type(" King", name);
  expect(await steps()).toEqual([
    { request: { op: "type", app: "Ledger", selector: "Name", text: "Ada King" } },
  ]);
});

test.each([
  ["a password field", { secure: true, focused: true }, []],
  ["a password field that does not say that it has the focus", { secure: true }, []],
  [
    "a password field while the focus is said to be on another",
    { secure: true },
    [field("User", { focused: true })],
  ],
  ["a terminal that shows none of them", { role: "terminal", editable: false, focused: true }, []],
])("keys typed into %s are in no step", async (_, states, others) => {
  const { user, steps } = await record(field("Entry", states), ...others);
  user.type("hunter2");
  expect(await steps()).toMatchObject([{ request: { text: "", secure: true }, secret: true }]);
});

test.each([
  ["h", "", false],
  ["home", "", false],
  ["ls", "ls", true],
  ["home", "home\n", true],
])("a terminal's keys %j with the echo %j are written out: %p", async (keys, echo, isShown) => {
  const terminal = field("", { role: "terminal", editable: false, focused: true, value: "/home/ash\nKey: " });
  const { user, steps } = await record(terminal);
  user.type(keys);
  terminal.value += echo;
  expect((await steps()).map(({ request }) => request.text)).toEqual([isShown ? keys : ""]);
});

test("a key that comes as a dialog closes is a step in the window that got it", async () => {
  const host = open(button("Save"));
  const close = button("Close");
  const dialog = host.driver.openWindow("Find", [close], { kind: "dialog" });
  const { user, steps } = await recordOn(host);
  user.click(close, { windowId: dialog.id });
  host.driver.closeWindow(dialog);
  user.give({ type: "key", key: "s", modifiers: ["control"], windowId: host.window.id });
  expect((await steps()).map(({ request: { op, window } }) => [op, window])).toEqual([
    ["click", "Find"],
    ["wait", undefined],
    ["key", undefined],
  ]);
});

test("a field that is read only after the next input is not given what that did", async () => {
  const name = field("Name", { focused: true });
  const { user, steps } = await record(name);
  user.type("Ada", name);
  user.give({ type: "key", key: "v", modifiers: ["control"] });
  name.value += " King";
  expect((await steps()).map(({ request }) => request.text ?? request.chords)).toEqual(["Ada", ["ctrl+v"]]);
});

test("the first key after a mnemonic is part of the password that it leads to", async () => {
  const { user, steps } = await record(field("Password", { secure: true, focused: true }));
  user.give({ type: "key", key: "p", modifiers: ["option"] });
  user.type("hunter2");
  expect((await steps()).map(({ request }) => request.chords ?? request.text)).toEqual([["alt+p"], ""]);
});

test("a letter that a menu took before it was seen stays a key", async () => {
  const { user, steps } = await record(field("Letter", { focused: true, value: "Dear\nAda" }));
  user.give({ type: "key", key: "f", modifiers: ["option"] });
  user.type("s");
  expect((await steps()).map(({ request }) => request.chords)).toEqual([["alt+f"], ["s"]]);
});

test("an arrow key between two tabs stays a step, since it may have chosen something", async () => {
  const name = field("Name", { focused: true });
  const { user, steps } = await record(control("radioButton", "Small"), name);
  for (const key of ["tab", "right", "tab"]) user.give({ type: "key", key });
  user.type("Ada", name);
  expect((await steps()).map(({ request }) => request.chords ?? request.text)).toEqual([
    ["tab", "right"],
    "Ada",
  ]);
});

test("an entry goes to the cell that an arrow key led to, not to the one that was clicked", async () => {
  const [first, second] = ["A1", "B1"].map((name) => control("cell", name, { editable: true, value: "" }));
  const { user, steps } = await record(
    control("table", "Sheet", {}, [control("row", "", {}, [first, second])]),
  );
  user.click(first);
  user.give({ type: "key", key: "right" });
  second.focused = true;
  await Bun.sleep(200);
  user.type("42", second);
  user.give({ type: "key", key: "enter" });
  expect((await steps()).at(-1).request).toMatchObject({ op: "type", selector: "B1", text: "42" });
});

test.each([200, 1_200])("what was selected by keys %i ms before a copy is selected", async (pauseMs) => {
  const name = field("Name", { focused: true });
  const { user, steps } = await record(name);
  user.type("Ada", name);
  user.give({ type: "key", key: "home", modifiers: ["shift"] });
  await Bun.sleep(pauseMs);
  user.give({ type: "key", key: "c", modifiers: ["control"] });
  expect((await steps()).map(({ request }) => request.chords ?? request.text)).toEqual([
    "Ada",
    ["shift+home", "ctrl+c"],
  ]);
});

test("another app's input is no step, and what cannot be named or repeated is flagged", async () => {
  const [save, canvas] = [button("Save"), control("canvas", "")];
  const { user, steps } = await record(save, canvas);
  user.click(save, { pid: 1 });
  user.give({ type: "key", key: "x", text: "x", pid: 1 });
  user.click(canvas);
  user.give({ type: "wheel", at: pointIn(save.bounds), dx: 0, dy: 1, modifiers: ["control"] });
  expect(await steps()).toEqual([
    {
      request: { op: "click", app: "Ledger", pixel: pointIn(canvas.bounds) },
      problem: expect.stringContaining("name"),
    },
    { problem: expect.stringContaining('button "Save": you turned the wheel with control held') },
  ]);
});

test("a rule that is revoked ends the recording, and input after that is no step", async () => {
  const save = button("Save");
  const { user, next, revoke, tap, ask } = await record(save);
  revoke();
  user.click(save);
  expect(await next()).toMatchObject({ steps: [], ended: { code: "APP_NOT_ALLOWED" } });
  expect(tap.isOn).toBe(false);
  expect((await ask("record", { app: undefined, apps: ["Ledger"] })).error.code).toBe("APP_NOT_ALLOWED");
  expect((await ask("pointed")).error.code).toBe("APP_NOT_ALLOWED");
});

test("it stops listening when its caller leaves", async () => {
  const { next, tap } = await record(button("Save"));
  next().cancel();
  await until(() => !tap.isOn);
});

test("the control under the pointer is the one on top, and over another app there is none", async () => {
  const bounds = { x: 10, y: 10, width: 300, height: 100 };
  const { driver, ask } = open(
    button("Below", { bounds: { ...bounds, width: 50 } }),
    button("Above", { bounds }),
  );
  driver.state = { pointer: { x: 20, y: 20 } };
  expect(await ask("pointed")).toMatchObject({ selector: "Above", element: { actions: ["press"] } });
  driver.state.under = { pid: 1 };
  expect(await ask("pointed")).toEqual({});
});
