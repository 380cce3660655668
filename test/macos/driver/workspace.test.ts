import { expect, test } from "bun:test";
import { safari, textEdit } from "../../simulator/index.ts";
import { failureOf, useMac } from "./support.ts";

const open = useMac();
const base64 = (text) => Buffer.from(text).toString("base64");

test("an item opens in the app that handles it, which can then be asked to quit", async () => {
  const { driver, mac } = open({ apps: [safari(), { ...textEdit(), absent: true }] });
  const item = { path: "/notes/a b.txt" };
  const app = await driver.handlerFor(item);
  expect(app).toEqual({
    name: "TextEdit",
    bundleId: "com.apple.TextEdit",
    executable: "TextEdit",
    path: mac.get("TextEdit").path,
  });
  expect(await driver.handlerFor({ url: "gopher://example.com" })).toBeUndefined();
  await driver.launch({ app, item, activate: false });
  expect(mac.events()).toEqual([{ event: "launch", id: "TextEdit", urls: ["file:///notes/a%20b.txt"] }]);
  const [, running] = (await driver.apps()).items;
  expect(running).toMatchObject({ name: "TextEdit", active: false });
  await driver.quit(running);
  expect(await driver.isRunning(running)).toBe(false);
});

test("an app gets its arguments and the caller's environment, without what names the caller's own app", async () => {
  const { driver, mac } = open({ apps: [{ ...textEdit(), absent: true }] });
  const env = {
    LANG: "de_DE.UTF-8",
    __CFBundleIdentifier: "com.apple.Terminal",
    DYLD_INSERT_LIBRARIES: "/x",
  };
  const app = await driver.installedAppAt(mac.get("TextEdit").path);
  await driver.launch({ app, activate: true, args: ["-a", "b c"], env });
  expect(mac.events({ event: "configured" })).toEqual([
    { event: "configured", args: ["-a", "b c"], env: { LANG: "de_DE.UTF-8" } },
  ]);
});

test("a folder that is no app is not launched", async () => {
  const { driver, mac } = open({});
  expect(await driver.installedAppAt(mac.folder)).toBeUndefined();
  expect(await failureOf(driver.launch({ app: { path: mac.folder }, activate: true }))).toEqual({
    code: "APP_NOT_FOUND",
    notSent: true,
  });
});

test.each([
  { format: "text", text: "\ufeff你好 👩‍💻\r\n" },
  { format: "image", mimeType: "image/tiff", data: base64("II*") },
  { format: "files", paths: ["/a b/100%.txt", "/ü#?"] },
])("the clipboard gives back $format, and nothing else", async (content) => {
  const { driver } = open({});
  const before = await driver.clipboardChangeCount();
  expect(await driver.writeClipboard({ content })).toBe(before + 1);
  for (const format of ["text", "image", "files"]) {
    expect(await driver.readClipboard(format)).toEqual(format === content.format ? content : null);
  }
});

test("a borrowed clipboard is marked as transient, and comes back with every type of every item", async () => {
  const pasteboard = [
    { "public.rtf": base64("{\\rtf1}"), "public.utf8-plain-text": base64("mine") },
    { "com.example.own": "AAE=" },
  ];
  const { driver, mac } = open({ pasteboard });
  const saved = await driver.readClipboard("saved");
  await driver.writeClipboard({ content: { format: "text", text: "pasted" }, transient: true });
  await driver.writeClipboard({ content: saved });
  expect(mac.events().map(({ items }) => items)).toEqual([
    [{ "public.utf8-plain-text": base64("pasted"), "org.nspasteboard.TransientType": "" }],
    pasteboard,
  ]);
});

test("a clipboard read that hangs is given up, and so is a write behind it, for good", async () => {
  const { driver, mac } = open({
    pasteboard: [{ "public.utf8-plain-text": base64("mine") }],
    pasteboardHangs: true,
  });
  const read = failureOf(driver.readClipboard("text"));
  await mac.saw({ event: "pasteboardRead" });
  // A use of the pasteboard from another thread would crash the runtime.
  await driver.checks();
  const write = failureOf(driver.writeClipboard({ content: { format: "text", text: "late" } }));
  expect([await read, await write]).toMatchObject(
    [1, 2].map(() => ({ code: "PERMISSION_DENIED_CLIPBOARD" })),
  );
  mac.change("desktop", { pasteboardHangs: false });
  expect((await driver.readClipboard("text")).text).toBe("mine");
});

test("a clipboard that macOS denies is not read, and the checks say where to allow it", async () => {
  const { driver } = open({ accessBehavior: 3 });
  expect(await failureOf(driver.readClipboard("text"))).toMatchObject({
    code: "PERMISSION_DENIED_CLIPBOARD",
  });
  expect((await driver.checks()).filter(({ ok }) => !ok)).toMatchObject([
    { fix: expect.stringContaining("Paste from Other Apps") },
  ]);
});
