import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { NotSent } from "../../../cli/drivers/driver.ts";
import { openLinuxDriver } from "../../../cli/drivers/linux/index.ts";
import { appEnvironment } from "../../../cli/system/environment.ts";
import { startFixture } from "../../fixtures/fixture.ts";
import { until, useDesktop } from "../../support/desktop.ts";
import { cover, output } from "./display.ts";

/** What the X11 driver promises the host, asked of the driver itself. */

const desktop = useDesktop({ host: false });
let driver;
let fixture;
let app;
let other;
beforeAll(async () => {
  driver = await openLinuxDriver();
  fixture = await startFixture("gtk3", { env: desktop.env });
  app = await until(async () => (await driver.apps()).items.find(({ pid }) => pid === fixture.pid));
  await until(async () => (await mainWindow())?.focused);
});
afterEach(() => other?.stop());
afterAll(() => fixture.stop());

const mainWindow = async () => (await driver.windows(app)).items[0];
const pasted = async () => (await desktop.exec(["xclip", "-selection", "clipboard", "-o"])).stdout;

describe("a borrowed clipboard", () => {
  const COPY = `
import sys
from PyQt5.QtCore import QMimeData
from PyQt5.QtGui import QGuiApplication
app = QGuiApplication(sys.argv[:1])
data = QMimeData()
data.setText(sys.argv[1])
for hint in sys.argv[2:]:
    data.setData("x-kde-passwordManagerHint", hint.encode())
app.clipboard().setMimeData(data)
app.exec()`;

  async function borrowFrom(command, text) {
    other = desktop.spawn(command);
    await until(async () => (await pasted()) === text, "the copy");
    const saved = await driver.readClipboard("saved");
    await driver.writeClipboard({ content: { format: "text", text: "borrowed" }, transient: true });
    return () => driver.writeClipboard({ content: saved });
  }

  test("is read by the app with the focus, and by no other", async () => {
    await driver.writeClipboard({ content: { format: "text", text: "borrowed" }, transient: true });
    expect(await pasted()).toBe("");
    expect(await driver.clipboardWasReadBy(app)).toBe(false);
    const { x, y } = await fixture.command("bounds", { control: "Name" });
    await driver.post([
      { type: "click", at: { x: x + 9, y: y + 9 }, button: "left", count: 1 },
      { type: "chord", key: "v", modifiers: ["control"] },
    ]);
    await fixture.saw({ event: "text", control: "Name", text: "borrowed" });
    expect(await driver.clipboardWasReadBy(app)).toBe(true);
  });

  test("gives a password back only for as long as its owner lives", async () => {
    const giveBack = await borrowFrom(["/usr/bin/python3", "-c", COPY, "hunter2", "secret"], "hunter2");
    await giveBack();
    expect(await pasted()).toBe("hunter2");
    await other.stop();
    expect(await pasted()).toBe("");
  });

  test("unmarked content also ends with its owner, unless borrowing it ended that owner", async () => {
    await (await borrowFrom(["/usr/bin/python3", "-c", COPY, "plain"], "plain"))();
    // An owner that ends within a second counts as ended by the loan.
    await Bun.sleep(1_100);
    expect(await pasted()).toBe("plain");
    await other.stop();
    expect(await pasted()).toBe("");

    writeFileSync(desktop.path("copied"), "kept");
    await (await borrowFrom(["xclip", "-selection", "clipboard", "-quiet", "copied"], "kept"))();
    await other.exited;
    await Bun.sleep(1_100);
    expect(await pasted()).toBe("kept");
  });
});

test("a held button and another app's grab are reported", async () => {
  const { x, y } = (await mainWindow()).bounds;
  const state = () => driver.inputState({ app, at: { x: x + 5, y: y + 5 } });
  await output(desktop, "xdotool", "mousemove", 1270, 790);
  expect(await state()).toMatchObject({
    pointer: { x: 1270, y: 790 },
    pointerHeld: false,
    keyboardHeld: false,
  });
  other = await cover(desktop, { x: 1200, y: 700, width: 80, height: 100 });
  await output(desktop, "xdotool", "mousedown", 1);
  expect(await state()).toMatchObject({ pointerHeld: true, under: undefined });
  await output(desktop, "xdotool", "mouseup", 1);
  await other.stop();
  other = await cover(desktop, { x: 0, y: 0, width: 30, height: 30 }, "--grab");
  expect(await state()).toMatchObject({ pointerHeld: true, keyboardHeld: true });
});

test("keys for one app are not sent while another has the focus", async () => {
  other = await cover(desktop, { x: 1200, y: 700, width: 80, height: 100 });
  await until(async () => (await driver.inputState({})).focus?.pid === other.pid);
  const sending = driver.post([{ type: "text", text: "x" }], app);
  await expect(sending).rejects.toBeInstanceOf(NotSent);
});

test("maximize, restore and hide change the window's state", async () => {
  const after = async (verb) => {
    await driver.commandWindow({ app, window: await mainWindow(), verb });
    const { id, maximized, minimized } = await mainWindow();
    const states = await output(desktop, "xprop", "-id", id, "_NET_WM_STATE");
    expect([states.includes("MAXIMIZED"), states.includes("HIDDEN")]).toEqual([maximized, minimized]);
    return [maximized, minimized];
  };
  expect(await after("maximize")).toEqual([true, false]);
  expect(await after("hide")).toEqual([true, true]);
  expect(await after("restore")).toEqual([true, false]);
  expect(await after("restore")).toEqual([false, false]);
});

test("a launched app gets its arguments as they are, and the caller's environment but not the host's", async () => {
  const [script, entry, report] = ["report", "report.desktop", "report.txt"].map((name) =>
    desktop.path(name),
  );
  const body = `printf '%s|' "$@" "$MINE" "$HOSTS" "$DISPLAY" > ${report}.new; mv ${report}.new ${report}`;
  writeFileSync(script, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  writeFileSync(entry, `[Desktop Entry]\nType=Application\nExec=${script} first %U last\n`);
  process.env.HOSTS = "secret";
  await driver.launch({
    app: await driver.installedAppAt(entry),
    args: ["a b", "%f", "", "$(id)"],
    env: appEnvironment(["MINE=yes", "DISPLAY=:9999", "PATH=/usr/bin:/bin"]),
  });
  await until(() => existsSync(report));
  expect(await Bun.file(report).text()).toBe(`first|a b|%f||$(id)|last|yes||${desktop.env.DISPLAY}|`);
});
