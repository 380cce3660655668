import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { until, useDesktop } from "../../support/desktop.ts";
import { ALL_FIXTURES, expectRefusal, useFixture } from "./fixtures.ts";

const desktop = useDesktop({ allow: ALL_FIXTURES });
const app = useFixture(desktop, "gtk3");
const journal = () => join(desktop.env.DESKTOP_HOME, ".local/state/desktop/journal.sqlite");
const entries = async (...flags) => (await desktop.json(["log", ...flags])).entries;

test("a key that was dispatched is replayed, by this host and the next", async () => {
  expect((await app.act("click", "Press me", "--once", "a")).replayed).toBeUndefined();
  expect(await app.act("click", "Press me", "--once", "a")).toMatchObject({
    outcome: "completed",
    replayed: true,
  });
  await desktop.json(["host", "stop"]);
  expect(await app.act("click", "Press me", "--once", "a")).toMatchObject({ replayed: true });
  expect(await app.pressesSoFar()).toEqual(["Press me"]);
});

test("a script that runs again is replayed, with the spent snapshot or a new one", async () => {
  const click = (snapshot, label) =>
    desktop.run(["click", snapshot.named(label).id, "--snap", snapshot.file, "--once", "b", "--json"]);
  const first = await app.snap();
  await click(first, "Other");
  expect((await click(first, "Other")).json.replayed).toBe(true);
  expect((await click(await app.snap(), "Other")).json.replayed).toBe(true);
  expect((await click(await app.snap(), "Press me")).json.error.code).toBe("ONCE_KEY_CONFLICT");
  expect(await app.pressesSoFar()).toEqual(["Other"]);
});

test("callers that race with one key send it once", async () => {
  const results = await Promise.all(
    Array.from({ length: 6 }, () => app.act("click", "Press me", "--once", "c")),
  );
  expect(results.filter(({ replayed }) => replayed)).toHaveLength(5);
  expect(await app.pressesSoFar()).toEqual(["Press me"]);
});

test("a key that was refused can be tried again", async () => {
  expectRefusal(await app.attempt("click", "Disabled", "--once", "d", "--timeout", "0s"), "ELEMENT_DISABLED");
  await app.command("enable", { control: "Disabled" });
  expect((await app.act("click", "Disabled", "--once", "d")).replayed).toBeUndefined();
  expect(await app.pressesSoFar()).toEqual(["Disabled"]);
});

test("a key is bound to its text, which is never stored", async () => {
  await app.act("type", 'textField "Name"', "marmalade", "--once", "e");
  const { code, json } = await app.attempt("type", 'textField "Name"', "jam", "--once", "e");
  expect([code, json.error.code, (await app.state()).Name]).toEqual([2, "ONCE_KEY_CONFLICT", "marmalade"]);
  const folder = dirname(journal());
  for (const name of readdirSync(folder).filter((each) => each.startsWith("journal"))) {
    expect(readFileSync(join(folder, name)).includes("marmalade")).toBe(false);
    expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
  }
});

test("an action whose host was killed is unknown, in the log and to its key", async () => {
  const { pid } = await desktop.json(["host", "status"]);
  const drag = ["drag", "Drag source", "Drop target", "--duration", "10s", "--once", "f"];
  const dragging = desktop.start([...drag, "--app", app.name, "--json"]);
  await app.saw({ event: "pointer", down: true });
  process.kill(pid, "SIGKILL");
  expect(await dragging.done).toMatchObject({ code: 4, json: { outcome: "unknown" } });
  expect(await app.attempt(...drag)).toMatchObject({ code: 4, json: { outcome: "unknown", replayed: true } });
  expect((await entries()).findLast(({ once }) => once === "f")).toMatchObject({
    op: "drag",
    outcome: "unknown",
  });
  await until(async () => (await app.attempt("click", "Other")).code === 0);
  expect(app.events({ event: "pointer", down: true })).toHaveLength(1);
});

test("a key is looked up by its exit code, and is sent again once it is forgotten", async () => {
  const codeOf = async (...flags) => (await desktop.run(["log", ...flags])).code;
  await app.attempt("click", "Other", "--once", "a");
  await app.attempt("click", "Absent", "--once", "g", "--timeout", "0s");
  expect(await Promise.all(["a", "f", "g", "none"].map((key) => codeOf("--once", key)))).toEqual([
    0, 4, 1, 1,
  ]);
  const count = (await entries()).length;
  expect([await codeOf("--forget", "a"), await codeOf("--forget", "a"), await codeOf("--once", "a")]).toEqual(
    [0, 1, 1],
  );
  expect(await entries()).toHaveLength(count);
  expect((await app.act("click", "Press me", "--once", "a")).replayed).toBeUndefined();
  expect(await app.pressesSoFar()).toEqual(["Press me"]);

  const waiting = desktop.start(["click", "Absent", "--once", "h", "--timeout", "1h", "--app", app.name]);
  await until(async () => (await desktop.run(["log", "--forget", "h"])).stderr.includes("under way"));
  waiting.kill();
  await waiting.done;
});

test("the log filters by app and by time", async () => {
  await app.act("click", "Other");
  expect((await entries("--app", "FIXTURE-GTK3", "--since", "1h")).at(-1)).toMatchObject({
    op: "click",
    target: 'button "Other"',
    outcome: "completed",
    pid: app.pid,
  });
  expect(await entries("--app", "another")).toEqual([]);
  expect(await entries("--since", "2999-01-01")).toEqual([]);
});

test.each([
  [
    "newer",
    () => {
      const database = new Database(journal());
      database.run("PRAGMA user_version = 99");
      database.close();
    },
  ],
  ["damaged", () => writeFileSync(journal(), readFileSync(journal()).fill(7, 4096, 16_384))],
  ["not a database", () => writeFileSync(journal(), "my notes\n".repeat(100))],
])("a journal that is %s is reported and left as it is", async (_, spoil) => {
  await desktop.json(["host", "stop"]);
  spoil();
  const before = readFileSync(journal());
  expectRefusal(await app.attempt("click", "Press me"), "JOURNAL_UNAVAILABLE");
  expect((await desktop.run(["log", "--json"])).json.error.message).toContain("journal.sqlite");
  expect(readFileSync(journal()).equals(before)).toBe(true);
  rmSync(journal());
  expect(await app.pressesSoFar()).toEqual([]);
});
