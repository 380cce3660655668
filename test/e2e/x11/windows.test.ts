import { afterEach, beforeEach, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { launchMousepad } from "../../support/apps.ts";
import { isAlive, until, useDesktop } from "../../support/desktop.ts";
import { activePid, cover, geometry, inApp, output, windowOf } from "./display.ts";

const CORNER = { x: 1100, y: 600, width: 150, height: 150 };

const desktop = useDesktop({ allow: ["org.xfce.mousepad"] });
let editor;
let window;
let other;
beforeEach(async () => {
  editor = await launchMousepad(desktop, "first");
  window = await windowOf(desktop, editor);
  await desktop.json(["wait", "textField", ...inApp(editor)]);
});
afterEach(() => Promise.all([editor.stop(), other?.stop()]));

const command = (verb, ...flags) => desktop.json(["window", verb, String(editor.pid), ...flags]);
const states = () => output(desktop, "xprop", "-id", window, "_NET_WM_STATE");

test("move and resize put the window exactly there, even a maximized one", async () => {
  await command("move", "--to", "140,90");
  await command("resize", "--size", "500x320");
  expect(await geometry(desktop, window)).toEqual({ x: 140, y: 90, width: 500, height: 320 });
  const [{ bounds }] = (await desktop.json(["windows", String(editor.pid)])).windows;
  expect(bounds).toEqual({ x: 140, y: 90, width: 500, height: 320 });

  await output(desktop, "xdotool", "mousemove", 300, 80, "click", "--repeat", 2, "--delay", 20, 1);
  await until(async () => (await states()).includes("MAXIMIZED"));
  await command("resize", "--size", "600x400");
  expect(await geometry(desktop, window)).toMatchObject({ width: 600, height: 400 });
});

test("minimize hides the window, a screenshot says so, and restore brings it back", async () => {
  await command("minimize");
  expect(await states()).toContain("_NET_WM_STATE_HIDDEN");
  const { json } = await desktop.run(["screenshot", String(editor.pid), "-o", "hidden.png", "--json"]);
  expect(json.error.message).toContain("minimized");
  await command("restore");
  expect(await states()).not.toContain("_NET_WM_STATE_HIDDEN");
});

test("focus and activate bring it forward, and say whether they took the focus", async () => {
  other = await cover(desktop, CORNER);
  expect((await command("focus")).took_focus).toBe(true);
  expect(await activePid(desktop)).toBe(editor.pid);
  expect((await command("focus")).took_focus).toBeFalsy();

  await command("minimize");
  await until(async () => (await activePid(desktop)) === other.pid);
  await desktop.json(["activate", String(editor.pid)]);
  expect(await activePid(desktop)).toBe(editor.pid);
});

test("activate follows a window to its workspace", async () => {
  await output(desktop, "xdotool", "set_num_desktops", 2, "set_desktop_for_window", window, 1);
  await until(async () => (await activePid(desktop)) !== editor.pid);
  await desktop.json(["activate", String(editor.pid)]);
  expect(await activePid(desktop)).toBe(editor.pid);
  expect(await output(desktop, "xdotool", "get_desktop")).toBe("1\n");
});

test("close ends an editor with nothing to save", async () => {
  await command("close");
  expect(await editor.exited).toBe(0);
});

test("quit ends it too", async () => {
  expect((await desktop.json(["quit", String(editor.pid)])).terminated).toBe(true);
  expect(await editor.exited).toBe(0);
});

test("quit never forces an editor with unsaved text, even when repeated", async () => {
  await desktop.json(["type", "textField", "second", ...inApp(editor)]);
  const { json } = await desktop.run(["quit", String(editor.pid), "--json"]);
  expect(json).toMatchObject({ terminated: false, opened: { kind: "dialog" } });
  await desktop.run(["quit", String(editor.pid), "--timeout", "300ms"]);
  expect(isAlive(editor.pid)).toBe(true);
  await desktop.json(["click", 'button "Save"', ...inApp(editor)]);
  await editor.exited;
  expect(readFileSync(editor.file, "utf8")).toBe("second");
});
