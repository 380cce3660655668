import { expect } from "bun:test";
import { NotSent } from "../../cli/drivers/driver.ts";
import { until } from "../support/until.ts";
import { ancestors, labelOf, textsBelow } from "./probe.ts";

/** A ref keeps to its control, and nothing that can change is remembered. */
export function staying({ it, lacks }) {
  it("sees a control change", async (probe) => {
    const button = await probe.find("button", "Other");
    await probe.fixture.command("relabel", { control: "Other", label: "Changed" });
    await probe.fixture.command("disable", { control: "Other" });
    await probe.comesTo(button, { name: "Changed", enabled: false });
  });

  it("does not take a new control for the one that it replaced", async (probe) => {
    for (let round = 0; round < (lacks("replace newest") ? 1 : 3); round++) {
      const old = await probe.find("button", "Press me");
      await probe.fixture.command("swap", { control: "Press me" });
      await until(async () => (await probe.find("button", "Press me")).ref !== old.ref, "a new ref", 10_000);
      expect(await probe.describe(old)).toBeNull();
      expect(await probe.nodes({ root: old.ref })).toEqual([]);
      await expect(probe.press(old)).rejects.toBeInstanceOf(NotSent);
    }
    expect(probe.fixture.events({ event: "press" })).toEqual([]);
  });

  it("keeps a row's button when a row is put above it", async (probe) => {
    const nodes = await probe.nodes();
    const at = nodes.findIndex((node) => labelOf(node) === "Row 2");
    const button = nodes.slice(at).find(({ role }) => role === "button");
    await probe.fixture.command("insertRow", { label: "Newcomer" });
    const texts = await until(async () => {
      const labels = (await probe.nodes({ reach: "scrolled" })).map(labelOf);
      return labels.includes("Newcomer") && labels;
    });
    expect(texts.indexOf("Newcomer")).toBeLessThan(texts.indexOf("Row 1"));
    await probe.press(button);
    expect((await probe.fixture.saw({ event: "press" })).control).toBe("Open Row 2");
  });

  it("never lets a row's ref name its neighbour", async (probe) => {
    const nodes = await probe.nodes();
    const row = [
      ...ancestors(
        nodes,
        nodes.find((node) => labelOf(node) === "Person 2"),
      ),
    ].find(({ role }) => role === "row");
    await probe.fixture.command("insertPerson", { name: "Stranger" });
    await probe.find(undefined, "Stranger", { reach: "scrolled" });
    const again = await probe.nodes({ root: row.ref, reach: "scrolled" });
    expect([[], ["Person 2", "22"]]).toContainEqual(textsBelow(again, again[0]));
  });

  it("takes positions afresh after the window moves", async (probe) => {
    const where = await probe.where();
    const field = await probe.find("textField", "Name");
    const position = { x: where.window.bounds.x + 60, y: where.window.bounds.y + 45 };
    await probe.driver.commandWindow({ ...where, verb: "move", position });
    await until(async () => {
      const now = await probe.describe(field, where.window);
      return now.bounds.x > field.bounds.x && (await probe.liesAt(now, "Name"));
    });
  });
}
