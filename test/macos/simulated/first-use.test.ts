import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { safari } from "../../simulator/apple/safari.ts";
import { textEdit } from "../../simulator/index.ts";
import { inTmux } from "../../support/tmux.ts";
import { AD_HOC, openMac } from "../support/mac.ts";

const LINE = "desktop observe Safari > snap.json && desktop click --snap snap.json";
const NONE = { accessibility: false, eventSynthesizing: false, screenRecording: false };

/** The first app is in front, so Safari is in the background, as it is while the user types in a terminal. */
const apps = () => [textEdit(), safari()];

test("on a new Mac the line leads through the rule and the permission to a click on the picked link", async () => {
  await using mac = await openMac({ apps: apps(), allow: [], permissions: NONE, identity: AD_HOC });
  await using terminal = await inTmux(["sh", "-c", `cd; ${LINE}`], { env: { ...mac.env, CI: "" } });
  await terminal.answer("Allow it, and go on?", "y");
  await terminal.shows("signed ad hoc");
  await terminal.answer("Ask macOS for Accessibility", "Enter");
  await terminal.shows("Waiting for Accessibility");
  mac.change("desktop", { permissions: { ...NONE, accessibility: true, eventSynthesizing: true } });
  await terminal.answer("What do you want to click in Safari?", "link learn", "Enter");

  expect(await terminal.exitCode(), await terminal.screen()).toBe(0);
  expect(mac.presses()).toEqual(["learn-more"]);
  expect(JSON.parse(readFileSync(mac.path("snap.json"), "utf8")).application_name).toBe("Safari");
  expect(mac.events({ event: "prompt" }).map(({ permission }) => permission)).toEqual(["accessibility"]);
});

test("in a script the line ends in the next command, and the help speaks of the Mac", async () => {
  await using mac = await openMac({ apps: apps() });
  const { code, stderr } = await mac.shell(LINE);
  expect([code, mac.presses()]).toEqual([3, []]);
  const next = /^hint: .*?: (desktop click .* --snap snap\.json)$/m.exec(stderr)?.[1];
  expect((await mac.shell(next)).code, stderr).toBe(0);
  expect(mac.presses()).toHaveLength(1);

  const { stdout } = await mac.shell("desktop; desktop help key; desktop help errors; desktop help doctor");
  expect(stdout).toContain(LINE);
  expect(stdout).not.toMatch(/Linux|X11|Mousepad|sandbox|accessibility bus/);
});
