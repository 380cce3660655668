// What a whole command asks of the runtime and of the app, with the real host in front of the driver.
import { afterEach, expect, test } from "bun:test";
import { fixtureApp, tableOf } from "../../simulator/fixture-app.ts";
import { openSimulatedHost } from "../../simulator/host.ts";
import {
  appWindow,
  button,
  element,
  safari,
  staticText,
  textEdit,
  textField,
} from "../../simulator/index.ts";
import { oneWindowApp } from "./support.ts";

let host;
afterEach(() => host.close());

function withHost(app) {
  host = openSimulatedHost({ apps: [app], allow: [app.bundleId] });
  const { mac, driver, roundTrips, allow } = host;

  async function counted(op, fields = {}) {
    mac.clear();
    roundTrips.length = 0;
    const reply = await host.ask({ op, app: app.AXTitle, ...fields });
    const trips = [...roundTrips];
    // Reads of one app run in turn, so any that went unused have ended by this answer, which asks it nothing.
    await driver.describe({ app: { pid: app.pid, started: String(app.started) }, refs: [] }).catch(() => {});
    const labels = reply.ui_elements?.map(({ label }) => label);
    return { ...reply, labels, trips, calls: mac.calls() };
  }
  return { mac, counted, observe: (fields) => counted("observe", fields), allow };
}

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

function webTable(count) {
  const rows = numbers(count).map((number) => {
    const box = (column) => [120 + 200 * column, 126 + 24 * number, 200, 24];
    const contents = [
      staticText(`Item ${number}`, box(0)),
      staticText(`${7 * number}`, box(1)),
      button(`Open ${number}`, box(2), { id: `open ${number}` }),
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

test("a page searches its own long table, and is walked only for what its search cannot find", async () => {
  const { mac, counted, observe } = withHost(webTable(300));
  await observe();
  for (const number of [3, 250]) {
    const { calls, trips } = await counted("click", { selector: `button "Open ${number}"` });
    console.log(`a click on row ${number} of 300: ${calls.length} calls, ${trips.length} round trips`);
    expect(mac.events({ action: "AXPress" })).toMatchObject([{ id: `open ${number}` }]);
    // A walk of every row takes over 2,000. The margin is for the looks during a scroll, which depend on timing.
    expect(calls.length).toBeLessThan(1_400);
  }
  mac.change("open 20", { AXTitle: "Open 250" });
  expect((await counted("click", { selector: 'button "Open 250"' })).error.code).toBe("AMBIGUOUS_TARGET");
  mac.change("open 90", textField("", mac.get("open 90").frame, { AXTitle: "", AXPlaceholderValue: "Note" }));
  expect((await counted("find", { selector: 'textField "Note"' })).labels).toEqual(["Note"]);
});

test("a slice of a table is read without the other rows", async () => {
  const { mac, counted } = withHost(nativeTable(60));
  const { rows } = await counted("read", { selector: "table" });
  expect([rows.length, rows.at(-1)]).toEqual([61, ["Person 60", "60"]]);
  const where = { app: (await host.driver.apps()).items[0] };
  const [window] = (await host.driver.windows(where.app)).items;
  const query = { ...where, window, reach: "showing", maxNodes: 5_000, maxDepth: 50, budgetMs: 60_000 };
  const table = (await host.driver.tree({ ...query, root: window.ref })).nodes.find(
    ({ role }) => role === "table",
  );
  mac.clear();
  const slice = { from: 40, count: 2 };
  const { nodes, childCount } = await host.driver.tree({
    ...query,
    root: table.ref,
    reach: "scrolled",
    slice,
  });
  expect([childCount, ...nodes.flatMap(({ role, name }) => (role === "cell" ? name : []))]).toEqual([
    61,
    "Person 40",
    "40",
    "Person 41",
    "41",
  ]);
  expect(mac.calls().length).toBeLessThan(30);
});

test("rows that an app is slow to build do not use up the walk, and the answer says so", async () => {
  const app = nativeTable(1_000);
  const [area] = app.children[0].children;
  area.children[0].buildsRowsInMs = 60;
  app.children[0].children.push(button("Done", [20, 560, 80, 24]));
  const { counted } = withHost(app);
  expect((await counted("click", { label: "Done" })).calls).not.toContain("BuildRow");
  const { labels, error, calls } = await counted("find", { label: "Done" });
  expect([labels, error.code]).toEqual([["Done"], "RESULT_INCOMPLETE"]);
  expect(calls.filter((call) => call === "BuildRow").length).toBeLessThan(40);
});

test("a click takes five round trips, and one more to find its target", async () => {
  const { mac, counted, observe } = withHost(fixtureApp());
  const { snapshot_id: snapshot } = await observe();
  const inSnapshot = await counted("click", { app: undefined, snapshot, label: "Press me" });
  const byLabel = await counted("click", { label: "Press me" });
  console.log(`a click: ${inSnapshot.calls.length} calls with a snapshot, ${byLabel.calls.length} by label`);
  expect(mac.events({ action: "AXPress" })).toHaveLength(1);
  expect(inSnapshot.trips).toEqual([["windows", "walk"], ["actions"], ["perform"], ["walk"], ["windows"]]);
  expect(byLabel.trips).toEqual([["windows", "walk", "apps"], ...inSnapshot.trips]);
});
