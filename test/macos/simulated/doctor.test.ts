import { expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { safari, textEdit } from "../../simulator/index.ts";
import { AD_HOC, ID, openMac } from "../support/mac.ts";

const failing = ({ checks }) => checks.filter(({ ok }) => !ok);

test("all is well on a Mac that is set up, and it raises no prompt", async () => {
  await using mac = await openMac();
  const report = await mac.json(["doctor"]);
  expect(failing(report)).toEqual([]);
  expect(report.checks.map(({ name }) => name)).toContainValues([
    "host",
    "journal",
    "signature",
    "allow list",
  ]);
  expect(mac.events()).toEqual([]);
});

test("an ad-hoc signature and no Screen Recording are notes, not failures", async () => {
  await using mac = await openMac({ identity: AD_HOC, permissions: { screenRecording: false } });
  expect(failing(await mac.json(["doctor"]))).toMatchObject([
    { permission: "screenRecording", optional: true },
    {
      name: "signature",
      optional: true,
      detail: expect.stringContaining("only the client in its own bundle"),
    },
  ]);
});

test("a missing permission fails, and --repair resets that one alone", async () => {
  await using mac = await openMac({ permissions: { accessibility: false } });
  const { code, stdout } = await mac.run(["doctor"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("desktop doctor --repair")]);
  const resets = () => mac.tools().filter((line) => line.startsWith("tccutil"));
  expect(resets()).toEqual([]);
  await mac.run(["doctor", "--repair"]);
  expect(resets()).toEqual([`tccutil reset Accessibility ${ID}`, `tccutil reset PostEvent ${ID}`]);
  expect(existsSync(mac.socket)).toBe(false);
});

test("--repair restarts the app first, and so keeps a grant that was just given", async () => {
  await using mac = await openMac({ permissions: { screenRecording: false }, grantsNeedRestart: true });
  await mac.run(["doctor"]);
  mac.change("desktop", {
    permissions: { accessibility: true, eventSynthesizing: true, screenRecording: true },
  });
  await mac.run(["doctor", "--repair"]);
  expect(mac.tools().filter((line) => line.includes("tccutil"))).toEqual([]);
});

test("with no host it still says why, and checks the rest", async () => {
  await using mac = await openMac();
  rmSync(join(mac.app, "Contents/MacOS/desktop.signature"));
  writeFileSync(join(mac.groups, "broken.yaml"), "allow: [");
  const { code, json } = await mac.run(["doctor", "--json"]);
  expect(code).toBe(1);
  expect(failing(json)).toMatchObject([
    { name: "host", detail: expect.stringContaining("is not signed by team") },
    { name: "signature", detail: expect.stringContaining("not signed at all") },
    { name: "allow list", detail: expect.stringContaining("broken.yaml") },
  ]);
});

test("--self-test drives TextEdit under an allow list of its own, and leaves nothing behind", async () => {
  await using mac = await openMac({ apps: [safari(), textEdit()] });
  const doctor = mac.start(["doctor", "--self-test", "--json"]);
  // The simulated TextEdit has no files, so this plays that part of it.
  const file = fileURLToPath((await mac.saw({ event: "launch", id: "TextEdit" })).urls[0]);
  mac.change("document-window", { AXTitle: basename(file) });
  const { value } = await mac.saw({ event: "edit", id: "document" });
  await mac.saw({ event: "key", code: 1, down: true, modifiers: ["command"] });
  writeFileSync(file, value);

  const { code, json } = await doctor.done;
  expect([code, failing(json)]).toEqual([0, []]);
  expect(json.checks.slice(-2).map(({ name }) => name)).toEqual(["observation", "self-test"]);
  expect(existsSync(dirname(file))).toBe(false);
  expect((await mac.run(["observe", "TextEdit"])).json.error.code).toBe("APP_NOT_ALLOWED");
});

test("--self-test fails, and says why, where TextEdit is denied", async () => {
  await using mac = await openMac({ apps: [safari(), textEdit()] });
  writeFileSync(join(mac.groups, "work.yaml"), 'deny: ["Computer(com.apple.textedit)"]');
  const { code, json } = await mac.run(["doctor", "--self-test", "--json"]);
  expect(code).toBe(1);
  expect(failing(json)).toMatchObject([{ name: "self-test", detail: expect.stringContaining("work.yaml") }]);
  expect(mac.events({ event: "launch" })).toEqual([]);
});

test("the demo leaves TextEdit alone where it is denied by name", async () => {
  await using mac = await openMac({ apps: [textEdit()] });
  writeFileSync(join(mac.groups, "work.yaml"), 'deny: ["Computer(TextEdit)"]');
  expect((await mac.run(["demo"])).code).toBe(3);
  expect(mac.events({ event: "launch" })).toEqual([]);
});
