// What captures of real Macs and other tools' reports say, with the real host in front of the driver.
import { expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { finder } from "../../simulator/apple/finder.ts";
import { safari } from "../../simulator/apple/safari.ts";
import { controlCenter, dock, notificationCenter, statusApp } from "../../simulator/apple/system.ts";
import { openSimulatedHost } from "../../simulator/host.ts";
import {
  application,
  appWindow,
  button,
  element,
  group,
  inPage,
  staticText,
  systemSettings,
  textEdit,
  textField,
} from "../../simulator/index.ts";
import { oneWindowApp } from "./support.ts";

const box = (row) => [20, 70 + 30 * row, 200, 24];
const lines = ({ ui_elements }) => ui_elements.map(({ role, label = "" }) => `${role} ${label}`.trim());
const actions = (mac) =>
  mac.events({ event: "action" }).map(({ id, action }) => `${action.split("\n")[0]} ${id}`);

/** The first app is in front, and the last is the one that `on` speaks to. */
function open(apps, more = {}) {
  const app = apps.at(-1);
  const host = openSimulatedHost({ apps, allow: [app.bundleId], ...more });
  return Object.assign(host, { on: (op, fields = {}) => host.ask({ op, app: app.bundleId, ...fields }) });
}

test("an overlay is not the default window, a menu that is a window is, and a tooltip is none", async () => {
  const other = (id, windowId, frame, more) =>
    appWindow(id, windowId, frame, [], {
      id,
      neverMain: true,
      children: [],
      AXSubrole: "AXUnknown",
      ...more,
    });
  const app = oneWindowApp([button("Send", box(0))]);
  app.children.unshift(
    other("overlay", 2, [0, 0, 1440, 900], { AXSubrole: "AXStandardWindow", layer: 1000 }),
    other("tip", 3, [50, 50, 69, 18], { layer: 101 }),
    other("context", 4, [50, 50, 200, 300], { AXSubrole: "AXDialog", AXTitle: "", layer: 101, absent: true }),
    other("speck", 6, [0, 0, 1, 1], { AXMain: true }),
    other("palette", 5, [300, 200, 450, 47], { AXSubrole: "AXDialog", AXTitle: "", absent: true }),
  );
  await using host = open([textEdit(), app]);
  const kinds = async () =>
    (await host.on("windows")).windows.map(({ window_id, kind }) => [window_id, kind]);
  const observed = async () => (await host.on("observe")).target_receipt.window_id;
  expect([await kinds(), await observed()]).toEqual([
    [
      [2, "dialog"],
      [1, "main"],
    ],
    1,
  ]);
  host.mac.change("context", { absent: false });
  expect([(await kinds())[0], await observed()]).toEqual([[4, "popup"], 4]);
  host.mac.change("context", { absent: true });
  host.mac.change("palette", { absent: false });
  host.mac.change("Demo", { AXFocusedWindow: { ref: "palette" } });
  expect([(await kinds())[0], await observed()]).toEqual([[5, "popup"], 5]);
});

test("a mixed checkbox is pressed to switch it off, and a press that fails after working is done", async () => {
  const turnsInto = { AXPress: { error: -25200, set: { edit: { AXTitle: "Done" } } } };
  await using host = open([
    oneWindowApp([
      button("All", box(0), {
        id: "all",
        AXRole: "AXCheckBox",
        AXValue: 2,
        on: { AXPress: { set: { all: { AXValue: 0 } } } },
      }),
      button("Edit", box(1), { id: "edit", on: turnsInto }),
    ]),
  ]);
  expect((await host.on("observe")).ui_elements[0]).toMatchObject({ is_mixed: true });
  expect(await host.on("set", { label: "All", value: "off" })).toMatchObject({ verified: true });
  expect(await host.on("click", { label: "Edit" })).toMatchObject({ verified: true });
  expect(actions(host.mac)).toEqual(["AXPress all", "AXPress edit"]);
});

test("a field is left and entered again, so that the app takes its text, and may be replaced meanwhile", async () => {
  const model = {};
  function script(mac, { id, what, value }) {
    if (what === "commit") model[id] = value;
    if (id !== "old" || what !== "edit" || value !== "Lee") return;
    mac.change("old", { absent: true });
    mac.change("new", { absent: false, AXValue: value, AXFocused: true });
  }
  const fields = [
    textField("", box(0), { id: "first", AXDescription: "First" }),
    textField("", box(1), { id: "old", AXDescription: "Last" }),
    textField("", box(1), { id: "new", AXDescription: "Last", absent: true }),
  ];
  await using host = open([oneWindowApp(fields, { script })]);
  expect(await host.on("type", { label: "First", text: "Ada" })).toMatchObject({ verified: true });
  await host.on("insert", { text: "!" });
  expect([model, host.mac.events({ event: "edit" }).at(-1)]).toMatchObject([
    { first: "Ada" },
    { id: "first", value: "Ada!" },
  ]);
  expect(await host.on("type", { label: "Last", text: "Lee" })).toMatchObject({ verified: true });
});

test("a file is chosen in an Open panel that is a window", async () => {
  const opened = [];
  let path;
  function script(mac, { id, what, value }) {
    if (what === "command+shift+g") mac.change("go-to", { absent: false });
    if (id === "path" && what === "edit") path = value;
    if (id === "path" && what === "enter") mac.change("go-to", { absent: true });
    if (id === "open" && what === "AXPress" && opened.push(path)) mac.change("panel", { absent: true });
  }
  const field = textField("", box(2), { id: "path", AXIdentifier: "PathTextField", AXFocused: true });
  const parts = [
    button("Öffnen", box(8), { id: "open", AXIdentifier: "OKButton" }),
    element("AXSheet", [10, 100, 400, 100], { id: "go-to", windowId: 3, absent: true, children: [field] }),
  ];
  const app = oneWindowApp([], { script });
  const panel = { id: "panel", AXIdentifier: "open-panel", AXSubrole: "AXDialog", AXModal: true, layer: 8 };
  app.children.unshift(appWindow("Öffnen", 2, [0, 40, 600, 400], parts, panel));
  await using host = open([textEdit(), app]);
  expect(await host.on("choose", { path: import.meta.path })).toMatchObject({ verified: true });
  expect(opened).toEqual([import.meta.path]);
});

test("children are found where a container keeps them", async () => {
  const holder = (AXRole, childrenIn, row) =>
    element(AXRole, box(row), { childrenIn, children: [button(childrenIn, box(row))] });
  const places = [
    ["AXBrowser", "AXColumns"],
    ["AXScrollArea", "AXContents"],
    ["AXGroup", "AXChildrenInNavigationOrder"],
  ];
  await using host = open([oneWindowApp(places.map(([role, name], row) => holder(role, name, row)))]);
  expect(lines(await host.on("observe")).slice(0, 3)).toEqual(places.map(([, name]) => `button ${name}`));
});

test("in a page: links have addresses, a paragraph is one line, and a cover or a modal dialog stops a click", async () => {
  await using host = open([textEdit(), safari()]);
  const { mac } = host;
  const { ui_elements } = await host.on("observe");
  expect(ui_elements.flatMap(({ url }) => url ?? [])).toEqual([
    "https://example.com/",
    "https://example.com/more",
  ]);

  const words = [
    staticText("See ", [120, 300, 30, 20]),
    { ...mac.get("learn-more"), frame: [150, 300, 90, 20] },
  ];
  const paragraph = inPage(group([120, 300, 400, 20], words, { AXDOMIdentifier: "intro" }));
  const cover = inPage(
    group([100, 140, 900, 1400], [button("Accept", [800, 150, 80, 24])], {
      id: "cover",
      AXDescription: "Cookies",
    }),
  );
  mac.change("example-page", { children: [paragraph], hitsLate: true });
  expect((await host.on("read", { selector: "group[identifier=intro]" })).text).toBe("See Learn more");
  const before = await host.on("observe", { reusable: true });
  const click = (fields) =>
    host.ask({ op: "click", snapshot: before.snapshot_id, label: "Learn more", ...fields });

  mac.change("example-page", { children: [paragraph, cover] });
  expect((await click({ kind: "double" })).error).toMatchObject({
    code: "TARGET_OBSCURED",
    message: expect.stringContaining("Cookies"),
  });
  mac.change("cover", { AXSubrole: "AXApplicationDialog", prunesPage: true });
  expect((await click()).error.code).toBe("TARGET_BLOCKED");
  expect([
    mac.events({ event: "button" }),
    actions(mac).filter((each) => each.startsWith("AXPress")),
  ]).toEqual([[], []]);
});

test("Finder's rows have a depth, and expand and open in the background", async () => {
  const folder = mkdtempSync(join(tmpdir(), "finder-"));
  using _ = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
  mkdirSync(join(folder, "Trips/Rome"), { recursive: true });
  writeFileSync(join(folder, "notes.txt"), "");
  await using host = open([textEdit(), finder({ folder, places: [folder, join(folder, "Trips/Rome")] })]);
  const rows = async () =>
    (await host.on("find", { selector: "tree[identifier=ListView] > row" })).ui_elements.map(
      ({ level, is_expanded }) => [level, is_expanded],
    );
  const title = async () => (await host.on("windows")).windows[0].window_title;
  expect((await host.on("observe")).ui_elements.filter(({ is_focused }) => is_focused)).toMatchObject([
    { role: "tree" },
  ]);
  expect(await rows()).toEqual([
    [1, false],
    [1, undefined],
  ]);
  expect(await host.on("set", { selector: 'row "Trips"', value: "expanded" })).toMatchObject({
    verified: true,
  });
  expect(await rows()).toEqual([
    [1, true],
    [2, false],
    [1, undefined],
  ]);

  expect(await host.on("perform", { selector: 'row "Trips"', action: "confirm" })).toMatchObject({
    verified: true,
  });
  expect(await title()).toBe("Trips");
  expect(await host.on("click", { selector: 'tree "sidebar" > row "Rome"' })).toMatchObject({
    verified: true,
  });
  expect([
    await title(),
    host.mac.events({ event: "button" }),
    host.mac.events({ attribute: "AXFrontmost" }),
  ]).toEqual(["Rome", [], []]);
});

test("a window is maximized, restored and hidden, and names its document", async () => {
  const app = textEdit();
  await using host = open([app]);
  host.mac.change("document-window", { AXDocument: "file:///Users/me/a%20b.txt" });
  const after = async (op) => {
    expect(await host.on(op)).toMatchObject({ verified: true });
    return (await host.on("windows")).windows[0];
  };
  expect(await after("maximize")).toMatchObject({
    is_maximized: true,
    bounds: { x: 0, y: 24, width: 1440, height: 806 },
    document: "/Users/me/a b.txt",
  });
  expect((await after("restore")).bounds).toEqual({ x: 350, y: 200, width: 600, height: 400 });
  expect((await after("hide")).is_on_screen).toBe(false);
  expect((await after("restore")).is_on_screen).toBe(true);
});

test("an app without a window has its status items, which a real click reaches through Control Center", async () => {
  await using host = open([textEdit(), controlCenter(), statusApp()]);
  expect(lines(await host.on("observe"))).toEqual(["menu Status item", "button Usage"]);
  expect((await host.on("menu", { path: ["Status item", "Pause Syncing"] })).error).toBeUndefined();
  expect(actions(host.mac)).toEqual(["AXPress pause"]);
  expect((await host.on("click", { label: "Usage" })).error).toBeUndefined();
  expect(lines(await host.on("observe"))).toEqual(["staticText 3 GB used"]);
});

test("the Dock shows and presses only the icons of allowed apps", async () => {
  const [editor, browser, settings] = [textEdit(), safari(), systemSettings()];
  await using host = open([editor, browser, settings, dock({})]);
  const icons = Object.fromEntries([editor, browser, settings].map(({ AXTitle, path }) => [AXTitle, path]));
  host.mac.change("Dock", { children: dock(icons).children });
  host.allow("com.apple.dock", editor.bundleId, settings.bundleId);
  const snapshot = await host.on("observe", { reusable: true });
  expect(snapshot.ui_elements).toMatchObject([{ role: "button", label: "TextEdit", value: "3" }]);
  const attempts = [
    ["click", { label: "Safari", timeout_ms: 0 }],
    ["click", { label: "System Settings", timeout_ms: 0 }],
    ["click", { at: { x: 490, y: 860 } }],
    ["click", { at: { x: 610, y: 860 } }],
    ["key", { chords: ["enter"] }],
    ["screenshot"],
    ["report"],
  ];
  const codes = [];
  for (const [op, fields] of attempts) codes.push((await host.on(op, fields)).error?.code);
  expect(codes).toEqual([
    "ELEMENT_NOT_FOUND",
    "ELEMENT_NOT_FOUND",
    "APP_NOT_ALLOWED",
    ...Array(4).fill("ACTION_UNSUPPORTED"),
  ]);
  expect(host.mac.events()).toEqual([]);

  const click = () => host.ask({ op: "click", snapshot: snapshot.snapshot_id, label: "TextEdit" });
  await click();
  host.allow("com.apple.dock");
  expect([(await click()).error.code, actions(host.mac)]).toEqual([
    "SNAPSHOT_STALE",
    ["AXPress icon TextEdit"],
  ]);
});

test("only the banners of allowed apps are read and closed", async () => {
  const banners = [
    ["TextEdit", "Saved", "notes.txt"],
    ["Messages", "Bank", "Your code is 1234"],
    ["Unknown", "Hello", "there"],
  ];
  const messages = application("Messages", "com.apple.MobileSMS", 5_000_020, []);
  await using host = open([textEdit(), messages, notificationCenter(banners)]);
  host.allow("com.apple.notificationcenterui", "com.apple.TextEdit");
  expect(lines(await host.on("observe"))).toEqual([
    "group TextEdit, Saved, notes.txt",
    "staticText Saved",
    "staticText notes.txt",
  ]);
  expect(JSON.stringify(await host.on("read"))).not.toMatch(/1234|Hello|Dentist/);
  await host.on("perform", { selector: 'group "TextEdit, Saved, notes.txt"', action: "Close" });
  expect(actions(host.mac)).toEqual(["Name:Close banner TextEdit"]);
});
