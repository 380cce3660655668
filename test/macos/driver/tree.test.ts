import { expect, test } from "bun:test";
import {
  button,
  chromium,
  element,
  group,
  inPage,
  safari,
  staticText,
  textEdit,
  textField,
} from "../../simulator/index.ts";
import { oneWindowApp, sketch, useMac } from "./support.ts";

const open = useMac();
const box = [20, 100, 100, 20];
const names = ({ nodes }) => nodes.map(({ name }) => name);

test("Safari's page is in the very first tree, though it comes late", async () => {
  const { view } = open({ apps: [safari()] });
  expect(sketch((await (await view("Safari")).tree()).nodes)).toEqual([
    "window Example",
    "  toolbar",
    "    button Go back",
    "    textField Address",
    "    button Reload",
    "  group",
    "    scrollArea",
    "      document Example",
    "        heading Example Domain",
    "          staticText Example Domain",
    "        textField Email",
    "        button Sign up",
    "  button Close window",
  ]);
});

test.each([
  ["Chrome", false, "AXEnhancedUserInterface"],
  ["Electron", true, "AXManualAccessibility"],
])("%s is asked for its page once, in the way that it takes", async (_, electron, attribute) => {
  const { view, mac } = open({ apps: [chromium({ electron })] });
  const { tree } = await view("Chromium");
  expect(names(await tree())).toContain("Sign up");
  expect(names(await tree())).not.toContain("Footer");
  expect(mac.events({ event: "set" })).toMatchObject([{ attribute, value: true }]);
});

test("other apps are not switched to the enhanced interface, and an empty area is waited for only once", async () => {
  const app = oneWindowApp([group([0, 60, 800, 500], [])], { settable: ["AXEnhancedUserInterface"] });
  const { view, mac, roundTrips } = open({ apps: [app] });
  const { tree } = await view("Demo");
  await tree();
  roundTrips.length = 0;
  await tree();
  expect(roundTrips).toEqual([["walk"]]);
  expect(mac.events()).toEqual([]);
});

test("what a page holds is flagged for as long as it loads, in a tree and alone", async () => {
  const { view, mac } = open({ apps: [safari()] });
  const page = mac.get("viewport").children[0].id;
  mac.change(page, { AXLoaded: false });
  const { tree, on, describe } = await view("Safari");
  const loading = async () => (await tree()).nodes.filter((node) => node.loading).map(({ role }) => role);
  expect(await loading()).toEqual(["document", "heading", "staticText", "textField", "button"]);
  expect((await describe(await on("Sign up"))).loading).toBe(true);
  mac.change(page, { AXLoaded: true });
  expect(await loading()).toEqual([]);
});

test("what is scrolled out of view is flagged, reachable, and can be brought in", async () => {
  const { view, driver } = open({ apps: [safari()] });
  const { tree, on, describe } = await view("Safari");
  expect((await tree()).nodes.filter(({ clipped }) => clipped)).toMatchObject([{ role: "document" }]);
  const footer = await on("Footer");
  expect((await describe(footer)).visibility).toBe("scrolled");
  await driver.scrollIntoView(footer);
  expect((await describe(footer)).visibility).toBe("showing");
});

test.each([
  [
    { AXRole: "AXCheckBox", AXSubrole: "AXSwitch", AXValue: 1 },
    { role: "switch", checked: true, value: undefined },
  ],
  [
    { AXRole: "AXCheckBox", AXSubrole: "AXToggle", AXValue: 1, AXDOMIdentifier: "" },
    { role: "button", checked: true, value: undefined },
  ],
  [
    { AXRole: "AXCheckBox", AXValue: 2 },
    { role: "checkbox", checked: false },
  ],
  [
    { AXRole: "AXRadioButton", AXSubrole: "AXTabButton", AXValue: true },
    { role: "tab", selected: true },
  ],
  [
    { AXRole: "AXDisclosureTriangle", AXValue: 0 },
    { role: "button", expanded: false },
  ],
  [
    { AXRole: "AXSlider", AXValue: 0.25, AXMinValue: 0, AXMaxValue: 1 },
    { value: "0.25", range: { min: 0, max: 1 } },
  ],
  [
    { AXRole: "AXStaticText", AXDescription: "display", AXValue: "42" },
    { name: "display", value: "42" },
  ],
  [
    { AXRole: "AXTextField", AXValue: "fixed" },
    { role: "textField", editable: false },
  ],
  [
    { AXRole: "AXButton", AXTitle: "OK", AXIdentifier: "_NS:9", refusesBatches: true },
    { name: "OK", identifier: undefined },
  ],
  [
    { AXRole: "AXImage", AXDescription: "Logo", actions: ["AXPress"] },
    { role: "image", actions: ["press"] },
  ],
  [
    { AXRole: "AXMadeUp", AXTitle: 7, AXValue: [1, 2] },
    { role: "other", nativeRole: "AXMadeUp", name: "" },
  ],
])("%j reads as %j, in a tree and alone", async (native, expected) => {
  const { view } = open({ apps: [oneWindowApp([{ frame: box, ...native }])] });
  const { tree, describe } = await view("Demo");
  const node = (await tree()).nodes[1];
  expect(node).toMatchObject(expected);
  expect(await describe(node)).toMatchObject(expected);
});

test("a password gives away neither its text nor its length", async () => {
  const field = textField("hunter2", box, { AXTitle: "Password", AXSubrole: "AXSecureTextField" });
  const { view, driver } = open({ apps: [oneWindowApp([field])] });
  const { on, describe } = await view("Demo");
  const password = await on("Password");
  expect(await describe(password)).toMatchObject({ secure: true, value: undefined });
  expect(await driver.text({ ...password, maxLength: 100 })).toBeNull();
});

test("long text is cut in a tree, even inside a surrogate pair, and whole when read", async () => {
  const text = "😀".repeat(5_000);
  const { view, driver } = open({ apps: [oneWindowApp([textField(text, box, { AXTitle: "Long" })])] });
  const { on, describe } = await view("Demo");
  const field = await on("Long");
  expect((await describe(field)).value).toHaveLength(1_001);
  expect(await driver.text({ ...field, maxLength: 10_000 })).toEqual({
    text,
    selection: { location: 10_000, length: 0 },
  });
  expect(await driver.text({ ...field, maxLength: 4 })).toMatchObject({ text: "😀😀", cut: true });
});

test("each bound of a walk is held and flagged", async () => {
  const { tree } = await open({ apps: [safari()] }).view("Safari");
  expect((await tree()).cut).toBeUndefined();
  expect(await tree({ maxNodes: 3 })).toMatchObject({ nodes: { length: 3 }, cut: "nodes" });
  expect(await tree({ maxDepth: 1 })).toMatchObject({ nodes: { length: 4 }, cut: "depth" });
  expect(await tree({ budgetMs: 0 })).toMatchObject({ nodes: { length: 1 }, cut: "time" });
});

test("cells straight in a table get rows, which can be read again", async () => {
  const cell = (text, column, row) => {
    const frame = [100 * column, 100 + 20 * row, 100, 20];
    return element("AXCell", frame, { id: text, children: [staticText(text, frame)] });
  };
  const cells = [cell("Ada", 0, 0), cell("36", 1, 0), cell("Alan", 0, 1), cell("41", 1, 1)];
  const { view, mac } = open({
    apps: [oneWindowApp([element("AXTable", [0, 100, 200, 40], { children: cells })])],
  });
  const { tree, describe } = await view("Demo");
  const [, row] = (await tree()).nodes.filter(({ role }) => role === "row");
  expect(sketch((await tree({ root: row.ref })).nodes)).toEqual([
    "row",
    "  cell Alan",
    "    staticText Alan",
    "  cell 41",
    "    staticText 41",
  ]);
  expect((await describe(row)).bounds).toEqual({ x: 0, y: 120, width: 200, height: 20 });
  mac.change("41", { absent: true });
  expect(await describe(row)).toBeNull();
});

test("a web button that holds a control offers no press, which WebKit would give to that control", async () => {
  const card = inPage(button("Card", box, { children: [button("Delete", box)] }));
  const { on, describe } = await open({ apps: [oneWindowApp([card])] }).view("Demo");
  expect((await describe(await on("Card"))).actions).not.toContain("press");
  expect((await describe(await on("Delete"))).actions).toContain("press");
});

test("the focused control is found in an app that does not name it", async () => {
  const { view, driver, mac } = open({ apps: [safari()] });
  const where = await view("Safari");
  await where.tree();
  expect((await driver.focusedNode(where)).name).toBe("Sign up");
  mac.change("Safari", { hidesFocus: true });
  expect((await driver.focusedNode(where)).name).toBe("Sign up");
});

test("the menu bar has shortcuts, and the Apple and Services menus are flagged in any language", async () => {
  const app = textEdit();
  const [apple, own] = app.children[1].children;
  apple.AXTitle = "";
  own.children[0].children[1].AXTitle = "Gwasanaethau";
  const { view, driver } = open({ apps: [app] });
  const where = await view("TextEdit");
  const { nodes } = await where.tree({ root: await driver.menuBar(where), reach: "hidden" });
  const notes = nodes.map(({ systemMenu, shortcut }) => (systemMenu ? " !" : shortcut ? ` ${shortcut}` : ""));
  expect(sketch(nodes).map((line, index) => line + notes[index])).toEqual([
    "menuBar",
    "  menu !",
    "    menuItem About This Mac !",
    "    menuItem Shut Down… !",
    "  menu TextEdit",
    "    menuItem About TextEdit",
    "    menu Gwasanaethau !",
    "      menuItem New Terminal at Folder !",
    "    separator",
    "    menuItem Hide TextEdit cmd+h",
    "  menu File",
    "    menuItem Close cmd+w",
    "    menuItem Save… cmd+s",
  ]);
});
