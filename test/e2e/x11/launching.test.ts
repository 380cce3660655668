import { afterEach, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive, ROOT, until, useDesktop } from "../../support/desktop.ts";
import { activePid, cover, output } from "./display.ts";

const desktop = useDesktop({ allow: ["org.xfce.mousepad", "galculator", "fixture-gtk3"] });
const started = [];
afterEach(async () => {
  for (const pid of new Set(started.splice(0).filter(isAlive))) {
    process.kill(pid, "SIGKILL");
    await until(() => !isAlive(pid));
  }
});

async function start(args) {
  const result = await desktop.json(args);
  started.push(result.application.target.pid);
  return { ...result, pid: result.application.target.pid };
}

function write(path, text, mode = 0o644) {
  mkdirSync(join(path, ".."), { recursive: true });
  writeFileSync(path, text, { mode });
  return path;
}

const openTextWith = (entry) =>
  write(
    join(desktop.env.XDG_CONFIG_HOME, "mimeapps.list"),
    `[Default Applications]\ntext/plain=${entry}.desktop\n`,
  );
const refusal = async (args) => {
  const { json } = await desktop.run([...args, "--json"]);
  return [json.outcome, json.error.code];
};
const runningApps = async () => (await desktop.json(["apps"])).apps.map((app) => app.bundle_id);

test("launch returns with a window, starts no second copy, and the app outlives the host", async () => {
  const { pid } = await start(["launch", "Galculator"]);
  await desktop.json(["find", 'button "7"', "--app", String(pid)]);
  expect((await start(["launch", "galculator"])).pid).toBe(pid);

  const host = (await desktop.json(["host", "status"])).pid;
  process.kill(host, "SIGKILL");
  await until(() => !isAlive(host));
  await desktop.json(["find", 'button "7"', "--app", String(pid)]);
});

test.each([[[]], [["--background"]]])("launch %p tells the truth about the focus", async (flags) => {
  const user = await cover(desktop, { x: 1100, y: 600, width: 150, height: 150 });
  started.push(user.pid);
  const { pid, took_focus } = await start(["launch", "Galculator", ...flags]);
  expect(await activePid(desktop)).toBe(took_focus ? pid : user.pid);
  await desktop.json(["observe", String(pid)]);
  expect(await activePid(desktop)).toBe(took_focus ? pid : user.pid);
});

test("open hands the default app the file's name as it is, and no shell sees it", async () => {
  openTextWith("org.xfce.mousepad");
  const name = `-a "b" $(touch ran) %f 'é'.TXT`;
  const { pid, application } = await start(["open", write(desktop.path(name), "Dear Ada")]);
  expect(application.bundle_id).toBe("org.xfce.mousepad");
  await desktop.json(["wait", "textField", "--value", "Dear Ada", "--app", String(pid)]);
  expect(readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0")).toEqual([
    "mousepad",
    desktop.path(name),
    "",
  ]);
  expect(await output(desktop, "xdotool", "getactivewindow", "getwindowname")).toContain(name);
});

test("an app that is not allowed is not started, by name or as the default", async () => {
  openTextWith("featherpad");
  const notAllowed = ["refused", "APP_NOT_ALLOWED"];
  expect(await refusal(["open", write(desktop.path("letter.txt"), "")])).toEqual(notAllowed);
  expect(await refusal(["launch", "FeatherPad"])).toEqual(notAllowed);
  expect(await refusal(["open", "http://localhost/"])).toEqual(notAllowed);
  expect(await runningApps()).toEqual([]);
});

test("open names a file that is missing", async () => {
  const { code, stderr } = await desktop.run(["open", "absent.txt"]);
  expect(code).toBe(2);
  expect(stderr).toContain('absent.txt": there is no such file or folder');
});

test("open runs no executable and no desktop entry", async () => {
  const marker = desktop.path("ran");
  const script = write(desktop.path("notes.txt"), `#!/bin/sh\ntouch ${marker}\n`, 0o755);
  const entry = write(
    desktop.path("app.desktop"),
    `[Desktop Entry]\nType=Application\nExec=touch ${marker}\n`,
  );
  for (const item of [script, entry, `file://${script}`]) {
    expect(await refusal(["open", item])).toEqual(["refused", "TARGET_EXCLUDED"]);
  }
  expect(existsSync(marker)).toBe(false);
});

test("an app is found by the name that it gives itself", async () => {
  started.push((await desktop.launch(["galculator", "--class=Abacus"])).pid);
  await desktop.json(["wait", 'button "7"', "--app", "abacus"]);
});

test("an app behind a bus proxy, as in a Flatpak, has its tree, and the proxy is no app", async () => {
  const ask = ["--session", "--print-reply=literal", "--dest=org.a11y.Bus", "/org/a11y/bus"];
  const address = await output(desktop, "dbus-send", ...ask, "org.a11y.Bus.GetAddress");
  const socket = desktop.path("proxy");
  started.push(desktop.spawn(["xdg-dbus-proxy", address.trim(), socket]).pid);
  await until(() => existsSync(socket));
  const env = { AT_SPI_BUS_ADDRESS: `unix:path=${socket}` };
  started.push((await desktop.launch(["galculator"], { env })).pid);
  await desktop.json(["wait", 'button "7"', "--app", "galculator"]);
  expect(await runningApps()).toEqual(["galculator"]);
});

test("a dialog can be answered in a GTK 3 app whose files are its own, as a Flatpak's are", async () => {
  const confined = [
    "bwrap",
    "--dev-bind",
    "/",
    "/",
    "--tmpfs",
    "/run",
    "--setenv",
    "XDG_RUNTIME_DIR",
    "/run",
  ];
  const log = desktop.path("confined.jsonl");
  const app = desktop.spawn([...confined, join(ROOT, "test/fixtures/fixture-gtk3"), "--log", log]);
  for (const button of ["Open dialog", "OK"])
    await desktop.json(["click", `button "${button}"`, "--app", "fixture-gtk3", "--timeout", "20s"]);
  await until(() => readFileSync(log, "utf8").includes('"answer": "OK"'), "the dialog's answer");
  await app.stop();
});
