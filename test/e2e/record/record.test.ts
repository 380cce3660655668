import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createDesktop } from "../../../lib/index.js";
import { startFixture } from "../../fixtures/fixture.ts";
import { ROOT, until, useDesktop } from "../../support/desktop.ts";
import { useTerminals } from "../cli/terminal.ts";
import { JOBS } from "./jobs.ts";
import { PACES, Person, startRecording } from "./person.ts";
import { Trial } from "./replay.ts";

const APP = "fixture-gtk3";
const desktop = useDesktop({ allow: [APP, "fixture-qt"] });
const openTerminal = useTerminals(desktop);

async function openFixture(toolkit, x) {
  const app = await startFixture(toolkit, { env: desktop.env });
  await app.command("move", { x, y: 30 });
  return { ...app, user: new Person(desktop, PACES.fast, app.bundleId), [Symbol.asyncDispose]: app.stop };
}

test("a recorded form replays on a fresh app at another size", async () => {
  using trial = new Trial(JOBS["a form in GTK 3"]);
  await trial.record({ ...PACES.fast, action: 300 });
  await trial.replay(1);
}, 180_000);

test("a recording in JavaScript replays, and holds nothing that another allowed app got", async () => {
  await using other = await openFixture("qt", 640);
  await using app = await openFixture("gtk3", 0);
  const recorder = await startRecording(desktop, [APP, "-o", "job.mjs"]);
  await app.user.click('textField "Name"');
  await app.user.type("Ada");
  await until(() => recorder.errors.includes(`desktop type Name Ada --app ${APP}`), "the step to be shown");
  await other.user.click('textField "Name"');
  await other.user.type("private");
  await other.saw({ event: "text", text: "private" });
  expect((await recorder.end()).said).not.toContain("private");
  expect(readFileSync(desktop.path("job.mjs"), "utf8").match(/^await .*/gm)).toEqual([
    `await act({ op: "type", app: "${APP}", selector: "Name", text: "Ada" });`,
  ]);
  expect(statSync(desktop.path("job.mjs")).mode & 0o777).toBe(0o600);

  await app.command("setText", { control: "Name", text: "" });
  mkdirSync(desktop.path("node_modules"));
  symlinkSync(ROOT, desktop.path("node_modules/desktop-cli"));
  const { code, stderr } = await desktop.exec(["node", "job.mjs"]);
  expect([code, (await app.state()).Name], stderr).toEqual([0, "Ada"]);
});

test("input reaches the app while the recorder's host is suspended, and the steps so far outlive the host", async () => {
  await using app = await openFixture("gtk3", 0);
  const recorder = await startRecording(desktop, [APP]);
  await app.user.click('button "Press me"');
  await until(() => recorder.errors.length > 1, "the step to be shown");
  const name = await app.user.see('textField "Name"');
  const { pid } = await desktop.json(["host", "status"]);
  process.kill(pid, "SIGSTOP");
  try {
    await app.user.click(name);
    await app.user.type("still here");
    await app.saw({ event: "text", text: "still here" });
  } finally {
    process.kill(pid, "SIGKILL");
  }
  expect(await recorder.exited).toBe(3);
  await until(() => recorder.lines.includes(`desktop click 'Press me' --app ${APP}`), "the script");
});

test("a script whose file cannot be written at the end goes to stdout", async () => {
  await using app = await openFixture("gtk3", 0);
  const recorder = await startRecording(desktop, [APP, "-o", "/dev/full"]);
  await app.user.click('button "Press me"');
  await until(() => recorder.errors.length > 1, "the step to be shown");
  expect((await recorder.end()).code).toBe(2);
  await until(() => recorder.lines.includes(`desktop click 'Press me' --app ${APP}`), "the script");
});

test("inspect follows the pointer, and prints the selector alone", async () => {
  await using app = await openFixture("gtk3", 0);
  const terminal = await openTerminal();
  await terminal.start(`desktop inspect ${APP} > chosen`);
  await app.user.xdotool("mousemove", ...(await app.user.see("slider")));
  await terminal.shows(/selector +Volume\nrole +slider\nvalue +"25"/);
  await app.user.xdotool("mousemove", ...(await app.user.see('listItem "Row 2" > button')));
  await terminal.shows(/Row 2.*\n.*\n.*\nactions +press/);
  await terminal.press("Enter");
  expect((await terminal.finished()).code).toBe(0);
  await desktop.json(["click", readFileSync(desktop.path("chosen"), "utf8").trimEnd(), "--app", APP]);
  await app.saw({ event: "press", control: "Open Row 2" });

  await app.user.xdotool("mousemove", 1270, 790);
  expect((await desktop.run(["inspect", APP])).code).toBe(1);
});

test("the library offers neither", async () => {
  const client = createDesktop({ env: desktop.env });
  await expect(client({ op: "record", apps: [APP] })).rejects.toThrow("Only the commands");
  await expect(client({ op: "pointed", app: APP })).rejects.toThrow("Only the commands");
});
