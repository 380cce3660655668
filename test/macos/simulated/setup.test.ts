import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { safari, systemSettings, textEdit } from "../../simulator/index.ts";
import { inTmux } from "../../support/tmux.ts";
import { ID, openMac } from "../support/mac.ts";

const NONE = { accessibility: false, eventSynthesizing: false, screenRecording: false };
const SWITCHED_ON = { ...NONE, accessibility: true, eventSynthesizing: true };
const PANE = "open x-apple.systempreferences:com.apple.preference.security?Privacy_";

const newMac = (more = {}) =>
  openMac({ apps: [textEdit(), safari(), systemSettings()], allow: [], permissions: NONE, ...more });
const runSetup = (mac) => inTmux(["desktop", "setup"], { env: mac.env });
const prompts = (mac) => mac.events({ event: "prompt" }).map(({ permission }) => permission);

test("granted: it waits, notices each grant, allows the ticked app, and the main line then works", async () => {
  await using mac = await newMac();
  await using terminal = await runSetup(mac);
  await terminal.answer("Ask macOS for Accessibility", "Enter");
  await terminal.shows("Waiting for Accessibility");
  mac.change("desktop", { permissions: SWITCHED_ON });
  await terminal.answer("Ask macOS for Screen Recording", "Enter");
  await terminal.shows("Waiting for Screen Recording");
  mac.change("desktop", { permissions: { ...SWITCHED_ON, screenRecording: true } });
  await terminal.shows("◻ TextEdit");
  expect(await terminal.screen()).not.toContain("◻ System Settings");
  await terminal.answer("Which apps", "saf", "Tab", "Enter");

  expect(await terminal.exitCode()).toBe(0);
  expect(await terminal.screen()).toMatch(/Read \d+ elements in a window of Safari/);
  expect(prompts(mac)).toEqual(["accessibility", "screenRecording"]);
  expect(mac.tools().filter((line) => line.startsWith(PANE))).toEqual([
    `${PANE}Accessibility`,
    `${PANE}ScreenCapture`,
  ]);
  expect(readFileSync(join(mac.groups, "desktop.yaml"), "utf8").match(/Computer\(.*\)/g)).toEqual([
    "Computer(com.apple.Safari)",
  ]);
  await mac.shell("desktop observe Safari > snap.json && desktop click --snap snap.json");
  expect(mac.presses()).toEqual(["sign-up"]);
});

test("a grant that only a new process sees is found by a restart, and Screen Recording can be skipped", async () => {
  await using mac = await newMac({ grantsNeedRestart: true, apps: [{ ...safari(), absent: true }] });
  await using terminal = await runSetup(mac);
  await terminal.answer("Ask macOS for Accessibility", "Enter");
  await terminal.shows("Waiting for Accessibility");
  mac.change("desktop", { permissions: SWITCHED_ON });
  await terminal.answer("Waiting for Accessibility", "Enter");
  await terminal.answer("Ask macOS for Screen Recording", "n");
  await terminal.answer("Which apps", "Tab", "Enter");
  await terminal.answer("No allowed app has a window to read. Open Safari?", "Enter");

  expect(await terminal.exitCode()).toBe(0);
  expect(prompts(mac)).toEqual(["accessibility"]);
  await mac.shell("desktop observe Safari > snap.json && desktop click --snap snap.json");
  expect(mac.presses()).toEqual(["sign-up"]);
});

test("declined: it asks macOS for nothing and exits 1", async () => {
  await using mac = await newMac();
  await using terminal = await runSetup(mac);
  await terminal.answer("Ask macOS for Accessibility", "n");
  expect(await terminal.exitCode()).toBe(1);
  expect(await terminal.screen()).toContain("cannot work without Accessibility");
  expect(prompts(mac)).toEqual([]);
});

test("a dead grant is reset, for this app alone, and asked for again", async () => {
  await using mac = await newMac();
  await using terminal = await runSetup(mac);
  await terminal.answer("Ask macOS for Accessibility", "Enter");
  await terminal.answer("Waiting for Accessibility", "Enter");
  await terminal.shows("macOS still refuses");
  await terminal.answer("Waiting for Accessibility", "Down", "Enter");
  await terminal.shows(/◇ {2}Waiting.*\n.*reset it and ask again[^◆]*◆ {2}Waiting/);
  await terminal.answer("Waiting for Accessibility", "Up", "Enter");

  expect(await terminal.exitCode()).toBe(1);
  expect(prompts(mac)).toEqual(["accessibility", "accessibility"]);
  expect(mac.tools().filter((line) => line.startsWith("tccutil"))).toEqual([
    `tccutil reset Accessibility ${ID}`,
    `tccutil reset PostEvent ${ID}`,
  ]);
});

test("cancelled, while waiting or in the picker: nothing is allowed, and it can be run again", async () => {
  await using mac = await newMac();
  await using first = await runSetup(mac);
  await first.answer("Ask macOS for Accessibility", "Enter");
  await first.answer("Waiting for Accessibility", "C-c");
  expect(await first.exitCode()).toBe(1);
  expect(await first.screen()).toContain("Cancelled");

  mac.change("desktop", { permissions: { ...SWITCHED_ON, screenRecording: true } });
  await using second = await runSetup(mac);
  await second.answer("Which apps", "Tab", "Escape");
  expect(await second.exitCode()).toBe(1);
  expect(existsSync(join(mac.groups, "desktop.yaml"))).toBe(false);

  await using third = await runSetup(mac);
  await third.answer("Which apps", "Tab", "Enter");
  expect(await third.exitCode()).toBe(0);
});

test("without a terminal it prints the steps, starts nothing and exits 1", async () => {
  await using mac = await newMac();
  const { code, stdout } = await mac.run(["setup"]);
  expect([code, mac.tools()]).toEqual([1, []]);
  expect(stdout).toContain("Privacy & Security > Accessibility");
});
