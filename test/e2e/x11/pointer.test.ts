import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { until, useDesktop } from "../../support/desktop.ts";
import {
  AT_REST,
  activePid,
  centre,
  cover,
  decode,
  geometry,
  inApp,
  inputState,
  output,
  windowOf,
} from "./display.ts";

const SCREEN = { x: 0, y: 0, width: 1280, height: 800 };

const desktop = useDesktop({ allow: Object.values(FIXTURE_IDS) });
let app;
let other;
afterEach(() => Promise.all([app?.stop(), other?.stop()]));

const point = ({ x, y }) => `${x},${y}`;
const middleOf = async (control) => point(centre(await app.command("bounds", { control })));

describe("on GTK3", () => {
  beforeEach(async () => {
    app = await startFixture("gtk3", { env: desktop.env });
    await desktop.json(["wait", "Press me", ...inApp(app)]);
  });

  test("a click by point reaches its covered window, and the cover gets nothing", async () => {
    other = await cover(desktop, SCREEN);
    const result = await desktop.json(["click", "--at", await middleOf("Press me"), ...inApp(app)]);
    await app.saw({ event: "press", control: "Press me" });
    expect(result.took_focus).toBe(true);
    expect(other.lines).not.toContain("click");
  });

  test("under a window that stays on top, it is refused", async () => {
    other = await cover(desktop, SCREEN, "--on-top");
    const { json } = await desktop.run([
      "click",
      "--at",
      await middleOf("Press me"),
      "--json",
      ...inApp(app),
    ]);
    expect([json.outcome, json.error.code]).toEqual(["refused", "TARGET_OBSCURED"]);
    expect(other.lines).not.toContain("click");
    expect(app.events({ event: "pointer" })).toEqual([]);
  });

  test("keys reach a covered window, and the cover gets none", async () => {
    other = await cover(desktop, SCREEN);
    await desktop.json(["key", "ctrl+n", ...inApp(app)]);
    await app.saw({ event: "menu", control: "New" });
    expect(other.lines).not.toContain("key");
  });

  test.each([
    ["a screen locker", SCREEN, "SCREEN_LOCKED"],
    ["another app's menu", { x: 0, y: 0, width: 30, height: 30 }, "FOCUS_FAILED"],
  ])("while %s holds the keyboard, it gets no key and no click", async (_, area, code) => {
    other = await cover(desktop, area, "--grab");
    for (const action of [
      ["key", "x"],
      ["click", "--at", await middleOf("Press me")],
    ]) {
      const { json } = await desktop.run([...action, "--json", ...inApp(app)]);
      expect([json.outcome, json.error.code]).toEqual(["refused", code]);
    }
    expect(other.lines.filter((line) => line !== "lost focus")).toEqual([]);
  });

  test("while the user holds a button in another app, that app gets no click", async () => {
    const at = await middleOf("Press me");
    other = await cover(desktop, { x: 1100, y: 600, width: 150, height: 150 });
    await output(desktop, "xdotool", "mousemove", 1150, 650, "mousedown", 2);
    await until(() => other.lines.includes("click"));
    const { json } = await desktop.run(["click", "--at", at, "--timeout", "300ms", "--json", ...inApp(app)]);
    const { buttons } = await inputState(desktop);
    await output(desktop, "xdotool", "mouseup", 2);
    expect([json.outcome, buttons]).toEqual(["refused", [2]]);
    expect(other.lines.filter((line) => line === "click")).toHaveLength(1);
  });

  test("a menu opens, and its item runs, by point", async () => {
    const clickByPoint = async (selector) => {
      const [{ bounds }] = (await desktop.json(["wait", selector, ...inApp(app)])).ui_elements;
      await desktop.json(["click", "--at", point(centre(bounds)), ...inApp(app)]);
    };
    await clickByPoint('menu "File"');
    await clickByPoint('menuItem "New"');
    await app.saw({ event: "menu", control: "New" });
  });

  test("hovering the same point twice returns both times", async () => {
    const at = await middleOf("Other");
    for (const _ of [1, 2])
      expect((await desktop.json(["hover", "--at", at, ...inApp(app)])).outcome).toBe("completed");
    await app.saw({ event: "hover", control: "Other" });
    expect(await output(desktop, "xdotool", "getmouselocation")).toStartWith(`x:${at.replace(",", " y:")} `);
  });

  test("a held modifier is let go before a click", async () => {
    await output(desktop, "xdotool", "keydown", "ctrl");
    await desktop.json(["click", "--at", await middleOf("Press me"), ...inApp(app)]);
    await app.saw({ event: "press", control: "Press me" });
    expect(await inputState(desktop)).toEqual(AT_REST);
  });

  test("a drag drops its payload and lets go", async () => {
    await desktop.json(["drag", "Drag source", "Drop target", ...inApp(app)]);
    await app.saw({ event: "drop", text: "payload" });
    expect(await inputState(desktop)).toEqual(AT_REST);
  });
});

test("pressing a button in Chromium leaves the focus and the pointer with the user", async () => {
  app = await startFixture("chromium", { env: desktop.env });
  await desktop.json(["wait", "Press me", "--timeout", "20s", ...inApp(app)]);
  other = await cover(desktop, { x: 1100, y: 600, width: 150, height: 150 });
  const pointer = await output(desktop, "xdotool", "getmouselocation");
  await desktop.json(["screenshot", String(app.pid), "-o", "chromium.png"]);
  const result = await desktop.json(["click", "Press me", ...inApp(app)]);
  await app.saw({ event: "press", control: "Press me" });
  expect(result.took_focus).toBeFalsy();
  expect(await activePid(desktop)).toBe(other.pid);
  expect(other.lines).toEqual([]);
  expect(await output(desktop, "xdotool", "getmouselocation")).toBe(pointer);
});

test("double and triple clicks reach Chromium as such", async () => {
  app = await startFixture("chromium", { env: desktop.env });
  await desktop.json(["wait", "Press me", "--timeout", "20s", ...inApp(app)]);
  for (const [kind, control, counts] of [
    ["triple", "Press me", [1, 2, 3]],
    ["double", "Other", [1, 2]],
  ]) {
    await desktop.json(["click", control, "--kind", kind, ...inApp(app)]);
    await until(() => app.events({ event: "clicks", control }).length === counts.length);
    expect(app.events({ event: "clicks", control }).map(({ count }) => count)).toEqual(counts);
  }
});

describe.each([
  ["chromium", { args: ["--force-device-scale-factor=2", "--window-size=620,390"] }],
  ["gtk3", { scaling: { GDK_SCALE: "2" } }],
  ["qt", { scaling: { QT_SCALE_FACTOR: "2" } }],
])("%s at twice the scale", (toolkit, { args, scaling }) => {
  test("a pixel of the screenshot, and an element, are where the pointer lands", async () => {
    app = await startFixture(toolkit, { env: { ...desktop.env, ...scaling }, args });
    const [{ bounds }] = (await desktop.json(["wait", "Other", "--timeout", "20s", ...inApp(app)]))
      .ui_elements;
    await desktop.json(["hover", "Press me", ...inApp(app)]);
    await app.saw({ event: "hover", control: "Press me" });

    const snapshot = await desktop.json(["observe", String(app.pid), "--screenshot", "scaled.png"]);
    const picture = decode(await Bun.file(desktop.path("scaled.png")).bytes());
    const window = await geometry(desktop, await windowOf(desktop, app));
    const scale = picture.width / window.width;
    const { x, y } = centre(bounds);
    const pixel = { x: Math.round((x - window.x) * scale), y: Math.round((y - window.y) * scale) };
    await desktop.json(["click", "--pixel", point(pixel), "--snap", snapshot.snapshot_id]);
    await until(() => app.events({ event: "press" }).length > 0, "a press");
    expect(app.events({ event: "press" })).toMatchObject([{ control: "Other" }]);
  });
});
