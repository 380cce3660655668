import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ENGINES, startEngine } from "../e2e/browsers/engines.ts";
import { launchChromium, launchMousepad } from "../support/apps.ts";
import { BINARY, TestDesktop } from "../support/desktop.ts";
import { ours } from "./contenders.ts";
import { serveTable } from "./table-page.ts";

/**
 * A scene is one app's window: `{app, pid, show(mark), stop()}`. `show` puts a text in the window, where it
 * can without using desktop.
 */

export const IS_MAC = process.platform === "darwin";

/** A sandbox. A Mac has none, so there it is the user's own desktop, with the user's allow list. */
export function openDesktop() {
  if (IS_MAC) return { env: process.env, folder: mkdtempSync(join(tmpdir(), "bench-")), close() {} };
  const browsers = Object.values(ENGINES).map(({ id }) => id);
  const allow = ["gtk3-widget-factory", "org.xfce.mousepad", "libreoffice-calc", "counter-gtk3", ...browsers];
  return new TestDesktop().open({ size: "1440x900", allow });
}

async function ready(desktop, app, selector, scene) {
  const waiting = Bun.spawn([BINARY, "wait", selector, "--app", app, "--timeout", "120s"], {
    env: desktop.env,
    stdout: "ignore",
  });
  if ((await waiting.exited) !== 0) throw new Error(`${app} never showed ${selector}.`);
  const [{ pid }] = JSON.parse(ours(desktop, ["apps", app, "--json"]).text).apps;
  return { app, pid, ...scene };
}

const retype = (desktop) => (mark) => desktop.exec(["xdotool", "key", "ctrl+a", "type", mark]);

export async function widgetFactory(desktop) {
  const { stop } = await desktop.launch(["gtk3-widget-factory"]);
  return ready(desktop, "gtk3-widget-factory", "textField [focused]", { show: retype(desktop), stop });
}

export async function editor(desktop) {
  if (IS_MAC) return textEdit(desktop);
  const { stop } = await launchMousepad(desktop, "Dear reader,");
  return ready(desktop, "Mousepad", "textField [focused]", { show: retype(desktop), stop });
}

function textEdit(desktop) {
  const file = join(desktop.folder, "notes.txt");
  writeFileSync(file, "Dear reader,");
  ours(desktop, ["open", file, "--app", "TextEdit"]);
  const show = (mark) =>
    ours(desktop, ["type", "textField", mark, "--app", "TextEdit", "--window", "notes.txt"]);
  return ready(desktop, "TextEdit", "textField", { show, stop() {} });
}

export async function table(desktop, rows) {
  const page = serveTable();
  let browser = { stop() {} };
  if (IS_MAC) ours(desktop, ["open", page.url(rows), "--app", "Safari"]);
  else browser = await launchChromium(desktop, page.url(rows), ["--start-maximized"]);
  const stop = () => Promise.all([browser.stop(), page.stop()]);
  return ready(desktop, IS_MAC ? "Safari" : "Chromium", `button "Open ${rows}"`, { show: page.show, stop });
}

export function tableIn(engine, desktop, rows) {
  const page = serveTable();
  const browser = startEngine(desktop, engine, page.url(rows));
  const stop = () => Promise.all([browser.stop(), page.stop()]);
  return ready(desktop, ENGINES[engine].id, `button "Open ${rows}"`, { show: page.show, stop });
}

export async function spreadsheet(desktop) {
  const file = join(desktop.folder, "numbers.csv");
  const row = (_, index) => Array.from({ length: 8 }, (_, column) => index * 8 + column).join(",");
  writeFileSync(file, Array.from({ length: 200 }, row).join("\n"));
  const profile = `-env:UserInstallation=file://${join(desktop.folder, "calc-profile")}`;
  const { stop } = desktop.spawn(["soffice", profile, "--norestore", "--nologo", "--infilter=CSV:44", file]);
  const show = (mark) => desktop.shell(`xdotool type ${mark} && xdotool key Return Up`);
  return ready(desktop, "libreoffice-calc", 'cell "A1"', { show, stop });
}
