import { expect, test } from "bun:test";
import { safari, systemSettings, textEdit } from "../../simulator/index.ts";
import { until } from "../../support/until.ts";
import { failureOf, useMac } from "./support.ts";

const open = useMac();
const refused = (code) => ({ code, notSent: true });
const key = { type: "chord", key: "enter", modifiers: [] };
const clickAt = (x, y) => ({ type: "click", at: { x, y }, button: "left", count: 1 });

test("reads that queue behind a hung app's fail together, and nothing is sent to it", async () => {
  const { view, driver, mac } = open({ apps: [safari(), textEdit()], silence: 1 });
  const browser = await view("Safari");
  const reload = await browser.on("Reload");
  mac.change("Safari", { hung: true });
  mac.clear();
  const reads = Promise.all([1, 2, 3].map(() => failureOf(browser.tree())));
  expect(await reads).toMatchObject([1, 2, 3].map(() => ({ code: "APP_UNRESPONSIVE" })));
  expect(mac.calls()).toHaveLength(1);
  expect(await failureOf(driver.perform({ ...reload, action: "press" }))).toEqual(
    refused("APP_UNRESPONSIVE"),
  );
  mac.change("Safari", { hung: false });
  expect((await browser.describe(reload)).name).toBe("Reload");
  expect(mac.events()).toEqual([]);
});

test("other apps and the app list answer while one app is silent", async () => {
  const { view, driver, mac } = open({ apps: [safari(), textEdit()], silence: 600 });
  const browser = await view("Safari");
  mac.change("Safari", { hung: true });
  const stuck = browser.tree();
  expect((await (await view("TextEdit")).tree()).nodes[0].name).toBe("Untitled");
  expect((await driver.inputState({})).focus.pid).toBe(browser.app.pid);
  expect(Bun.peek.status(stuck)).toBe("pending");
  mac.change("Safari", { hung: false });
  expect((await stuck).nodes[0].name).toBe("Example");
});

test("an app that is still starting is waited for", async () => {
  const { driver, mac } = open({ apps: [{ ...safari(), starting: true }] });
  const listing = driver.windows((await driver.apps()).items[0]);
  await until(() => mac.calls().length > 1);
  mac.change("Safari", { starting: false });
  expect((await listing).items).toHaveLength(1);
});

test("a slow press outlasts the timeout of reads, and the app can be read and pressed meanwhile", async () => {
  const { view, driver, mac } = open({ apps: [safari(), textEdit()], silence: 0.3 });
  mac.change("reload", { on: { AXPress: { answersWhen: { desktop: { released: true } } } } });
  const [{ on }, editor] = [await view("Safari"), await view("TextEdit")];
  const press = driver.perform({ ...(await on("Reload")), action: "press" });
  await mac.saw({ id: "reload" });
  await driver.perform({ ...(await on("Sign up")), action: "press" });
  // Waiting out another app's timeout shows that the time for a read has passed.
  mac.change("TextEdit", { hung: true });
  await failureOf(editor.tree());
  expect(Bun.peek.status(press)).toBe("pending");
  mac.change("desktop", { released: true });
  await press;
  expect(mac.events({ event: "action" }).map(({ id }) => id)).toEqual(["reload", "sign-up"]);
});

test.each([-25204, -25202, -25205, -25206])(
  "a press that answers error %d may have happened, and is not repeated",
  async (error) => {
    const { view, driver, mac } = open({ apps: [safari()] });
    mac.change("reload", { on: { AXPress: { error } } });
    const reload = await (await view("Safari")).on("Reload");
    expect(await failureOf(driver.perform({ ...reload, action: "press" }))).toEqual({
      code: "DESKTOP_ACTION_FAILED",
      notSent: false,
    });
    expect(mac.events()).toHaveLength(1);
  },
);

test("what is gone, unsupported or of an earlier process is refused unsent", async () => {
  const { view, driver, mac } = open({ apps: [safari(), textEdit()] });
  const { on, describe, app } = await view("Safari");
  const [reload, signUp] = [await on("Reload"), await on("Sign up")];
  const press = (target) => failureOf(driver.perform({ ...target, action: "press" }));
  expect(await failureOf(driver.perform({ ...reload, action: "increment" }))).toEqual(
    refused("ACTION_UNSUPPORTED"),
  );
  expect(await failureOf(driver.setText({ ...reload, text: "x" }))).toEqual(refused("ACTION_UNSUPPORTED"));
  expect(await press({ ...reload, app: (await view("TextEdit")).app })).toEqual(refused("SNAPSHOT_STALE"));
  mac.change("reload", { absent: true });
  expect(await describe(reload)).toBeNull();
  expect(await press(reload)).toEqual(refused("SNAPSHOT_STALE"));
  mac.change("Safari", { started: 1_800_000_000 });
  expect(await driver.isRunning(app)).toBe(false);
  expect(await press(signUp)).toEqual(refused("APP_NOT_FOUND"));
  expect(await failureOf(driver.quit(app))).toEqual(refused("APP_NOT_FOUND"));
  expect(mac.events()).toEqual([]);
});

test.each([
  "com.apple.systempreferences",
  "com.apple.SecurityAgent",
  "COM.APPLE.TCCD",
  "com.apple.UserNotificationCenter",
])("the runtime itself refuses %s", async (bundleId) => {
  const { driver, mac } = open({ apps: [{ ...systemSettings(), bundleId }] });
  const [app] = (await driver.apps()).items;
  const window = { id: 501, ref: "app", onScreen: true };
  const installed = await driver.installedAppAt(mac.get("System Settings").path);
  const attempts = [
    driver.windows(app),
    driver.menuBar({ app, window }),
    driver.capture({ app, window }),
    driver.perform({ app, window, ref: "app", action: "press" }),
    driver.commandWindow({ app, window, verb: "focus" }),
    driver.quit(app),
    driver.launch({ app: installed, activate: true }),
    driver.post([key]),
  ];
  expect(await Promise.all(attempts.map(failureOf))).toMatchObject(
    attempts.map(() => ({ code: "TARGET_EXCLUDED" })),
  );
  expect(await failureOf(driver.post([clickAt(1110, 210)]))).toMatchObject({ code: "TARGET_EXCLUDED" });
  expect(mac.events().filter(({ event }) => event !== "move")).toEqual([]);
});

test("the runtime refuses its own process", async () => {
  const { driver, mac, pid } = open({ apps: [safari()] });
  mac.change("Safari", { pid });
  expect(await failureOf(driver.windows((await driver.apps()).items[0]))).toMatchObject({
    code: "TARGET_EXCLUDED",
  });
});

test("each missing permission is named, and spoils only what needs it", async () => {
  const { view, driver, mac } = open({
    apps: [safari()],
    permissions: { screenRecording: false },
  });
  const where = await view("Safari");
  const reload = await where.on("Reload");
  expect(await failureOf(driver.capture(where))).toMatchObject({
    code: "PERMISSION_DENIED_SCREEN_RECORDING",
  });
  mac.change("desktop", { permissions: {} });
  expect(await failureOf(driver.post([key]))).toEqual(refused("PERMISSION_DENIED_EVENT_SYNTHESIZING"));
  expect(await failureOf(driver.inputState({ app: where.app }))).toMatchObject({
    code: "PERMISSION_DENIED_EVENT_SYNTHESIZING",
  });
  expect((await driver.inputState({})).screenLocked).toBe(false);
  expect(await failureOf(where.tree())).toMatchObject({ code: "PERMISSION_DENIED_ACCESSIBILITY" });
  expect(await failureOf(driver.perform({ ...reload, action: "press" }))).toEqual(
    refused("PERMISSION_DENIED_ACCESSIBILITY"),
  );
  expect((await driver.apps()).items).toHaveLength(1);
  expect(mac.events()).toEqual([]);
});

test("a grant that came after the first check lets keys through, though the preflight still says no", async () => {
  const permissions = { accessibility: false, eventSynthesizing: false };
  const { driver, mac } = open({ apps: [textEdit()], permissions });
  expect(await failureOf(driver.post([key]))).toEqual(refused("PERMISSION_DENIED_EVENT_SYNTHESIZING"));
  mac.change("desktop", {
    permissions: { accessibility: true, eventSynthesizing: true, screenRecording: true },
  });
  await driver.post([key]);
  expect([mac.events({ event: "key" }).length, (await driver.checks()).filter(({ ok }) => !ok)]).toEqual([
    2,
    [],
  ]);
});

test("checks follow a prompt that is granted and one that is declined, and raise no alert of their own", async () => {
  const permissions = { accessibility: false, screenRecording: false };
  const { driver, mac } = open({ permissions, prompts: { accessibility: "grant" } });
  const failing = async () => (await driver.checks()).filter(({ ok }) => !ok);
  expect(await failing()).toMatchObject([
    { permission: "accessibility", fix: expect.stringContaining("desktop setup") },
    { permission: "screenRecording", optional: true },
  ]);
  expect(mac.events()).toEqual([]);
  await driver.requestPermission("accessibility");
  await driver.requestPermission("screenRecording");
  expect(await failing()).toMatchObject([{ permission: "screenRecording" }]);
});

test("secure input refuses keys but not clicks, and a locked screen refuses both", async () => {
  const { driver, mac } = open({ apps: [safari(), textEdit()], secureInput: textEdit().pid });
  expect((await driver.inputState({})).secureInputHolder).toBe("TextEdit");
  expect(await failureOf(driver.post([key]))).toEqual(refused("SECURE_INPUT"));
  await driver.post([clickAt(720, 110)]);
  expect(mac.events({ event: "click" })).toMatchObject([{ id: "reload" }]);
  mac.change("desktop", { locked: true });
  mac.clear();
  expect((await driver.inputState({})).screenLocked).toBe(true);
  expect(await failureOf(driver.post([clickAt(720, 110)]))).toEqual(refused("SCREEN_LOCKED"));
  expect((await driver.checks()).filter(({ ok }) => !ok).map(({ name }) => name)).toEqual([
    "secure input",
    "screen",
  ]);
  expect(mac.events()).toEqual([]);
});

test("a call that makes no sense is refused unsent", async () => {
  const { call } = open({});
  expect(await failureOf(call("levitate", {}))).toEqual(refused("DESKTOP_PROTOCOL_MISMATCH"));
  expect(await failureOf(call("post", { events: [{ key: { code: -1 } }] }))).toEqual(
    refused("DESKTOP_ERROR"),
  );
});
