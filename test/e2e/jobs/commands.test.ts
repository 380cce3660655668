import { afterEach, expect, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { launchFeatherpad, launchMousepad } from "../../support/apps.ts";
import { until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({
  allow: ["org.xfce.mousepad", "featherpad", "gtk3-widget-factory", "org.gtk.WidgetFactory4"],
  size: "1600x1000",
});

let app;
afterEach(() => app?.stop());

const act = (...args) => desktop.json([...args, "--app", String(app.pid), "--timeout", "30s"]);
const menu = (...titles) => desktop.json(["menu", String(app.pid), ...titles, "--timeout", "30s"]);
const observe = (...flags) => desktop.json(["observe", String(app.pid), ...flags]);
const lines = ({ ui_elements }) => ui_elements.map(({ role, label }) => (label ? `${role} ${label}` : role));
const saved = (text) => until(() => readFileSync(app.file, "utf8") === text, `the file to hold ${text}`);

test.each([
  ["Mousepad", launchMousepad],
  ["FeatherPad", launchFeatherpad],
])("%s is edited through its context menu, and reads whole", async (_, launch) => {
  const long = "A line of the text.\n".repeat(2_000);
  app = await launch(desktop, long);
  const editor = "textField [nth=1]";
  await until(async () => (await act("read", editor)).text === long, "the whole text");

  expect((await act("click", editor, "--kind", "right")).opened.kind).toBe("popup");
  await act("click", 'menuItem "Select All"');
  await act("insert", "new\n");
  await menu("File", "Save");
  await saved("new\n");
});

test("a file far down Qt's dialog is scrolled to and opened", async () => {
  const folder = desktop.path("many");
  mkdirSync(folder);
  for (let n = 100; n < 200; n++) writeFileSync(`${folder}/${n}.txt`, `File ${n}`);
  app = await launchFeatherpad(desktop);
  await menu("File", "Open");
  await act("type", "File name", folder);
  await act("click", 'button "Open"');
  await act("wait", 'cell "100.txt"');
  await act("click", 'cell "190.txt"', "--kind", "double");
  await act("wait", "textField", "--value", "File 190");
  await act("wait", 'tab "190.txt" [selected]');

  const { menus } = await desktop.json(["menus", String(app.pid)]);
  const shortcutOf = (title) => menus.find(({ path }) => path.at(-1) === title).shortcut;
  expect([shortcutOf("New"), shortcutOf("Clear")]).toEqual(["ctrl+n", undefined]);
});

test("a menu item that needs the focus is chosen from the background", async () => {
  app = await launchMousepad(desktop, "quiet");
  await act("wait", "textField [focused]");
  const other = await launchFeatherpad(desktop);
  await desktop.json(["wait", "textField [focused]", "--app", String(other.pid), "--timeout", "30s"]);
  expect(await menu("Edit", "Select All")).toMatchObject({ took_focus: true });
  await other.stop();
  await menu("Edit", "Convert", "To Uppercase");
  await act("key", "ctrl+s");
  await saved("QUIET");
});

test("GTK3's widget factory is outlined, set, scrolled and compared", async () => {
  app = await desktop.launch(["gtk3-widget-factory"]);
  await act("wait", "switch");
  expect((await desktop.json(["find", "switch", "--app", String(app.pid)])).element_count).toBe(2);

  const misspelt = await desktop.run(["find", "textfield", "--app", String(app.pid)]);
  expect(misspelt.stdout + misspelt.stderr).toContain("The role is spelt: textField");

  const table = await observe("--within", "table", "--depth", "2");
  expect([lines(table), table.truncated]).toEqual([["table", ...Array(5).fill("row")], true]);
  expect(await observe("--max", "3")).toMatchObject({ element_count: 3, truncated: true });
  const controls = lines(await observe("--interactive"));
  expect(controls).toContain("checkbox checkbutton");
  expect(controls).not.toContain("staticText label");
  expect((await act("read", "table")).rows[2]).toEqual(["off", "", "Otto", "chaotic"]);

  const before = await observe();
  await act("set", "comboBox [value=Left]", "Right");
  await act("set", "spinButton [enabled]", "12");
  await act("perform", "switch [enabled]", "press");
  await act("wait", "switch [checked]");
  const { changes } = await observe("--diff", before.snapshot_id);
  const changed = changes.map(({ element: { role, value, is_checked } }) => `${role} ${value ?? is_checked}`);
  expect(changed).toEqual(expect.arrayContaining(["comboBox Right", "spinButton 12", "switch true"]));

  const text = "textField [enabled] [nth=4]";
  const bars = async () => (await act("wait", "scrollBar")).ui_elements.map(({ value }) => Number(value));
  expect(Math.max(...(await bars()))).toBe(0);
  await act("scroll", "down", text);
  await until(async () => Math.max(...(await bars())) > 0, "the text to scroll");
});

test("GTK4's widget factory shows only the page that is chosen", async () => {
  app = await desktop.launch(["gtk4-widget-factory"]);
  await act("set", "tabList [nth=1]", "Page 2");
  await act("wait", 'checkbox "checkbutton"', "--gone");
  await act("set", "tabList [nth=1]", "Page 1");
  await act("wait", 'button "Inform"', "--gone");
  expect(lines(await observe())).toContain("checkbox checkbutton");
});
