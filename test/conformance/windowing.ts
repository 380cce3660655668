import { expect } from "bun:test";
import { contains, pointIn } from "../../cli/tree/geometry.ts";
import { until } from "../support/until.ts";

export function windowing({ it, lacks, dialog }) {
  it("lists one main window", async (probe) => {
    const title = expect.stringContaining("Fixture");
    expect(await probe.windows()).toMatchObject([
      { title, kind: "main", modal: false, minimized: false, onScreen: true },
    ]);
  });

  it("goes on reading and acting while a modal dialog that it opened is up", async (probe) => {
    await probe.activate();
    // Twice, since whatever the first dialog blocked must not be used for the second.
    for (const answer of ["Cancel", "OK"]) {
      const opening = probe.press(await probe.find("button", "Open dialog"));
      const window = await probe.window(dialog === "inline" ? "main" : dialog);
      if (dialog !== "inline") {
        expect(window.modal).toBe(true);
        expect((await probe.windows())[0].id).toBe(window.id);
      }
      const button = await probe.find("button", answer, { window });
      expect(contains(window.bounds, pointIn(button.bounds))).toBe(true);
      const reason = await probe.find("textField", "Reason", { window });
      await probe.comesTo(reason, { focused: true }, window);
      await probe.key("x");
      await probe.comesTo(reason, { value: "x" }, window);
      await probe.press(button, window);
      await probe.fixture.saw({ event: "dialog", answer, text: "x" });
      await opening;
      await until(async () => (await probe.windows()).length === 1, "the dialog to close");
      await probe.find("button", "Press me");
    }
  });

  it("lists an open drop-down as a popup, with its options where they show", async (probe) => {
    await probe.activate();
    await probe.click(await probe.find("comboBox", "Colour"));
    const window = await probe.window("popup");
    expect((await probe.windows())[0].id).toBe(window.id);
    const option = await probe.find(undefined, "Green", { window });
    expect(["menuItem", "listItem"]).toContain(option.role);
    await probe.click(option);
    await probe.fixture.saw({ event: "value", control: "Colour", value: "Green" });
    await probe.noWindow("popup");
  });

  if (lacks("menu bar")) return;

  it("lists an open menu and its submenu as popups, the submenu first", async (probe) => {
    await probe.activate();
    const root = await probe.driver.menuBar(await probe.where());
    await probe.click(await probe.find("menu", "File", { root }));
    const menu = await probe.window("popup");
    await probe.click(await probe.find(undefined, "Recent", { window: menu }));
    const submenu = await until(async () => {
      const [front] = await probe.windows();
      return front.id !== menu.id && front;
    });
    await probe.click(await probe.find("menuItem", "First", { window: submenu }));
    await probe.fixture.saw({ event: "menu", control: "First" });
    await probe.noWindow("popup");
  });
}
