// Each kind of command through the whole chain, on an app that starts behind another.
import { expect, test } from "bun:test";
import { fixtureApp } from "../../simulator/fixture-app.ts";
import { safari, textEdit } from "../../simulator/index.ts";
import { openMac } from "../support/mac.ts";

const TEXT = "ÀÉÑ ß 👩‍💻 你好";
const COPIED = [{ "public.utf8-plain-text": btoa("copied earlier") }];

async function openFixture(more = {}) {
  const mac = await openMac({ apps: [textEdit(), fixtureApp()], allow: ["org.example.fixture"], ...more });
  const on = (...args) => mac.json([...args, "--app", "Fixture"]);
  const values = (id, attribute = "AXValue") =>
    mac.events({ event: "set", id, attribute }).map(({ value }) => value);
  return Object.assign(mac, { on, values });
}

test("text is entered so that the app notices, and the clipboard is given back", async () => {
  await using mac = await openFixture({ pasteboard: COPIED });
  const edits = () => mac.events({ event: "edit" }).map(({ id, value }) => [id, value]);
  expect(await mac.on("type", "Notes", TEXT)).toMatchObject({ verified: true, took_focus: true });
  await mac.on("select", "Notes", "你好");
  await mac.on("insert", "end");
  await mac.on("key", "backspace");
  await mac.on("type", "Notes", "");
  expect(edits()).toEqual([TEXT, "ÀÉÑ ß 👩‍💻 end", "ÀÉÑ ß 👩‍💻 en", ""].map((value) => ["Notes", value]));
  expect(mac.events({ event: "pasteboard" }).at(-1).items).toEqual(COPIED);
});

test("under secure input a password is still filled, and other text is refused", async () => {
  await using mac = await openFixture({ secureInput: textEdit().pid });
  await mac.on("type", "Password", "s3cret", "--secure");
  expect(mac.values("Password")).toEqual(["s3cret"]);
  const { code, json } = await mac.run(["type", "Name", "Ada", "--app", "Fixture", "--json"]);
  expect([code, json.error.code, mac.values("Name")]).toEqual([3, "SECURE_INPUT", []]);
});

test("set reaches a checkbox, a slider, a pop-up button, a row and a tab", async () => {
  await using mac = await openFixture();
  await mac.on("set", "Subscribe", "on");
  await mac.on("set", "Volume", "70");
  await mac.on("set", "Colour", "Blue");
  await mac.on("set", "People", "Person 30");
  await mac.on("set", "tabList", "Advanced");
  expect(["Subscribe", "Volume", "Colour", "Advanced"].map((id) => mac.values(id))).toEqual([
    [1],
    [70],
    ["Blue"],
    [1],
  ]);
  expect(mac.values("People", "AXSelectedRows")).toEqual([["Person 30"]]);
});

test("a press that runs a modal dialog returns, and the dialog blocks its window until it is answered", async () => {
  await using mac = await openFixture();
  expect(await mac.on("click", "Open dialog")).toMatchObject({ opened: { window_title: "Confirm" } });
  const blocked = await mac.run([
    "click",
    "Other",
    "--app",
    "Fixture",
    "--window",
    "1",
    "--timeout",
    "0s",
    "--json",
  ]);
  expect([blocked.code, blocked.json.error.code]).toEqual([3, "TARGET_BLOCKED"]);
  await mac.on("click", "OK");
  await mac.on("click", "Other");
  expect(mac.presses()).toEqual(["Open dialog", "OK", "Other"]);
});

test("the pointer reaches what is scrolled away and covered, and drags", async () => {
  await using mac = await openFixture();
  await mac.on("click", 'staticText "Row 44"', "--kind", "double");
  await mac.on("drag", "Drag source", "Drop target");
  await mac.on("scroll", "down", "People");
  expect(mac.events({ event: "button" }).map(({ id, down }) => [id, down])).toEqual([
    ...[true, false, true, false].map((down) => ["Row 44", down]),
    ["Drag source", true],
    ["Drop target", false],
  ]);
  expect(mac.events({ event: "wheel" })[0].dy).toBeLessThan(0);
});

test("a table is read whole, a menu item runs, and the Apple menu is refused", async () => {
  await using mac = await openFixture();
  const { rows } = await mac.on("read", "People");
  expect([rows.length, rows[0], rows[50]]).toEqual([51, ["Person", "Age"], ["Person 50", "70"]]);
  await mac.json(["menu", "Fixture", "File", "Recent", "Second"]);
  expect((await mac.run(["menu", "Fixture", "Apple", "Shut Down…"])).code).toBe(3);
  expect(mac.presses()).toEqual(["Second"]);
});

test("the main line works from behind a terminal, with Safari's focus in its address field", async () => {
  await using mac = await openMac({ apps: [textEdit(), safari()] });
  mac.change("sign-up", { AXFocused: false });
  mac.change("address", { AXFocused: true });
  expect(
    await mac.shell("desktop observe Safari > snap.json && desktop click --snap snap.json"),
  ).toMatchObject({ code: 0 });
  expect(mac.events({ event: "button" }).map(({ id }) => id)).toEqual(["address", "address"]);
});

test("a page that has the focus itself is not clicked in its middle", async () => {
  const browser = safari();
  await using mac = await openMac({ apps: [browser] });
  mac.change("sign-up", { AXFocused: false });
  mac.change(mac.get("viewport").children[0].id, { AXFocused: true });
  const { code, stderr } = await mac.shell(
    "desktop observe Safari > snap.json && desktop click --snap snap.json",
  );
  expect([code, mac.events()]).toEqual([3, []]);
  expect(stderr).toContain("Sign up");
});
