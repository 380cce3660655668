import { expect } from "bun:test";
import { until } from "../support/until.ts";
import { ancestors, expectUnsupported, labelOf } from "./probe.ts";

const TEXT = "ÀÉÑ ß 👩‍💻 你好 end";

export function changing({ it, lacks }) {
  it("presses a button once for each request", async (probe) => {
    const button = await probe.find("button", "Press me");
    await probe.press(button);
    await probe.press(button);
    await probe.find("staticText", "Pressed 2");
    expect(probe.fixture.events({ event: "press" }).map(({ control }) => control)).toEqual([
      "Press me",
      "Press me",
    ]);
    expect(probe.fixture.events({ event: "key" })).toEqual([]);
  });

  it("refuses an action that the node does not list", async (probe) => {
    const notes = await probe.on(await probe.find("textField", "Notes"));
    for (const action of ["press", "selection.delete"])
      await expectUnsupported(probe.driver.perform({ ...notes, action }));
    expect(probe.fixture.events({ event: "text" })).toEqual([]);
  });

  it("checks a checkbox", async (probe) => {
    const box = await probe.find("checkbox", "Subscribe");
    expect(box.actions?.includes("press") ?? false).toBe(!lacks("press checkbox"));
    if (lacks("press checkbox")) await probe.activate().then(() => probe.click(box));
    else await probe.press(box);
    await probe.fixture.saw({ event: "value", control: "Subscribe", value: true });
    await probe.comesTo(box, { checked: true });
  });

  it("sets and clears text", async (probe) => {
    for (const [control, text] of [
      ["Name", TEXT],
      ["Name", ""],
      ["Notes", `${TEXT}\nsecond`],
      ["Password", "s3cret"],
    ]) {
      const change = probe.driver.setText({
        ...(await probe.on(await probe.find("textField", control))),
        text,
      });
      if (lacks("setText") || (lacks("setText but for passwords") && control !== "Password")) {
        await expectUnsupported(change);
        continue;
      }
      await change;
      expect((await probe.fixture.state())[control]).toBe(text);
    }
  });

  it("tells a subscriber which field has changed", async (probe) => {
    const { ref } = await probe.find("textField", "Name");
    const changed = new Set();
    const end = await probe.driver.subscribe(probe.app, (each) => changed.add(each));
    // An app hears of a new listener a moment after the listener is told that it is one.
    let count = 0;
    await until(async () => {
      await probe.fixture.command("setText", { control: "Name", text: String(++count) });
      return changed.has(ref);
    }, "an event for the field").finally(end);
    await probe.fixture.command("setText", { control: "Name", text: "" });
  });

  it("inserts text in place of the selection", async (probe) => {
    await probe.fixture.command("setText", { control: "Notes", text: "😀 old end" });
    const notes = await probe.find("textField", "Notes");
    await probe.comesTo(notes, { value: "😀 old end" });
    const field = await probe.on(notes);
    if (lacks("insertText"))
      return probe.driver.insertText && expectUnsupported(probe.driver.insertText({ ...field, text: "new" }));
    await probe.driver.setSelection({ ...field, range: { location: 3, length: 3 } });
    await probe.driver.insertText({ ...field, text: `${TEXT}\n` });
    await probe.driver.insertText({ ...field, text: "next" });
    expect((await probe.fixture.state()).Notes).toBe(`😀 ${TEXT}\nnext end`);
  });

  it("sets a number", async (probe) => {
    const slider = await probe.find("slider", "Volume");
    await probe.driver.setNumber({ ...(await probe.on(slider)), value: 70 });
    await probe.fixture.saw({ event: "value", control: "Volume", value: 70 });
    await probe.comesTo(slider, { value: "70" });
  });

  it("moves the focus and finds it", async (probe) => {
    await probe.activate();
    for (const label of ["Search", "Notes", "Name"]) {
      const field = await probe.find("textField", label);
      const change = probe.driver.focusNode(await probe.on(field));
      if (lacks("focusNode")) await expectUnsupported(change).then(() => probe.click(field));
      else await change;
      await probe.fixture.saw({ event: "focus", control: label });
      const where = await probe.where();
      await until(
        async () => (await probe.driver.focusedNode(where))?.ref === field.ref,
        `the focus on ${label}`,
      );
    }
  });

  it("selects by UTF-16 offsets", async (probe) => {
    await probe.fixture.command("setText", { control: "Name", text: TEXT });
    const field = await probe.find("textField", "Name");
    await probe.comesTo(field, { value: TEXT });
    const location = TEXT.indexOf("你好");
    for (const range of [
      { location: 0, length: 3 },
      { location, length: 0 },
      { location, length: 2 },
    ]) {
      await probe.driver.setSelection({ ...(await probe.on(field)), range });
      const isSet = async () => Bun.deepEquals((await probe.text(field)).selection, range);
      await until(isSet, `the selection ${JSON.stringify(range)}`, 10_000);
    }
    await probe.key("backspace");
    await probe.fixture.saw({ event: "text", control: "Name", text: TEXT.replace("你好", "") });
  });

  /** `item` is undefined where a closed combo box has no options to read. */
  async function choose(probe, ability, chooser, item, control, value) {
    if (!item) return expect(lacks(ability)).toBe(true);
    const change = probe.driver.choose({ ...(await probe.on(chooser)), item: item.ref });
    if (lacks(ability)) return expectUnsupported(change);
    await change;
    await probe.fixture.saw({ event: "value", control, value });
    if (chooser.role === "comboBox") await probe.comesTo(chooser, { value });
    else await probe.comesTo(item, { selected: true });
  }

  it("chooses an option", async (probe) => {
    const combo = await probe.find("comboBox", "Colour");
    const option = (await probe.nodes({ root: combo.ref, reach: "hidden" })).find(
      ({ name }) => name === "Blue",
    );
    await choose(probe, "choose option", combo, option, "Colour", "Blue");
  });

  it("chooses a tab", async (probe) => {
    const nodes = await probe.nodes();
    const tab = nodes.find((node) => node.role === "tab" && node.name === "Advanced");
    const list = [...ancestors(nodes, tab)].find(({ role }) => role === "tabList");
    const shown = await probe.find("button", "Shown");
    await choose(probe, "choose tab", list, tab, "Tabs", "Advanced");
    if (lacks("choose tab")) await probe.click(tab);
    await probe.find("button", "Tucked away");
    expect((await probe.describe(shown))?.visibility ?? "hidden").toBe("hidden");
  });

  it("chooses a row", async (probe) => {
    const table = await probe.find("table", "People");
    const nodes = await probe.nodes({ root: table.ref });
    for (const person of ["Person 2", "Person 3"]) {
      const row = [
        ...ancestors(
          nodes,
          nodes.find((node) => labelOf(node) === person),
        ),
      ].find(({ role }) => role === "row");
      await choose(probe, "choose row", table, row, "People", person);
    }
  });

  it("runs an item of a closed menu", async (probe) => {
    const root = await probe.driver.menuBar(await probe.where());
    if (lacks("menu bar")) return expect(root).toBeNull();
    for (const control of ["New", "Second"]) {
      await probe.press(await probe.find("menuItem", control, { root, reach: "hidden" }));
      await probe.fixture.saw({ event: "menu", control });
    }
    await probe.noWindow("popup");
  });

  it("scrolls rows into view, down and up", async (probe) => {
    for (const label of ["Row 44", "Person 37", "Row 50", "Row 1", "Person 1"]) {
      const node = await probe.find(undefined, label, { reach: "scrolled", detail: "names" });
      const scrolling = probe.driver.scrollIntoView(await probe.on(node));
      if (label.startsWith("Person") && lacks("scroll table")) {
        await expectUnsupported(scrolling);
        continue;
      }
      await scrolling;
      await probe.comesTo(node, { visibility: "showing" });
      const now = await probe.find(undefined, label);
      if (label.startsWith("Row")) expect(await probe.liesAt(now, label)).toBe(true);
    }
  });
}
