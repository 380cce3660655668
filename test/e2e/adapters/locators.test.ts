import { afterAll, beforeAll, beforeEach, expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ActionError, connect, expect as expectApp, startSandbox } from "../../../cli/index.ts";
import { startFixture } from "../../fixtures/fixture.ts";
import { BINARY, exec } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { installLibrary } from "./package.ts";

setDefaultTimeout(60_000);
const HOME = mkdtempSync("/tmp/locators-test-");
const env = { PATH: `${dirname(BINARY)}:${process.env.PATH}`, HOME };
const NOW = { timeout: 0 };
let desktop, fixture, app;

beforeAll(async () => {
  desktop = await startSandbox({ allow: ["fixture-gtk3"], env, timeout: 20_000 });
  fixture = await startFixture("gtk3", { env: desktop.env, rows: 3 });
  app = desktop.app(fixture.pid);
  await expectApp(app.locator("Press me")).toBeVisible();
});
beforeEach(() => fixture.clear());
afterAll(async () => {
  await fixture.stop();
  await desktop.close();
  expect(existsSync(desktop.env.HOME)).toBe(false);
  rmSync(HOME, { recursive: true });
});

test("actions reach the controls that their locators name", async () => {
  await app.getByLabel("Name").fill("Zo");
  await app.getByLabel("Name").focus();
  await app.press("end");
  await app.insert("ë");
  await app.getByLabel("Password").fill("hush", { secure: true });
  await app.getByRole("checkbox", { name: /^sub/gi }).check();
  await app.getByLabel("Volume").set(60);
  await app.getByLabel("Colour").set("Blue");
  expect(await fixture.state()).toMatchObject({
    Name: "Zoë",
    Password: "hush",
    Subscribe: true,
    Volume: 60,
    Colour: "Blue",
  });
  await app.locator("Rows").getByRole("button").nth(1).click();
  await fixture.saw({ event: "press", control: "Open Row 2" });
  await app.locator("Drag source").dragTo(app.locator("Drop target"));
  await fixture.saw({ event: "drop" });
  await app.menu(["File", "Ask"]);
  await app.window("Confirm").getByRole("button", { name: "OK" }).click();
  await fixture.saw({ event: "dialog", answer: "OK" });
  expect(Buffer.from(await app.window("Fixture").screenshot()).toString("latin1", 1, 4)).toBe("PNG");
});

test("a pattern may have a slash, escaped or in a class", async () => {
  for (const name of [/^Press[^/]me$/, /^Press me\/?$/, /^Press me[\\/]?$/])
    expect(await app.getByRole("button", { name }).elements()).toMatchObject([{ label: "Press me" }]);
});

test("assertions hold on what those actions left", async () => {
  await expectApp(app.getByRole("textField", { name: "Name" })).toHaveText("Zoë");
  await expectApp(app.getByLabel("Volume")).toHaveText("60");
  await expectApp(app.getByLabel("Colour")).toHaveText("Blue");
  await expectApp(app.getByLabel("Subscribe")).toBeChecked();
  await expectApp(app.getByLabel("Password")).toBeEnabled();
  await expectApp(app.getByLabel("Disabled")).toBeDisabled();
  await expectApp(app.getByRole("tab", { name: "General" })).toBeSelected();
  await expectApp(app.getByRole("button", { name: "Open" })).toHaveCount(3);
  await expectApp(app.getByRole("dialog")).toBeHidden();
  const people = [1, 2, 3].map((n) => [`Person ${n}`, String(20 + n)]);
  await expectApp(app.getByRole("table")).toHaveRows([["Person", "Age"], ...people]);
});

test("an action that is refused throws, and names what was probably meant", async () => {
  const error = await app
    .getByRole("button", { name: "Othre" })
    .click(NOW)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ActionError);
  expect(error).toMatchObject({ outcome: "refused", code: "ELEMENT_NOT_FOUND" });
  expect(error.message).toContain('button "Other"');
  await expect(app.getByLabel("button [nth=1]").click(NOW)).rejects.toThrow("ELEMENT_NOT_FOUND");
  await expect(app.getByLabel("Open").click(NOW)).rejects.toThrow("AMBIGUOUS_TARGET");
  expect(fixture.events({ event: "press" })).toEqual([]);
});

test.each([undefined, null, {}])("set refuses %p, and does not type it as a word", async (missing) => {
  const { Name } = await fixture.state();
  await expect(app.getByLabel("Name").set(missing)).rejects.toThrow("INVALID_REQUEST");
  expect(await fixture.state()).toMatchObject({ Name });
});

test("an assertion waits for a change, and one that fails says what it last saw", async () => {
  const notes = app.getByRole("textField", { name: "Notes" });
  await fixture.command("setText", { control: "Notes", text: "41" });
  const waiting = expectApp(notes).toHaveText(/^42$/g);
  const error = await expectApp(notes)
    .toHaveText("42", { timeout: 200 })
    .catch((thrown) => thrown);
  expect(error.message).toBe(
    'Expected textField "Notes" to have the text "42" within 200 ms.\nLast seen: "41"',
  );
  expect(error.stack).toContain(import.meta.file);
  await fixture.command("setText", { control: "Notes", text: "42" });
  await waiting;
});

test.each([
  ["Absent", "toHaveText", ["x"], "ELEMENT_NOT_FOUND"],
  ["Absent", "toBeFocused", [], "no match"],
  ["Open", "toBeEnabled", [], "more than one match"],
  ["Other", "toBeChecked", [], 'button "Other"'],
])("on %s, %s fails and so does its opposite", async (label, name, args, seen) => {
  const assertions = expectApp(app.getByLabel(label));
  for (const each of [assertions, assertions.not])
    await expect(each[name](...args, NOW)).rejects.toThrow(seen);
});

test("what is there is not hidden, and an app that may not be read fails at once", async () => {
  await expect(expectApp(app.locator("Other")).toBeHidden(NOW)).rejects.toThrow("not to be visible");
  await expect(expectApp(app.locator("Absent")).toBeVisible(NOW)).rejects.toThrow("to be visible");
  await exec([BINARY, "revoke", "fixture-gtk3"], { env: desktop.env });
  const absent = connect({ env: desktop.env, timeout: 3_600_000 }).app(fixture.pid).locator("Absent");
  await expect(expectApp(absent).toBeHidden()).rejects.toThrow("APP_NOT_ALLOWED");
});

test("a sandbox that cannot start says why, and one that is left open ends with its program", async () => {
  await expect(startSandbox({ allow: ["No Such App"], env })).rejects.toThrow("No Such App");
  installLibrary(HOME);
  await Bun.write(
    join(HOME, "open.mjs"),
    'console.log((await (await import("desktop-cli")).startSandbox()).env.HOME);',
  );
  const { code, stdout } = await exec(["node", "open.mjs"], { cwd: HOME, env });
  expect([code, stdout]).toEqual([0, expect.stringContaining("desktop-sandbox-")]);
  await until(() => !existsSync(stdout.trim()));
});
