// The compiled CLI, the Swift client, the app, the library and the host, as real processes.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { panelService, safari, systemSettings, textEdit } from "../../simulator/index.ts";
import { openMac } from "../support/mac.ts";

test("the first command starts the app, and the button is pressed once", async () => {
  await using mac = await openMac();
  const result = await mac.shell("desktop observe Safari > snap.json && desktop click --snap snap.json");
  expect(result).toMatchObject({ code: 0 });
  expect(mac.presses()).toEqual(["sign-up"]);
  expect(mac.tools()).toEqual([`open -n -g -a ${mac.app} --args --socket ${mac.socket}`]);

  const again = await mac.run(["click", "--snap", "snap.json", "--json"]);
  expect([again.code, again.json.error.code]).toEqual([3, "SNAPSHOT_STALE"]);
  expect(mac.presses()).toEqual(["sign-up"]);
});

test("a control that changed since the snapshot is not pressed", async () => {
  await using mac = await openMac();
  const { snapshot_id } = await mac.json(["observe", "Safari", "--find", 'button "Reload"']);
  mac.change("reload", { AXDescription: "Stop" });
  const { code, json } = await mac.run(["click", "--snap", snapshot_id, "--json"]);
  expect([code, json.outcome, json.error.code]).toEqual([3, "refused", "SNAPSHOT_STALE"]);
  expect(mac.events()).toEqual([]);
});

test("a Save panel in another process counts as its app's", async () => {
  await using mac = await openMac({ apps: [textEdit(), panelService()], allow: ["com.apple.TextEdit"] });
  const result = await mac.shell(`
    desktop menu TextEdit File Save…
    desktop type --app TextEdit 'textField "Save As"' 'żółć 📝.txt'
    desktop click --app TextEdit 'button "Save"'`);
  expect(result).toMatchObject({ code: 0 });
  expect(mac.events({ event: "edit", id: "save-name" }).at(-1)).toMatchObject({ value: "żółć 📝.txt" });
  expect(mac.presses()).toEqual(["menu-save", "save"]);
});

test("an app that is denied, or can never be allowed, is not even read", async () => {
  const allow = ["com.apple.systempreferences"];
  await using mac = await openMac({ apps: [safari(), systemSettings()], allow });
  for (const [app, label, refusal] of [
    ["Safari", "Reload", "APP_NOT_ALLOWED"],
    ["System Settings", "Allow", "TARGET_EXCLUDED"],
  ]) {
    for (const args of [
      ["observe", app],
      ["click", label, "--app", app],
    ]) {
      const { code, json } = await mac.run([...args, "--json"]);
      expect([code, json.error.code]).toEqual([3, refusal]);
    }
  }
  expect([mac.calls(), mac.events()]).toEqual([[], []]);
});

test("the Accessibility grant covers keys, whatever the preflight for events says", async () => {
  await using mac = await openMac({ permissions: { eventSynthesizing: false } });
  await mac.json(["key", "enter", "--app", "Safari"]);
  expect(mac.events({ event: "key" })).not.toBeEmpty();
});

test.each([
  ["accessibility", ["click", "Reload", "--app", "Safari"], "PERMISSION_DENIED_ACCESSIBILITY"],
  ["screenRecording", ["screenshot", "Safari", "-o", "x.png"], "PERMISSION_DENIED_SCREEN_RECORDING"],
])("without %s, what needs it is refused and points to setup", async (permission, args, refusal) => {
  await using mac = await openMac({ permissions: { [permission]: false } });
  const { code, json } = await mac.run([...args, "--json"]);
  expect([code, json.error.code]).toEqual([3, refusal]);
  expect(json.error.hint).toContain("desktop setup");
  expect(mac.events()).toEqual([]);
});

test("a screenshot comes through the chain at the display's scale", async () => {
  await using mac = await openMac();
  await mac.json(["screenshot", "Safari", "-o", "window.png"]);
  const image = await new Bun.Image(readFileSync(mac.path("window.png"))).metadata();
  expect(image).toMatchObject({ width: 1800, height: 1280 });
});

test("desktop relay passes frames both ways, and ends with its input", async () => {
  await using mac = await openMac();
  const result = await mac.shell(`
    coproc desktop relay
    echo '{"id":7,"request":{"op":"apps"}}' >&"\${COPROC[1]}"
    head -n 2 <&"\${COPROC[0]}"
    relay=$COPROC_PID input=\${COPROC[1]}
    exec {input}>&-
    wait $relay`);
  const [greeting, answer] = result.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([result.code, greeting.hello.epoch, answer.id, answer.reply.apps[0].name]).toEqual([
    0,
    1,
    7,
    "Safari",
  ]);
});
