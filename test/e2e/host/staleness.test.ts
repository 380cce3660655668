import { expect, test } from "bun:test";
import { until, useDesktop } from "../../support/desktop.ts";
import { ALL_FIXTURES, expectRefusal, openFixture, useFixture } from "./fixtures.ts";

const desktop = useDesktop({ allow: ALL_FIXTURES });
const app = useFixture(desktop, "gtk3");
const on = (snapshot, ...args) => desktop.run([...args, "--snap", snapshot.file, "--json"]);
const middleOf = ({ bounds: { x, y, width, height } }) =>
  `${Math.floor(x + width / 2)},${Math.floor(y + height / 2)}`;

test("a snapshot does not outlive its app", async () => {
  const first = await openFixture(desktop, "qt");
  const snapshot = await first.snap();
  await first.stop();
  const second = await openFixture(desktop, "qt");
  expectRefusal(await on(snapshot, "click", "Press me"), "SNAPSHOT_STALE");
  expect(await second.pressesSoFar()).toEqual([]);
  await second.stop();
});

test("a snapshot does not outlive its host", async () => {
  const snapshot = await app.snap();
  await desktop.json(["host", "stop"]);
  expectRefusal(await on(snapshot, "click", "Press me"), "SNAPSHOT_STALE");
  expect(await app.pressesSoFar()).toEqual([]);
});

test("of racing actions on one snapshot, one is sent", async () => {
  const snapshot = await app.snap();
  const results = await Promise.all(Array.from({ length: 6 }, () => on(snapshot, "click", "Press me")));
  expect(results.map(({ code }) => code).sort()).toEqual([0, 3, 3, 3, 3, 3]);
  expect(await app.pressesSoFar()).toEqual(["Press me"]);
});

test("a refusal does not spend a snapshot", async () => {
  const snapshot = await app.snap();
  expectRefusal(await on(snapshot, "click", "Open"), "AMBIGUOUS_TARGET");
  expectRefusal(await on(snapshot, "click", "--at", "5000,5000"), "POINT_OUTSIDE_WINDOW");
  expect((await on(snapshot, "click", "Other")).code).toBe(0);
  expect(await app.pressesSoFar()).toEqual(["Other"]);
});

test("a snapshot that many have followed can be compared and acted on, once", async () => {
  const snapshot = await app.snap();
  for (let later = 0; later < 8; later++) await app.snap();
  const { changes } = await desktop.json(["observe", String(app.pid), "--diff", snapshot.file]);
  expect(changes).toEqual([]);
  const { json } = await on(snapshot, "click", snapshot.named("Other").id);
  expect(json).toMatchObject({ outcome: "completed", element: { id: snapshot.named("Other").id } });
  for (let later = 0; later < 8; later++) await app.snap();
  expectRefusal(await on(snapshot, "click", "Other"), "SNAPSHOT_STALE");
  expect(await app.pressesSoFar()).toEqual(["Other"]);
});

test("a point follows its window, until an action reaches that window", async () => {
  const [first, second] = [await app.snap(), await app.snap()];
  const at = middleOf(first.named("Press me"));
  const { bounds } = (await desktop.json(["windows", app.name])).windows[0];
  await desktop.exec([
    "xdotool",
    "windowmove",
    "--sync",
    String(first.target_receipt.window_id),
    String(bounds.x + 90),
    "40",
  ]);
  expect((await on(first, "click", "--at", at)).code).toBe(0);
  expectRefusal(await on(second, "click", "--at", at), "SNAPSHOT_STALE");
  expect(await app.pressesSoFar()).toEqual(["Press me"]);
});

test("keys need the control that had the focus", async () => {
  await app.act("perform", 'textField "Name"', "focus");
  const snapshot = await app.snap();
  await app.act("perform", 'textField "Search"', "focus");
  expectRefusal(await on(snapshot, "key", "x"), "SNAPSHOT_STALE");
  expectRefusal(await on(snapshot, "insert", "x"), "SNAPSHOT_STALE");
  await app.pressesSoFar();
  expect(app.events({ event: "key" })).toEqual([]);
});

test("insert is refused while no field has the focus", async () => {
  await app.act("perform", "Other", "focus");
  expectRefusal(await app.attempt("insert", "a b"), "NO_FOCUSED_ELEMENT");
  expect(await app.pressesSoFar()).toEqual([]);
});

test("an action waits for its target to be enabled, and then is sent once", async () => {
  const click = desktop.start(["click", "Disabled", "--app", app.name, "--timeout", "30s", "--json"]);
  await until(
    async () =>
      (await app.attempt("click", "Disabled", "--timeout", "0s")).json.error.code === "ELEMENT_DISABLED",
  );
  await app.command("enable", { control: "Disabled" });
  expect((await click.done).code).toBe(0);
  expect(await app.pressesSoFar()).toEqual(["Disabled"]);
});

test("--observe and --diff say what changed, and one inserted row is one line", async () => {
  const { changes, snapshot_id } = await app.act("click", "Press me", "--observe");
  expect(changes).toContainEqual(
    expect.objectContaining({
      change: "changed",
      element: expect.objectContaining({ label: expect.stringMatching(/^Pressed/) }),
    }),
  );
  await app.command("insertRow", { label: "Row 0" });
  const appeared = await until(async () => {
    const later = (await app.snap("--diff", snapshot_id)).changes.filter(
      ({ change }) => change === "appeared",
    );
    return later.length > 0 && later;
  });
  expect(appeared).toMatchObject([{ contents: ["Row 0", "Open"] }]);
});

test("a wait that runs out says what it last saw, in few bytes", async () => {
  const { code, json, stdout } = await app.attempt(
    "wait",
    'slider "Volume"',
    "--value",
    "99",
    "--timeout",
    "100ms",
  );
  expect([code, json.error.code]).toEqual([1, "WAIT_TIMEOUT"]);
  expect(json.error.message).toContain('slider "Volume" = "25"');
  expect(stdout.length).toBeLessThan(1000);
});

test("every cut is flagged, with how to see the rest", async () => {
  expect(await app.snap("--max", "3")).toMatchObject({
    element_count: 3,
    truncated: true,
    truncation_hint: expect.stringContaining("--max"),
  });
  expect(await app.snap("--depth", "1")).toMatchObject({
    truncated: true,
    truncation_hint: expect.stringContaining("--depth"),
  });
  const inside = await app.snap("--within", 'table "People"');
  expect([inside.truncated, Boolean(inside.named("Person 1")), Boolean(inside.named("Press me"))]).toEqual([
    false,
    true,
    false,
  ]);
  const controls = await app.snap("--interactive");
  expect([Boolean(controls.named("Press me")), Boolean(controls.named("Drag source"))]).toEqual([
    true,
    false,
  ]);
});
