import { expect, test } from "bun:test";
import {
  application,
  appWindow,
  button,
  chromium,
  element,
  panelService,
  safari,
  textEdit,
} from "../../simulator/index.ts";
import { failureOf, oneWindowApp, useMac } from "./support.ts";

const open = useMac();
const withPanel = (more = {}) => open({ apps: [{ ...textEdit(), ...more }, safari(), panelService()] });

async function pressInMenuBar(driver, where, label) {
  const item = await where.on(label, { root: await driver.menuBar(where), reach: "hidden" });
  await driver.perform({ ...item, action: "press" });
}

test.each([false, true])(
  "a Save panel in another process is its owner's sheet (focused itself: %p)",
  async (focusesSheets) => {
    const { view, driver, mac } = withPanel({ focusesSheets });
    const document = await view("TextEdit");
    const { app } = document;
    await pressInMenuBar(driver, document, "Save…");
    expect((await driver.windows(app)).items).toMatchObject([
      { id: 202, kind: "sheet", modal: true, blocks: 201, focused: true },
      { id: 201, kind: "main", focused: false },
    ]);
    expect((await driver.apps()).items.map(({ name }) => name)).toEqual(["TextEdit", "Safari"]);
    const owner = { pid: app.pid, windowId: 202 };
    expect(await driver.inputState({ app, at: { x: 500, y: 300 } })).toMatchObject({
      focus: owner,
      under: owner,
    });
    expect((await document.tree()).nodes.map(({ name }) => name)).not.toContain("Save");

    const panel = await view("TextEdit");
    expect((await driver.focusedNode(panel)).labelledBy).toBe("Save As:");
    expect((await driver.capture(panel)).bounds).toEqual(panel.window.bounds);
    await driver.perform({ ...(await panel.on("Save")), action: "press" });
    expect(mac.events({ id: "save" })).toHaveLength(1);
    expect((await driver.windows(app)).items).toMatchObject([{ id: 201, focused: true }]);
  },
);

test.each([
  [{ claimedWindowId: 201 }, { id: 203, bounds: { x: 500, width: 300 } }],
  [
    { hidesWindowId: true, margin: 40 },
    { id: 203, bounds: { x: 460, width: 380 } },
  ],
  [{ hidesWindowId: true, margin: 150 }, { bounds: { x: 500, width: 300 } }],
])("a sheet with %j still blocks its window, and can be answered", async (quirk, expected) => {
  const { view, driver, mac } = open({ apps: [textEdit()] });
  mac.change("close-sheet", { absent: false, ...quirk });
  const sheet = await view("TextEdit");
  const { items } = await driver.windows(sheet.app);
  expect(items).toMatchObject([{ ...expected, kind: "sheet", blocks: 201 }, { id: 201 }]);
  expect(items[0].id).toBe(sheet.window.id);
  if (expected.id) expect((await driver.capture(sheet)).bounds).toEqual(sheet.window.bounds);
  else expect(await failureOf(driver.capture(sheet))).toMatchObject({ code: "WINDOW_NOT_FOUND" });
  await driver.perform({ ...(await sheet.on("Cancel")), action: "press" });
  expect((await driver.windows(sheet.app)).items).toMatchObject([{ id: 201 }]);
});

test("a Save panel is found behind other apps, and is not theirs", async () => {
  const { view, driver, mac } = withPanel();
  const [editor, browser] = [await view("TextEdit"), await view("Safari")];
  mac.change("save-panel", { absent: false });
  const { under } = await driver.inputState({ app: browser.app, at: { x: 500, y: 300 } });
  expect(under.pid).toBe(panelService().pid);
  mac.change("desktop", { front: "Safari" });
  expect((await driver.windows(editor.app)).items.map(({ kind }) => kind)).toEqual(["sheet", "main"]);
});

test("an open menu is a popup in front, and goes when it is closed", async () => {
  const { view, driver } = withPanel();
  await pressInMenuBar(driver, await view("TextEdit"), "File");
  const menu = await view("TextEdit");
  expect(menu.window.kind).toBe("popup");
  expect((await menu.tree()).nodes.map(({ name }) => name)).toEqual(["", "Close", "Save…"]);
  await driver.commandWindow({ ...menu, verb: "close" });
  expect((await driver.windows(menu.app)).items).toHaveLength(1);
});

test("the Apple menu is flagged when it is open, too", async () => {
  const { view, driver } = withPanel();
  await pressInMenuBar(driver, await view("TextEdit"), "Apple");
  const { nodes } = await (await view("TextEdit")).tree();
  expect(nodes.map(({ systemMenu }) => systemMenu)).toEqual([true, true, true]);
});

test("a popover is a window of its own", async () => {
  const popover = element("AXPopover", [700, 200, 300, 200], {
    windowId: 2,
    children: [button("Done", [900, 300, 60, 20])],
  });
  const { view } = open({
    apps: [oneWindowApp([button("Info", [700, 170, 60, 20], { children: [popover] })])],
  });
  const { window, on, describe } = await view("Demo");
  expect(window).toMatchObject({ id: 2, kind: "dialog", modal: false });
  expect((await describe(await on("Done"))).visibility).toBe("showing");
});

test("windows on another Space are said to be there, and focus fetches the main one", async () => {
  const windows = ["One", "Two"].map((title, index) =>
    appWindow(title, index + 1, [0, 30, 400, 300], [], { otherSpace: true }),
  );
  const { view, driver } = open({
    apps: [safari(), application("Demo", "org.example.demo", 5_000_100, windows)],
  });
  const where = await view("Demo");
  expect(await driver.windows(where.app)).toMatchObject({
    items: [{ title: "One", onScreen: false, unreadable: "it is on another Space" }],
    warnings: [expect.stringContaining("another Space")],
  });
  await driver.commandWindow({ ...where, verb: "focus" });
  expect((await view("Demo")).window).toMatchObject({ focused: true, onScreen: true, unreadable: undefined });
});

test("without the private call, a window gets its id from its place", async () => {
  const { view, mac } = open({ apps: [safari()] });
  mac.change("safari-window", { hidesWindowId: true });
  expect((await view("Safari")).window.id).toBe(101);
});

test("each window verb does what it says", async () => {
  const { view, driver } = open({ apps: [safari(), textEdit()] });
  const after = async (command) => {
    await driver.commandWindow({ ...(await view("TextEdit")), ...command });
    return (await view("TextEdit")).window;
  };
  expect((await after({ verb: "move", position: { x: -20, y: 40 } })).bounds).toEqual({
    x: -20,
    y: 40,
    width: 600,
    height: 400,
  });
  expect((await after({ verb: "resize", size: { width: 500, height: 300 } })).bounds).toMatchObject({
    width: 500,
    height: 300,
  });
  expect(await after({ verb: "minimize" })).toMatchObject({ minimized: true, onScreen: false });
  expect(await after({ verb: "restore" })).toMatchObject({ minimized: false, focused: false });
  await after({ verb: "minimize" });
  expect(await after({ verb: "focus" })).toMatchObject({ minimized: false, focused: true });
  expect(await after({ verb: "close" })).toBeUndefined();
});

test("Chrome's enhanced interface is off just while its window moves", async () => {
  const { view, driver, mac } = open({ apps: [chromium()] });
  const where = await view("Chromium");
  await where.tree();
  mac.clear();
  await driver.commandWindow({ ...where, verb: "move", position: { x: 5, y: 50 } });
  expect(mac.events().map(({ attribute, value }) => [attribute, value])).toEqual([
    ["AXEnhancedUserInterface", false],
    ["AXPosition", [5, 50]],
    ["AXEnhancedUserInterface", true],
  ]);
});

test.each([1, 2])("a capture at scale %d has that many pixels to a point", async (scale) => {
  const { view, driver } = open({ apps: [safari()], scale });
  const where = await view("Safari");
  const capture = await driver.capture(where);
  const size = { width: 900 * scale, height: 640 * scale };
  expect(capture).toMatchObject({ ...size, bounds: where.window.bounds });
  expect(await new Bun.Image(capture.image).metadata()).toMatchObject(size);
});

test("a capture that never calls back is abandoned, and the next one works", async () => {
  const { view, driver, mac } = open({ apps: [safari()], captureHangs: true });
  const where = await view("Safari");
  expect(await failureOf(driver.capture(where))).toMatchObject({ code: "CAPTURE_FAILED" });
  mac.change("desktop", { captureHangs: false });
  expect((await driver.capture(where)).width).toBe(1800);
});

test("an app's name captures no other app's window", async () => {
  const { view, driver } = withPanel();
  const [{ app }, { window }] = [await view("TextEdit"), await view("Safari")];
  expect(await failureOf(driver.capture({ app, window }))).toMatchObject({ code: "WINDOW_NOT_FOUND" });
});
