import { expect, test } from "bun:test";
import { application, appWindow, LAYOUTS, safari, textEdit } from "../../simulator/index.ts";
import { failureOf, useMac } from "./support.ts";

const open = useMac();
const COMMAND_FLAG = 1 << 20;
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

function keysDown(mac) {
  const held = new Set();
  for (const { code, down } of mac.events({ event: "key" })) held[down ? "add" : "delete"](code);
  return [...held];
}

test.each(Object.keys(LAYOUTS))(
  "text arrives exactly under the %s layout, with Command held by the user",
  async (name) => {
    const { driver, mac } = open({ apps: [textEdit()], layout: LAYOUTS[name], heldFlags: COMMAND_FLAG });
    const text = `${ASCII}\nÀÉÑ ß 你好\t👩‍💻 e${"\u0301".repeat(25)}`;
    await driver.post([{ type: "text", text }]);
    expect(mac.events({ attribute: "AXValue" }).at(-1).value).toBe(text);
    expect(mac.events({ code: 36, down: true })).toHaveLength(1);
    expect(keysDown(mac)).toEqual([]);
  },
);

test.each([
  ["us", "a", ["command"], { code: 0, modifiers: ["command"] }],
  ["french", "a", ["command"], { code: 12, modifiers: ["command"] }],
  ["french", "1", ["command"], { code: 18, modifiers: ["command", "shift"] }],
  ["russian", "s", ["command"], { code: 1, modifiers: ["command"] }],
  ["russian", "c", ["control"], { code: 8, modifiers: ["control"] }],
  ["us", "+", ["command", "option"], { code: 24, modifiers: ["command", "option", "shift"] }],
  ["french", "delete", [], { code: 117, modifiers: [] }],
])("under the %s layout, %s with %j is the key %j", async (name, key, modifiers, expected) => {
  const { driver, mac } = open({ apps: [textEdit()], layout: LAYOUTS[name] });
  await driver.post([{ type: "chord", key, modifiers }]);
  expect(mac.events({ event: "key", down: true }).at(-1)).toMatchObject(expected);
  expect(mac.events({ event: "key" }).at(-1).modifiers).toEqual([]);
  expect(keysDown(mac)).toEqual([]);
});

test("a chord that the layout cannot make sends nothing, not even what came before it", async () => {
  const { driver, mac } = open({ apps: [textEdit()] });
  const events = [
    { type: "text", text: "a" },
    { type: "chord", key: "ж", modifiers: ["command"] },
  ];
  expect(await failureOf(driver.post(events))).toEqual({ code: "ACTION_UNSUPPORTED", notSent: true });
  expect(mac.events()).toEqual([]);
});

test("keys for one app are refused while another has the focus, and stop when another takes it", async () => {
  const { driver, mac } = open({ apps: [textEdit(), safari()] });
  const [editor, browser] = (await driver.apps()).items;
  const text = [{ type: "text", text: "a".repeat(8_000) }];
  expect(await failureOf(driver.post(text, browser))).toEqual({ code: "TARGET_CHANGED", notSent: true });
  const typing = failureOf(driver.post(text, editor));
  await mac.saw({ event: "edit" });
  mac.change("desktop", { front: "Safari" });
  expect(await typing).toEqual({ code: "TARGET_CHANGED", notSent: false });
  // macOS cannot check and post in one step, so the key that was on its way may still go astray.
  expect(mac.events({ id: "sign-up", down: true }).length).toBeLessThanOrEqual(1);
});

test("clicks count up, and the wheel turns the way that macOS means it", async () => {
  const { driver, mac } = open({ apps: [textEdit()] });
  const at = { x: 500, y: 400 };
  await driver.post([
    { type: "click", at, button: "right", count: 2 },
    { type: "wheel", at, dx: -1, dy: 2 },
  ]);
  expect(mac.events({ event: "button" }).map(({ button, down, clicks }) => [button, down, clicks])).toEqual([
    [1, true, 1],
    [1, false, 1],
    [1, true, 2],
    [1, false, 2],
  ]);
  expect(mac.events({ event: "wheel" })).toMatchObject([
    { ...at, dx: 3, dy: -3 },
    { dx: 0, dy: -3 },
  ]);
});

test.each([false, true])(
  "a point's window is the one that a click would reach (AppKit fails: %p)",
  async (hitTestFails) => {
    const faded = appWindow("Faded", 901, [0, 0, 1440, 900], [], { layer: 3, alpha: 0, clickThrough: true });
    const overlay = appWindow("Overlay", 900, [0, 0, 1440, 900], [], { layer: 20, clickThrough: true });
    const { driver } = open({
      apps: [
        textEdit(),
        safari(),
        application("Dock", "com.apple.dock", 5_000_900, [overlay]),
        application("Dimmer", "org.example.dimmer", 5_000_901, [faded]),
      ],
      hitTestFails,
    });
    const under = async (x, y) => (await driver.inputState({ at: { x, y } })).under?.windowId;
    expect([await under(500, 220), await under(150, 70), await under(1400, 880)]).toEqual([
      201,
      101,
      undefined,
    ]);
  },
);

test("when the host dies, the held button is let go and the typing stops with no key down", async () => {
  const { driver, mac, hangUp } = open({ apps: [textEdit()] });
  await driver.post([
    { type: "button", at: { x: 500, y: 400 }, button: "left", down: true },
    { type: "move", at: { x: 520, y: 410 } },
  ]);
  expect(mac.events({ event: "drag" })).toMatchObject([{ x: 520, y: 410 }]);
  const typing = failureOf(driver.post([{ type: "text", text: "A".repeat(8_000) }]));
  await mac.saw({ event: "key" });
  await hangUp();
  await typing;
  expect(mac.events({ event: "button" }).at(-1)).toMatchObject({ down: false, x: 520, y: 410 });
  expect(mac.events({ text: "A", down: true }).length).toBeLessThan(8_000);
  expect(keysDown(mac)).toEqual([]);
});

test("a held button can be let go after the screen has locked", async () => {
  const { driver, mac } = open({ apps: [textEdit()] });
  const button = { type: "button", at: { x: 500, y: 400 }, button: "left" };
  await driver.post([{ ...button, down: true }]);
  mac.change("desktop", { locked: true });
  await driver.post([{ ...button, down: false }]);
  expect(mac.events({ event: "button" }).map(({ down }) => down)).toEqual([true, false]);
});
