import { afterEach, beforeAll, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { isAlive, until, useDesktop } from "../../support/desktop.ts";
import { decode, inApp } from "./display.ts";

const MIXED = "ÀÉÑ ß ø 你好 👩‍💻";

const desktop = useDesktop({ allow: Object.values(FIXTURE_IDS) });
beforeAll(() => desktop.json(["allow", "--clipboard"]));
let app;
let owner;
afterEach(() => Promise.all([app?.stop(), owner?.stop()]));

const pasted = async (type) =>
  Buffer.from((await desktop.exec(["xclip", "-selection", "clipboard", "-o", "-t", type])).bytes);

/** Another app copies `content`, and stays to hand it over. */
async function copy(type, content) {
  writeFileSync(desktop.path("copied"), content);
  owner = desktop.spawn(["xclip", "-selection", "clipboard", "-quiet", "-t", type, "copied"]);
  await until(async () => (await pasted(type)).equals(Buffer.from(content)), "the copy");
}

/** It does not compress, so at this size it travels in pieces. */
function noise(width, height) {
  const png = new PNG({ width, height });
  let seed = 1;
  for (let at = 0; at < png.data.length; at++) {
    seed = (seed * 48271) % 0x7fffffff;
    png.data[at] = at % 4 === 3 ? 255 : seed >> 8;
  }
  return PNG.sync.write(png);
}

test.each(["gtk3", "qt"])("written text outlives the command, and %s pastes it", async (toolkit) => {
  await desktop.json(["clipboard", "write", MIXED]);
  app = await startFixture(toolkit, { env: desktop.env });
  await desktop.json(["click", 'textField "Name"', ...inApp(app)]);
  await desktop.json(["key", "ctrl+v", ...inApp(app)]);
  await app.saw({ event: "text", control: "Name", text: MIXED });
});

test("it reads what an app copied, and counts each change", async () => {
  app = await startFixture("gtk3", { env: desktop.env });
  const before = await desktop.json(["clipboard", "read"]);
  await app.command("setText", { control: "Name", text: `${MIXED}!` });
  await desktop.json(["click", 'textField "Name"', ...inApp(app)]);
  await desktop.json(["key", "ctrl+a", "ctrl+c", ...inApp(app)]);
  await until(async () => String(await pasted("UTF8_STRING")) === `${MIXED}!`);
  const after = await desktop.json(["clipboard", "read"]);
  expect(after.text).toBe(`${MIXED}!`);
  expect(after.change_count).toBeGreaterThan(before.change_count);
  expect((await desktop.json(["clipboard", "read"])).change_count).toBe(after.change_count);
});

test("a large image goes out whole, and comes back as a preview within the limits", async () => {
  const image = noise(1700, 700);
  writeFileSync(desktop.path("noise.png"), image);
  await desktop.json(["clipboard", "write", "--format", "image", "noise.png"]);
  expect((await pasted("image/png")).equals(image)).toBe(true);

  await copy("image/png", image);
  const { source, image: preview } = await desktop.json(["clipboard", "read", "--format", "image"]);
  expect(source).toMatchObject({ width: 1700, height: 700, bytes: image.length });
  expect(preview.width).toBeLessThanOrEqual(1600);
  expect(preview.bytes).toBeLessThanOrEqual(900_000);
  expect((await desktop.json(["clipboard", "read"])).present).toBe(false);
});

test("a small image is read pixel for pixel", async () => {
  await copy("image/png", noise(40, 30));
  const { bytes } = await desktop.run(["clipboard", "read", "--format", "image", "-o", "-"]);
  expect(decode(bytes).data).toEqual(decode(noise(40, 30)).data);
});

test("files travel as URLs, whatever their names hold", async () => {
  const path = desktop.path("a b#%é\n.txt");
  writeFileSync(path, "");
  await desktop.json(["clipboard", "write", "--format", "files", path]);
  const list = `file://${desktop.folder}/a%20b%23%25%C3%A9%0A.txt\r\n`;
  expect(String(await pasted("text/uri-list"))).toBe(list);

  await copy("text/uri-list", `# a comment\r\n${list}https://example.com/\r\n`);
  const { files } = await desktop.json(["clipboard", "read", "--format", "files"]);
  expect(files.map((file) => file.path)).toEqual([path]);
});

test("a paste into a slow app brings the text, and the user's image is back afterwards", async () => {
  const image = noise(600, 400);
  app = await startFixture("gtk3", { env: desktop.env });
  await desktop.json(["click", 'textField "Name"', ...inApp(app)]);
  await copy("image/png", image);
  const insertion = desktop.start(["insert", MIXED, "--method", "paste", "--json", ...inApp(app)]);
  await app.command("block", { ms: 700 });
  expect((await insertion.done).json).toMatchObject({ outcome: "completed", clipboard_cleanup: "restored" });
  expect((await app.state()).Name).toBe(MIXED);
  expect((await pasted("image/png")).equals(image)).toBe(true);
  expect(String(await pasted("TARGETS"))).not.toContain("UTF8_STRING");
});

test("an owner that has stopped answering fails the read, and the next write works", async () => {
  await copy("UTF8_STRING", "stuck");
  owner.kill("SIGSTOP");
  const { code, json } = await desktop.run(["clipboard", "read", "--json"]);
  expect([code, json.error.code]).toEqual([3, "APP_UNRESPONSIVE"]);
  await desktop.json(["clipboard", "write", "fresh"]);
  owner.kill("SIGCONT");
  expect((await desktop.json(["clipboard", "read"])).text).toBe("fresh");
});

test("the clipboard of an owner that has ended is empty", async () => {
  await copy("UTF8_STRING", "gone");
  await owner.stop();
  expect((await desktop.json(["clipboard", "read"])).present).toBe(false);
});

test("what the host holds outlives it, until something else is copied", async () => {
  const image = noise(600, 400);
  writeFileSync(desktop.path("noise.png"), image);
  await desktop.json(["clipboard", "write", "--format", "image", "noise.png"]);
  await desktop.json(["host", "stop"]);
  expect((await pasted("image/png")).equals(image)).toBe(true);
  const { stdout } = await desktop.exec(["pgrep", "-f", "host keep-clipboard$"]);
  const isOurs = (pid) => readFileSync(`/proc/${pid}/environ`, "utf8").includes(desktop.env.XDG_RUNTIME_DIR);
  const keepers = stdout.trim().split("\n").map(Number).filter(isOurs);
  expect(keepers).toHaveLength(1);
  await copy("UTF8_STRING", "newer");
  await until(() => !isAlive(keepers[0]), "the keeper to end");
});
