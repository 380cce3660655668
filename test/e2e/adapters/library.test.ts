import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import jpeg from "jpeg-js";
import { startFixture } from "../../fixtures/fixture.ts";
import { launchMousepad } from "../../support/apps.ts";
import { BINARY, isAlive, ROOT, until, useDesktop } from "../../support/desktop.ts";
import { codeBlock } from "../../support/markdown.ts";
import { installLibrary } from "./package.ts";

const sandbox = useDesktop({ allow: ["fixture-gtk3", "mousepad", "galculator"] });
let fixture, installed, createDesktop, desktop, leave, app;

beforeAll(async () => {
  installed = installLibrary(sandbox.folder);
  for (const name of ["script.mjs", "typed.mts"])
    copyFileSync(join(import.meta.dir, name), sandbox.path(name));
  ({ createDesktop } = await import(join(installed, "lib/index.js")));
  leave = sandbox.enter();
  desktop = createDesktop();
  fixture = await startFixture("gtk3", { env: sandbox.env });
  app = String(fixture.pid);
});
beforeEach(() => fixture.clear());
afterAll(async () => {
  leave();
  await fixture.stop();
});

async function inspect(pid, mode?) {
  const [{ window_id: window, target }] = (await desktop({ op: "windows", pid })).data.windows;
  return { target, ...(await desktop({ op: "inspect", pid, window, mode })).data };
}

test.each([
  ["Node", "node"],
  ["Bun", process.execPath],
])("a script on %s observes, clicks, and is refused the spent snapshot", async (_, runtime) => {
  const run = await sandbox.exec([runtime, "script.mjs"]);
  expect(run).toMatchObject({ code: 0, stderr: "" });
  const { isAction, seen, first, second } = run.json;
  expect(isAction).toBe(true);
  const { width, height } = jpeg.decode(Buffer.from(seen.image.data, "base64"));
  expect(seen.data.ace_image).toMatchObject({ width, height });
  expect(first).toMatchObject({ outcome: "completed", isError: false, image: { mimeType: "image/jpeg" } });
  expect(first.data.snapshot_id).not.toBe(seen.data.snapshot_id);
  expect(first.text).toMatch(/Pressed \d/);
  expect(second).toMatchObject({ outcome: "refused", isError: true });
  expect(second.data.action.error.code).toBe("SNAPSHOT_STALE");
  expect(fixture.events({ event: "press" })).toHaveLength(1);
});

test("the types check requests and results, and the protocol imports nothing", async () => {
  const tsc = [
    join(ROOT, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "typed.mts",
  ];
  expect(await sandbox.exec(tsc)).toMatchObject({ code: 0, stdout: "" });
  expect(new Bun.Transpiler().scanImports(readFileSync(join(installed, "lib/protocol.js")))).toEqual([]);
});

test("an abort before dispatch is refused: at once, while connecting, and while waiting", async () => {
  const click = { op: "click", app, selector: "Press me" };
  expect((await desktop(click, AbortSignal.abort())).outcome).toBe("refused");

  const early = new AbortController();
  const connecting = createDesktop()(click, early.signal);
  early.abort();
  expect((await connecting).outcome).toBe("refused");

  const late = new AbortController();
  const waiting = desktop({ op: "click", app, selector: "Disabled", timeout_ms: 60_000 }, late.signal);
  await desktop({ op: "observe", app });
  late.abort();
  expect(await waiting).toMatchObject({
    outcome: "refused",
    data: { action: { error: { code: "CANCELLED" } } },
  });
  expect(fixture.events({ event: "press" })).toEqual([]);
});

test("an abort during a slow drag is unknown, and the button comes up", async () => {
  const abort = new AbortController();
  const ends = { from: { label: "Drag source" }, to: { label: "Drop target" } };
  const dragging = desktop({ op: "drag", app, ...ends, duration_ms: 3_000 }, abort.signal);
  await fixture.saw({ event: "pointer", down: true });
  abort.abort();
  expect(await dragging).toMatchObject({ outcome: "unknown", isError: true });
  await desktop({ op: "click", app, selector: "Other", kind: "double", observe: false });
  await fixture.saw({ event: "press", control: "Other" });
});

test("once replays, and observe gives changes in place of the picture", async () => {
  const click = { op: "click", app, selector: "Press me", once: "library", observe: true };
  const { data, image } = await desktop(click);
  expect(image).toBeUndefined();
  expect(JSON.stringify(data.changes)).toMatch(/Pressed \d/);
  expect(await desktop(click)).toMatchObject({ outcome: "completed", data: { action: { replayed: true } } });
  expect(fixture.events({ event: "press" })).toHaveLength(1);
});

test("text, keys and a menu save a file in Mousepad, which then moves and quits", async () => {
  const editor = await launchMousepad(sandbox, "old");
  const { pid } = editor;
  let { snapshot_id: snapshot, ui_elements, target } = await inspect(pid);
  const { id: element } = ui_elements.find(({ role }) => role === "textField");
  for (const step of [
    { op: "type", element, text: "Dear Bob" },
    { op: "select", element, text: "Bob" },
    { op: "insert", text: "Zoë!" },
    { op: "key", key: "backspace" },
  ]) {
    const { data } = await desktop({ ...step, snapshot });
    expect(data.action).toMatchObject({ outcome: "completed", action: step.op });
    snapshot = data.snapshot_id;
  }
  const [{ target: process }] = (await desktop({ op: "apps", query: "mousepad" })).data.apps;
  expect((await desktop({ op: "menu", target: process, path: ["File", "Save"] })).outcome).toBe("completed");
  await until(() => readFileSync(editor.file, "utf8") === "Dear Zoë");

  const moved = await desktop({ op: "move", target, position: { x: 70, y: 90 } });
  expect(moved.data).toMatchObject({ application: { pid }, windows: [{ bounds: { x: 70, y: 90 } }] });
  expect(moved.image.mimeType).toBe("image/jpeg");
  const quit = await desktop({ op: "quit", target: process });
  expect(quit).toMatchObject({ outcome: "completed", data: { application: null } });
  expect(quit.data.windows).toBeUndefined();
  expect(isAlive(pid)).toBe(false);
});

test("the manual's example types into Mousepad", async () => {
  const editor = await launchMousepad(sandbox);
  await sandbox.json(["wait", "textField", "--app", "Mousepad"]);
  await Bun.write(sandbox.path("example.mjs"), codeBlock("docs/library.md", "createDesktop()"));
  expect(await sandbox.exec(["node", "example.mjs"])).toMatchObject({ code: 0, stderr: "" });
  expect((await sandbox.run(["read", "textField", "--app", "Mousepad"])).stdout).toBe("Dear Ada,");
  await editor.stop();
});

test("launch lists the app's windows", async () => {
  const { data } = await desktop({ op: "launch", application: { bundle_id: "galculator" } });
  expect(data).toMatchObject({ action: { outcome: "completed" }, windows: [{ window_title: "galculator" }] });
  await desktop({ op: "quit", target: data.application.target });
});

test("a point is a fraction of the screenshot", async () => {
  const { snapshot_id: snapshot, target } = await inspect(fixture.pid, "pixels");
  const [button, window] = [await fixture.command("bounds", { control: "Other" }), target.bounds];
  const point = { x: (button.x + 9 - window.x) / window.width, y: (button.y + 9 - window.y) / window.height };
  expect((await desktop({ op: "click", snapshot, point })).outcome).toBe("completed");
  await fixture.saw({ event: "press", control: "Other" });
});

test("long text is cut between characters, unless maxTextBytes has room", async () => {
  const text = "😀".repeat(20_000);
  await fixture.command("setText", { control: "Notes", text });
  const request = { op: "read", app, selector: 'textField "Notes"' };
  const cut = await desktop(request);
  expect(Buffer.byteLength(cut.text)).toBeWithin(31_990, 32_001);
  expect(cut.data.text).toBe("😀".repeat((text.length - cut.data.ace_omitted) / 2));
  expect((await createDesktop({ maxTextBytes: Infinity })(request)).data.text).toBe(text);
});

test("a failed read throws with its code, but a failed inspection is a result", async () => {
  const narrowed = desktop({ op: "windows", pid: fixture.pid, only_apps: [] });
  await expect(narrowed).rejects.toThrow(/^APP_NOT_ALLOWED: /);
  await expect(desktop({ op: "clipboard-read" })).rejects.toMatchObject({ code: "CLIPBOARD_NOT_ALLOWED" });
  expect(await desktop({ op: "inspect", pid: fixture.pid, window: 1 })).toMatchObject({
    isError: true,
    data: {
      inspection_error: { code: "WINDOW_NOT_FOUND" },
      target_availability: { windows: { target: null } },
    },
  });
});

test("an env that holds a NUL is refused, and is not quoted", async () => {
  const unfit = createDesktop({ env: { ...sandbox.env, TOKEN: "s3cret\0" } });
  const { outcome, data, text } = await unfit({ op: "click", app, selector: "Other" });
  expect([outcome, data.action.error.code]).toEqual(["refused", "INVALID_REQUEST"]);
  expect(text).not.toContain("s3cret");
});

test("one client outlasts its host, and without desktop on the PATH it refuses", async () => {
  const before = (await desktop({ op: "status" })).data.pid;
  // Blocking, so that the client has had no turn in which to notice.
  Bun.spawnSync([BINARY, "host", "stop"], { env: sandbox.env });
  expect((await desktop({ op: "click", app, selector: "Other" })).outcome).toBe("completed");
  expect((await desktop({ op: "status" })).data.pid).not.toBe(before);
  const run = await sandbox.exec([Bun.which("node"), "script.mjs"], { env: { PATH: sandbox.folder } });
  expect(run.stderr).toContain("MISSING_PROGRAM: Cannot run desktop");
});
