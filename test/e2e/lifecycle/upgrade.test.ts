import { Database } from "bun:sqlite";
import { beforeAll, expect, test } from "bun:test";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINARY, isAlive, ROOT, useDesktop } from "../../support/desktop.ts";
import { succeed } from "../../support/processes.ts";
import { openWire, writePeers } from "../../support/wire.ts";
import { useFixture } from "../host/fixtures.ts";

/** The commit of version 0.1.0. */
const RELEASE = "098879d";
const APP = "fixture-gtk3";

const desktop = useDesktop({ allow: [APP] });
const app = useFixture(desktop, "gtk3");
let released: string;

beforeAll(async () => {
  const cwd = mkdtempSync(desktop.path("release-"));
  await succeed(["git", "archive", "--output", join(cwd, "source.tar"), RELEASE], { cwd: ROOT });
  await succeed(["tar", "-xf", "source.tar"], { cwd });
  await succeed([process.execPath, "install", "--frozen-lockfile", "--production", "--omit=optional"], {
    cwd,
  });
  await succeed(["scripts/compile", "desktop"], { cwd, env: { ...process.env, BUN: process.execPath } });
  released = join(cwd, "desktop");
  await desktop.json(["host", "stop"]);
}, 180_000);

function install(source, path) {
  copyFileSync(source, `${path}.new`);
  renameSync(`${path}.new`, path);
}

test.each([
  ["in its place", "old"],
  ["at another path", "new"],
])("installed %s, this version takes over from a running 0.1.0 with all that it stored", async (_, name) => {
  const home = mkdtempSync(desktop.path("home-"));
  const env = { ...desktop.env, DESKTOP_HOME: home, DESKTOP_ONCE_JOURNAL: undefined };
  const journal = join(home, ".local/state/desktop/journal.sqlite");
  const policy = join(home, ".agents/permissions/groups/desktop.yaml");
  let binary = join(home, "old");
  const run = async (...args) => (await desktop.exec([binary, ...args, "--json"], { env })).json;
  const actions = [
    ["click", "Press me", "--once", "press"],
    ["type", 'textField "Name"', "Ada", "--once", "name"],
    ["type", 'textField "Password"', "4711", "--secure", "--once", "pin"],
    ["key", "4", "7", "--once", "keys"],
  ].map((args) => [...args, "--app", APP]);

  install(released, binary);
  mkdirSync(dirname(policy), { recursive: true });
  await Bun.write(policy, "# Mine\ndeny:\n  - Computer(org.xfce.mousepad)\n");
  await run("allow", APP, "galculator", "--clipboard");
  const peers = writePeers({ env });
  for (const action of actions) expect((await run(...action)).outcome).toBe("completed");
  await run("click", "Absent", "--app", APP, "--timeout", "0s", "--once", "refused");
  const before = {
    host: await run("host", "status"),
    policy: await run("policy"),
    log: await run("log"),
    files: [policy, peers].map((file) => readFileSync(file, "utf8")),
    state: await app.state(),
  };
  const database = new Database(journal, { readonly: true });
  const hashes = database
    .query("SELECT exact_hash FROM entries WHERE once IN ('pin', 'keys')")
    .values()
    .flat();
  database.close();
  const storedHashes = () =>
    hashes.filter((hash) =>
      readdirSync(dirname(journal)).some((file) => readFileSync(join(dirname(journal), file)).includes(hash)),
    );
  expect(storedHashes()).toHaveLength(2);
  app.clear();

  binary = join(home, name);
  install(BINARY, binary);
  try {
    for (const action of actions) {
      expect(await run(...action)).toMatchObject({ outcome: "completed", replayed: true });
    }
    expect(isAlive(before.host.pid)).toBe(false);
    expect([await app.state(), app.events({ event: "press" })]).toEqual([before.state, []]);
    expect(storedHashes()).toEqual([]);
    // The list of keys gave away how many characters were typed.
    const entries = before.log.entries.map((entry) =>
      entry.op === "key" ? { ...entry, target: "(text)" } : entry,
    );
    expect((await run("log")).entries).toMatchObject(entries);
    expect((await run("click", "Other", "--app", APP, "--once", "press")).error.code).toBe(
      "ONCE_KEY_CONFLICT",
    );
    expect((await run("click", "Other", "--app", APP, "--once", "refused")).outcome).toBe("completed");

    const { rules, ...summary } = before.policy;
    expect(await run("policy")).toMatchObject({
      ...summary,
      rules: expect.arrayContaining(rules.map((rule) => expect.objectContaining(rule))),
    });
    expect([policy, peers].map((file) => readFileSync(file, "utf8"))).toEqual(before.files);
    const wire = await openWire(desktop);
    expect((await wire.ask({ op: "status" })).executable).toBe(binary);
    wire.socket.destroy();
  } finally {
    await run("host", "stop");
  }
});
