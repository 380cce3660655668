// What a whole `observe` asks of the runtime and of the app, with the real host in front of the driver.
import { afterEach, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "../../../cli/host/host.ts";
import { fixtureApp, tableOf } from "../../simulator/fixture-app.ts";
import { appWindow, button, element, safari, staticText, textEdit } from "../../simulator/index.ts";
import { oneWindowApp, useMac } from "./support.ts";

const hosts = [];
afterEach(async () => {
  for (const host of hosts.splice(0)) await host.drain();
  delete process.env.DESKTOP_HOME;
});
const open = useMac();

function withHost(app) {
  const { mac, driver, roundTrips } = open({ apps: [app] });
  process.env.DESKTOP_HOME = mac.folder;
  const groups = join(mac.folder, ".agents/permissions/groups");
  mkdirSync(groups, { recursive: true });
  const allow = (...ids) =>
    writeFileSync(join(groups, "test.yaml"), JSON.stringify({ allow: ids.map((id) => `Computer(${id})`) }));
  allow(app.bundleId);
  const host = createHost({ driver, socket: join(mac.folder, "unused") });
  hosts.push(host);

  async function observe(fields = {}) {
    mac.clear();
    roundTrips.length = 0;
    const { promise, resolve } = Promise.withResolvers();
    const channel = host.accept((line) => "reply" in JSON.parse(line) && resolve(JSON.parse(line).reply));
    channel.receive(JSON.stringify({ id: 1, request: { op: "observe", app: app.AXTitle, ...fields } }));
    const reply = await promise;
    const trips = [...roundTrips];
    // Reads of one app run in turn, so any that went unused have ended by this answer, which asks it nothing.
    await driver.describe({ app: { pid: app.pid, started: String(app.started) }, refs: [] }).catch(() => {});
    const labels = reply.ui_elements?.map(({ label }) => label);
    return { ...reply, labels, trips, calls: mac.calls() };
  }
  return { mac, observe, allow };
}

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

function webTable(count) {
  const rows = numbers(count).map((number) => {
    const box = (column) => [120 + 200 * column, 126 + 24 * number, 200, 24];
    const contents = [
      staticText(`Item ${number}`, box(0)),
      staticText(`${7 * number}`, box(1)),
      button("Open", box(2)),
    ];
    const children = contents.map((content, column) =>
      element("AXCell", box(column), { children: [content] }),
    );
    return element("AXRow", box(0).with(2, 600), { children });
  });
  return safari({ page: [element("AXTable", [120, 150, 600, 24 * count], { children: rows })] });
}

function nativeTable(count) {
  const table = element("AXTable", undefined, tableOf(numbers(count).map((n) => [`Person ${n}`, `${n}`])));
  return oneWindowApp([element("AXScrollArea", [470, 340, 330, 280], { children: [table] })]);
}

/** The elements of the simulated window that lie in view, whether or not a snapshot lists them. */
function countShowing(thing, [, top, , height] = thing.frame) {
  const [, y, , own] = thing.frame;
  if (thing.absent || thing.AXRole === "AXColumn" || y >= top + height || y + own <= top) return 0;
  const view = thing.AXRole === "AXScrollArea" ? thing.frame : [0, top, 0, height];
  return (thing.children ?? []).reduce((sum, child) => sum + countShowing(child, view), 1);
}

test.each([
  ["a form", fixtureApp, "Press me"],
  ["a native table of 1,000 rows", () => nativeTable(1_000), "Person 9"],
  ["a web table of 1,000 rows", () => webTable(1_000), "Item 20"],
])("%s takes one round trip, and about one call for each element in view", async (name, make, label) => {
  const app = make();
  const { observe } = withHost(app);
  await observe();
  const { labels, trips, calls, truncated } = await observe();
  const showing = countShowing(app.children.find(({ AXSubrole }) => AXSubrole === "AXStandardWindow"));
  console.log(`${name}: ${calls.length} calls for ${showing} elements in view, ${labels.length} listed`);
  expect([labels.includes(label), truncated]).toEqual([true, false]);
  expect(trips).toEqual([["windows", "walk", "apps"]]);
  expect(calls.length).toBeGreaterThanOrEqual(showing);
  expect(calls.length).toBeLessThan(showing * 1.25);
});

test("the first observation takes two, and each later one sees the app as it is", async () => {
  const { mac, observe } = withHost(textEdit());
  expect((await observe()).trips).toEqual([["apps"], ["windows", "walk"]]);
  mac.change("document", { AXValue: "changed" });
  expect((await observe()).ui_elements).toContainEqual(expect.objectContaining({ value: "changed" }));

  mac.change("close-sheet", { absent: false, hidesWindowId: true });
  const { labels, trips } = await observe();
  expect([labels.includes("Delete"), trips.length]).toEqual([true, 1]);
});

test("the host's choice of window holds where the runtime read another ahead", async () => {
  const app = textEdit();
  const other = appWindow("Other", 210, [0, 30, 300, 300], [button("Elsewhere", [20, 80, 80, 24])]);
  const { mac, observe } = withHost({ ...app, children: [other, ...app.children] });
  expect((await observe()).labels).toContain("Elsewhere");
  mac.change("close-sheet", { absent: false });
  const { labels, trips } = await observe();
  expect([labels.includes("Delete"), labels.includes("Elsewhere"), trips.at(-1)]).toEqual([
    true,
    false,
    ["walk"],
  ]);
});

test.each([
  ["its rule is gone", ({ allow }) => allow(), {}],
  ["the caller's own list lacks it", () => {}, { only_apps: ["org.example.other"] }],
  [
    "its process has become another app",
    ({ mac }) => mac.change("TextEdit", { bundleId: "org.example.other" }),
    {},
  ],
  [
    "another app has its name and pid",
    ({ mac }) => mac.change("TextEdit", { bundleId: "org.example.other", started: 7 }),
    {},
  ],
])("nothing of an app is read ahead once %s", async (_, change, fields) => {
  const simulated = withHost(textEdit());
  expect((await simulated.observe()).calls).not.toEqual([]);
  change(simulated);
  const { error, calls } = await simulated.observe(fields);
  expect([error.code, calls]).toEqual(["APP_NOT_ALLOWED", []]);
});

test("an app that has restarted is read as the new process", async () => {
  const { mac, observe } = withHost(textEdit());
  await observe();
  mac.change("TextEdit", { pid: 5_000_777 });
  expect((await observe()).target_receipt.pid).toBe(5_000_777);
});
