import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { PNG as PngFile } from "pngjs";
import { isAlive, until } from "../../support/desktop.ts";
import { APP, useFixture } from "./fixture.ts";

const { desktop, app, presses } = useFixture();
const inApp = (name, ...args) => desktop.json([name, "--app", APP, ...args]);
const held = async (control) => (await app.state())[control];
const PNG = [0x89, 0x50, 0x4e, 0x47];

test.each([
  [["--", "--help"], "--help"],
  [["--", "--json"], "--json"],
  [["-5.5"], "-5.5"],
  [['button "OK"'], 'button "OK"'],
  [[""], ""],
])("type Name %j", async (words, text) => {
  expect((await desktop.run(["type", "Name", "--app", APP, ...words])).code).toBe(0);
  expect(await held("Name")).toBe(text);
});

test.each([
  ["Grüße\n你好\n", [], "Grüße\n你好"],
  ["\ufeffsaved on Windows\r\n", [], "saved on Windows"],
  ["two\n\n", [], "two\n"],
  ["kept\n", ["--raw"], "kept\n"],
])("--text-file with %j %j", async (content, flags, text) => {
  writeFileSync(desktop.path("text"), content);
  await inApp("type", "Notes", "--text-file", "text", ...flags);
  expect(await held("Notes")).toBe(text);
  expect((await desktop.run(["read", "Notes", "--app", APP])).stdout).toBe(text);
});

test("a password needs --secure, and appears in no output", async () => {
  const type = ["type", "Password", "--text-file", "-", "--app", APP, "--observe"];
  expect((await desktop.run(type, { stdin: "hunter2\n" })).code).toBe(3);
  const typed = await desktop.run([...type, "--secure"], { stdin: "hunter2\n" });
  expect(await held("Password")).toBe("hunter2");
  expect(typed.stdout + typed.stderr).not.toContain("hunter2");
  for (const args of [
    ["log", "--json"],
    ["observe", APP],
    ["read", "window", "--app", APP],
    ["read", "Password", "--app", APP],
  ]) {
    const { stdout, stderr } = await desktop.run(args);
    expect(stdout + stderr).not.toContain("hunter2");
  }
  const { DESKTOP_HOME, DESKTOP_SOCKET } = desktop.env;
  const kept = [`${DESKTOP_HOME}/.local/state/desktop`, `${DESKTOP_SOCKET}.log`];
  expect(await desktop.exec(["grep", "-r", "hunter2", ...kept])).toMatchObject({ code: 1, stderr: "" });
});

test("select, insert and key edit a field", async () => {
  await inApp("type", "Name", "a cat, a cat");
  await inApp("select", "Name", "cat", "--prefix", ", a ");
  await inApp("insert", "dog");
  await inApp("select", "Name", "cat", "--cursor", "after");
  await inApp("key", "s", "shift+x");
  await app.saw({ event: "text", text: "a catsX, a dog" });
});

test("a chord joined by a dash is refused, with its right spelling", async () => {
  const { code, stderr } = await desktop.run(["key", "ctrl-shift-n", "--app", APP]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Write ctrl+shift+n.")]);
});

test("set takes on, a number and an option", async () => {
  await inApp("set", "Subscribe", "on");
  await inApp("set", "--label", "Volume", "70");
  await inApp("set", "Colour", "Blue");
  expect(await app.state()).toMatchObject({ Subscribe: true, Volume: 70, Colour: "Blue" });
  expect((await desktop.run(["set", "Subscribe", "on", "--app", APP])).stdout).toContain("already as asked");
});

test("--at and --pixel click a point", async () => {
  const { x, y, width, height } = await app.command("bounds", { control: "Other" });
  const centre = [x + width / 2, y + height / 2];
  await inApp("click", "--at", centre.join(","));
  const { snapshot_id, coordinate_context } = await desktop.json([
    "observe",
    APP,
    "--pixels",
    "--screenshot",
    "window.png",
  ]);
  const pixel = centre.map((along, axis) => along - coordinate_context.logical_bounds[0][axis]);
  await desktop.json(["click", "--pixel", pixel.join(","), "--snap", snapshot_id]);
  await until(async () => (await presses()).length === 2);
  expect(await presses()).toEqual(["Other", "Other"]);
});

test("--kind, hover, scroll and drag reach the app", async () => {
  await inApp("click", "Drop target", "--kind", "right");
  await app.saw({ event: "pointer", button: 3 });
  await inApp("hover", "Press me");
  await app.saw({ event: "hover", control: "Press me" });
  await inApp("scroll", "down", "People", "--amount", "2");
  await app.saw({ event: "wheel" });
  await inApp("drag", "Drag source", "Drop target");
  await app.saw({ event: "drop" });
});

test("menus lists what menu chooses", async () => {
  expect((await desktop.run(["menus", APP])).stdout).toContain('\n  "Recent"\n    "First"');
  await desktop.json(["menu", APP, "File", "Recent", "First"]);
  await app.saw({ event: "menu", control: "First" });
});

test("a dialog is announced, listed and waited for", async () => {
  expect((await desktop.run(["click", "Open dialog", "--app", APP])).stdout).toContain(
    'It opened a modal dialog "Confirm"',
  );
  const [id] = (await desktop.run(["windows", APP])).stdout.match(/^\d+(?=\tConfirm\t)/m);
  expect((await desktop.run(["wait", "Reason", "--gone", "--timeout", "50ms", "--app", APP])).code).toBe(1);
  await inApp("click", "OK", "--window", id);
  await app.saw({ event: "dialog", answer: "OK" });
  await inApp("wait", "Reason", "--gone");
});

test("--diff and --observe print what changed", async () => {
  await inApp("type", "Name", "before");
  writeFileSync(desktop.path("snap.json"), (await desktop.run(["observe", APP])).stdout);
  await app.command("setText", { control: "Name", text: "after" });
  const { stdout } = await desktop.run(["observe", APP, "--diff", "snap.json", "--text"]);
  expect(stdout).toMatch(/^snapshot s_.*\n~ e\d+ textField "Name".* = "after" \(was value "before"\)\n$/);
  const typed = await desktop.run(["type", "Name", "later", "--app", APP, "--observe", "--text"]);
  expect(typed.stdout).toMatch(
    /^Typed into textField "Name"[\s\S]*\nsnapshot s_[\s\S]*\n~ .*"later" \(was value "after"\)/,
  );
});

test("a table is read as TSV, or as rows", async () => {
  expect((await desktop.run(["read", "People", "--app", APP])).stdout).toContain("\nPerson 2\t22\n");
  expect((await inApp("read", "People")).rows).toContainEqual(["Person 50", "70"]);
});

test("screenshots go to a file by its extension, or to stdout", async () => {
  const { image } = await desktop.json(["screenshot", APP, "-o", "shot.JPG", "--max-side", "200"]);
  expect(image).toMatchObject({ path: desktop.path("shot.JPG"), mimeType: "image/jpeg" });
  expect([image.data, Math.max(image.width, image.height)]).toEqual([undefined, 200]);
  expect([...readFileSync(image.path).subarray(0, 2)]).toEqual([0xff, 0xd8]);
  expect([...(await desktop.run(["screenshot", APP, "-o", "-"])).bytes.subarray(0, 4)]).toEqual(PNG);
});

test("the clipboard takes text from stdin, an image and files", async () => {
  await desktop.json(["allow", "--clipboard"]);
  await desktop.shell("echo ' piped ' | desktop clipboard write --text-file -");
  expect((await desktop.run(["clipboard", "read"])).stdout).toBe(" piped ");
  await desktop.shell(
    `desktop screenshot ${APP} -o a.png; desktop clipboard write --format image a.png; desktop clipboard read --format image -o b.png`,
  );
  expect([...readFileSync(desktop.path("b.png")).subarray(0, 4)]).toEqual(PNG);
  expect((await desktop.run(["clipboard", "read", "--format", "files"])).code).toBe(1);
  await desktop.json(["clipboard", "write", "--format", "files", "a.png", "b.png"]);
  expect((await desktop.run(["clipboard", "read", "--format", "files"])).stdout).toBe(
    `${desktop.path("a.png")}\n${desktop.path("b.png")}\n`,
  );
});

test.each([
  ["jpg", "png", PNG],
  ["png", "jpg", [0xff, 0xd8, 0xff]],
])("a copied .%s is saved as the .%s that its new name says", async (from, to, start) => {
  await desktop.json(["allow", "--clipboard"]);
  await desktop.json(["screenshot", APP, "-o", `from.${from}`]);
  await desktop.json(["clipboard", "write", "--format", "image", `from.${from}`]);
  const { image } = await desktop.json(["clipboard", "read", "--format", "image", "-o", `to.${to}`]);
  const saved = readFileSync(desktop.path(`to.${to}`));
  expect([...saved.subarray(0, start.length)]).toEqual(start);
  expect(image).toMatchObject({ mimeType: to === "png" ? "image/png" : "image/jpeg", bytes: saved.length });
});

test("a large copied picture is saved at its full size", async () => {
  await desktop.json(["allow", "--clipboard"]);
  writeFileSync(desktop.path("wide.png"), PngFile.sync.write(new PngFile({ width: 3200, height: 100 })));
  await desktop.json(["clipboard", "write", "--format", "image", "wide.png"]);
  await desktop.json(["clipboard", "read", "--format", "image", "-o", "saved.png"]);
  expect(PngFile.sync.read(readFileSync(desktop.path("saved.png")))).toMatchObject({
    width: 3200,
    height: 100,
  });
});

test("open, window, activate, launch and quit drive real apps", async () => {
  await desktop.json(["allow", "Mousepad", "Galculator"]);
  writeFileSync(desktop.path("my: notes.txt"), "Dear Ada");
  await desktop.json(["open", "my: notes.txt", "--app", "Mousepad"]);
  await desktop.json(["wait", "textField", "--value", "Dear Ada", "--app", "Mousepad", "--timeout", "20s"]);
  await desktop.json(["window", "resize", "Mousepad", "--size", "500x400"]);
  await desktop.json(["window", "move", "Mousepad", "--to", "120,90"]);
  const [{ window_id }] = (await desktop.json(["windows", "Mousepad"])).windows;
  expect((await desktop.exec(["xwininfo", "-id", `${window_id}`])).stdout).toMatch(
    /X: +120\n.*Y: +90\n[\s\S]*Width: 500\n +Height: 400/,
  );

  const { pid } = (await desktop.json(["launch", "Galculator"])).application.target;
  await desktop.json(["activate", "Mousepad"]);
  expect((await desktop.exec(["xdotool", "getactivewindow"])).stdout).toBe(`${window_id}\n`);
  await desktop.json(["quit", "Galculator"]);
  await until(() => !isAlive(pid));
});
