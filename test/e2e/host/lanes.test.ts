import { expect, test } from "bun:test";
import { until, useDesktop } from "../../support/desktop.ts";
import { ALL_FIXTURES, expectRefusal, useFixture } from "./fixtures.ts";

const desktop = useDesktop({ allow: ALL_FIXTURES });
const app = useFixture(desktop, "gtk3");
const other = useFixture(desktop, "qt");

test("eight callers typing at once never interleave", async () => {
  await app.command("setText", { control: "Notes", text: "" });
  await app.act("perform", 'textField "Notes"', "focus");
  const letters = [..."abcdefgh"];
  await Promise.all(
    letters.map((letter, index) =>
      index % 2 ? app.act("insert", letter.repeat(12)) : app.act("key", ...letter.repeat(12)),
    ),
  );
  const text = await until(async () => (await app.state()).Notes.match(/^.{96}$/)?.[0], "all the text");
  expect(text.match(/(.)\1*/g).sort()).toEqual(letters.map((letter) => letter.repeat(12)));
});

test("a suspended app is unresponsive, is sent nothing, and holds up no other", async () => {
  const snapshot = await app.snap();
  process.kill(app.pid, "SIGSTOP");
  try {
    const observing = desktop.run(["observe", app.name, "--json"]);
    const clicking = desktop.run(["click", "Press me", "--snap", snapshot.file, "--json"]);
    await other.act("click", "Other");
    await other.saw({ event: "press", control: "Other" });
    expect(await observing).toMatchObject({ code: 3, json: { error: { code: "APP_UNRESPONSIVE" } } });
    expectRefusal(await clicking, "APP_UNRESPONSIVE");
  } finally {
    process.kill(app.pid, "SIGCONT");
  }
  expect(await app.pressesSoFar()).toEqual([]);
});

test("Ctrl-C is unknown in mid-drag and refused in the queue behind it", async () => {
  const start = (...args) => desktop.start([...args, "--app", app.name, "--json"]);
  const dragging = start("drag", "Drag source", "Drop target", "--duration", "10s");
  await app.saw({ event: "pointer", down: true });
  const queued = start("click", "Press me");
  await until(() =>
    Bun.file(`/proc/${queued.pid}/status`)
      .text()
      .then((status) => /SigCgt:\s*\w*[2367abef]\n/.test(status)),
  );
  await desktop.json(["apps"]);
  queued.kill("SIGINT");
  expectRefusal(await queued.done, "CANCELLED");
  dragging.kill("SIGINT");
  expect(await dragging.done).toMatchObject({ code: 4, json: { outcome: "unknown" } });
  expect(await app.pressesSoFar()).toEqual([]);
  expect(app.events({ event: "drop" })).toEqual([]);
});
