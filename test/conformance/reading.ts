import { expect } from "bun:test";
import { ancestors, labelOf, textsBelow, withoutPlace } from "./probe.ts";

// biome-ignore format: a table
const CONTROLS = [
  ["button", "Press me"], ["button", "Other"], ["button", "Disabled"], ["button", "Open dialog"],
  ["textField", "Name"], ["textField", "Search"], ["textField", "Password"], ["textField", "Notes"],
  ["checkbox", "Subscribe"], ["slider", "Volume"], ["comboBox", "Colour"], ["staticText", "Row 1"],
  ["table", "People"], ["tab", "General"], ["button", "Shown"], ["staticText", "Drag source"],
  ["staticText", "Drop target"], ["staticText", "Ready"],
];

export function reading({ it, lacks }) {
  it("lists the app, and tells it from a later process with its pid", async ({ driver, app }) => {
    expect((await driver.apps()).items).toContainEqual(
      expect.objectContaining({ pid: app.pid, started: app.started }),
    );
    expect(await driver.isRunning(app)).toBe(true);
    const later = { pid: app.pid, started: `${app.started}1` };
    expect(await driver.isRunning(later)).toBe(false);
    await expect(driver.windows(later)).rejects.toMatchObject({ code: "APP_NOT_FOUND" });
  });

  it("gives every control its role and label, in reading order", async (probe) => {
    const wanted = CONTROLS.map(String);
    const found = (await probe.nodes()).map((node) => `${node.role},${labelOf(node)}`);
    expect([...new Set(found)].filter((each) => wanted.includes(each))).toEqual(wanted);
  });

  it("lists each object once, depth first", async (probe) => {
    const nodes = await probe.nodes({ reach: "hidden" });
    expect(new Set(nodes.map(({ ref }) => ref)).size).toBe(nodes.length);
    expect(nodes[0].parent).toBe(-1);
    const strays = nodes.filter((node, index) => {
      const before = nodes[index - 1];
      return before && ![before, ...ancestors(nodes, before)].includes(nodes[node.parent]);
    });
    expect(strays).toEqual([]);
  });

  it("reads values and states", async (probe) => {
    const nodes = await probe.nodes();
    const node = (role, label) => nodes.find((each) => each.role === role && labelOf(each) === label);
    expect(node("button", "Press me")).toMatchObject({
      enabled: true,
      actions: expect.arrayContaining(["press"]),
    });
    expect(node("button", "Disabled").enabled).toBe(false);
    expect(node("textField", "Notes")).toMatchObject({ editable: true, value: "one\ntwo\nthree" });
    expect(node("textField", "Notes").actions ?? []).not.toContain("press");
    expect(node("checkbox", "Subscribe").checked).toBe(false);
    expect(node("slider", "Volume")).toMatchObject({ value: "25", range: { min: 0, max: 100 } });
    expect(node("comboBox", "Colour").value).toBe("Red");
    expect([node("tab", "General").selected, node("tab", "Advanced").selected]).toEqual([true, false]);
  });

  it("places controls where the app has them", async (probe) => {
    for (const [role, label] of [
      ["button", "Other"],
      ["textField", "Name"],
      ["slider", "Volume"],
      ["button", "Shown"],
    ]) {
      expect([label, await probe.liesAt(await probe.find(role, label), label)]).toEqual([label, true]);
    }
  });

  it("tells showing from scrolled from hidden", async (probe) => {
    const [showing, scrolled] = [await probe.nodes(), await probe.nodes({ reach: "scrolled" })];
    const visibility = (nodes, label) => nodes.find((node) => labelOf(node) === label)?.visibility;
    const labels = ["Row 1", "Person 1", "Row 50", "Person 50", "Tucked away", "Word Wrap", "Green"];
    const [shows, away] = [
      ["showing", "showing"],
      [undefined, undefined, undefined],
    ];
    expect(labels.map((label) => visibility(showing, label))).toEqual([
      ...shows,
      undefined,
      undefined,
      ...away,
    ]);
    expect(labels.map((label) => visibility(scrolled, label))).toEqual([
      ...shows,
      "scrolled",
      "scrolled",
      ...away,
    ]);
    expect(showing.some((node) => node.clipped)).toBe(true);
    const refs = (nodes) => nodes.filter((node) => node.visibility === "showing").map(({ ref }) => ref);
    expect(refs(scrolled)).toEqual(refs(showing));
  });

  it("puts a table's cells in rows that can be read again", async (probe) => {
    const nodes = await probe.nodes({ root: (await probe.find("table", "People")).ref, reach: "scrolled" });
    const rows = nodes.filter(({ role }) => role === "row");
    const people = Array.from({ length: 50 }, (_, index) => [`Person ${index + 1}`, String(21 + index)]);
    expect(rows.map((row) => textsBelow(nodes, row))).toEqual([["Person", "Age"], ...people]);
    const again = await probe.nodes({ root: rows[40].ref, reach: "scrolled" });
    expect([again[0].role, ...textsBelow(again, again[0])]).toEqual(["row", "Person 40", "60"]);
  });

  it("describes each node as the tree does", async (probe) => {
    const nodes = (await probe.nodes({ reach: "hidden" })).map(withoutPlace);
    const refs = nodes.map(({ ref }) => ref);
    const described = await probe.driver.describe({ ...(await probe.where()), refs });
    const withMoreActions = (node) =>
      node.actions ? { ...node, actions: expect.arrayContaining(node.actions) } : node;
    if (!lacks("all actions in a tree")) return expect(described).toEqual(nodes);
    expect(
      described.map((node, index) => (nodes[index].actions ? node : { ...node, actions: undefined })),
    ).toEqual(nodes.map(withMoreActions));
  });

  it("keeps nodes, labels and order when asked only for names", async (probe) => {
    const outline = async (detail) =>
      (await probe.nodes({ detail })).map((node) => [
        node.ref,
        node.parent,
        node.role,
        labelOf(node),
        node.enabled,
      ]);
    expect(await outline("names")).toEqual(await outline("full"));
  });

  it("flags each cut", async (probe) => {
    const whole = await probe.tree();
    expect(whole.cut).toBeUndefined();
    const few = await probe.tree({ maxNodes: 12 });
    expect([few.cut, few.nodes.map(({ ref }) => ref)]).toEqual([
      "nodes",
      whole.nodes.slice(0, 12).map(({ ref }) => ref),
    ]);
    const shallow = await probe.tree({ maxDepth: 1 });
    expect([shallow.cut, shallow.nodes.every(({ parent }) => parent <= 0)]).toEqual(["depth", true]);
    expect((await probe.tree({ budgetMs: 0 })).cut).toBe("time");
  });

  it("never reads a password", async (probe) => {
    await probe.fixture.command("setText", { control: "Password", text: "hunter2" });
    const field = await probe.find("textField", "Password");
    expect([field.secure, field.value]).toEqual([true, undefined]);
    expect(JSON.stringify(await probe.tree({ reach: "hidden" }))).not.toContain("hunter2");
    expect([undefined, "•••••••"]).toContain((await probe.text(field))?.text);
  });

  it("reads a text whole, or says that it is cut", async (probe) => {
    const notes = await probe.find("textField", "Notes");
    const long = "Grüße 你好 👩‍💻\n".repeat(300);
    await probe.fixture.command("setText", { control: "Notes", text: long.trim() });
    await probe.comesTo(notes, { value: expect.stringMatching(/^Grüße/) });
    expect((await probe.text(notes)).text).toBe(long.trim());
    expect(await probe.text(notes, 5)).toMatchObject({ text: "Grüße", cut: true });
    const { value } = await probe.describe(notes);
    expect([value.length > 1000, long.startsWith(value)]).toEqual([true, true]);
  });

  it("reads closed menus", async (probe) => {
    const root = await probe.driver.menuBar(await probe.where());
    if (lacks("menu bar")) return expect(root).toBeNull();
    const nodes = await probe.nodes({ root, reach: "hidden" });
    const item = (name) => nodes.find((node) => node.name === name && node.role !== "staticText");
    const path = [...ancestors(nodes, item("Second"))].map(({ name }) => name).filter(Boolean);
    expect([...new Set(path)]).toEqual(["Recent", "File"]);
    expect(item("New")).toMatchObject({ role: "menuItem", visibility: "hidden", enabled: true });
    expect(item("Unavailable").enabled).toBe(false);
  });
}
