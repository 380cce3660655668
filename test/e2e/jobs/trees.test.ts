import { expect, test } from "bun:test";
import { join } from "node:path";
import { startFixture } from "../../fixtures/fixture.ts";
import { ROOT, useDesktop } from "../../support/desktop.ts";

// A walk that did not end would run into the host's deadline, and fail as APP_UNRESPONSIVE.
const desktop = useDesktop({ allow: ["fixture-endless", "chromium"] });

async function observeEndless(...flags) {
  const app = await desktop.launch([join(ROOT, "test/fixtures/fixture-endless"), ...flags]);
  try {
    return await desktop.json(["observe", String(app.pid), "--timeout", "20s"]);
  } finally {
    await app.stop();
  }
}

test("a tree with a cycle gives each element once, and so is whole", async () => {
  const { ui_elements, truncated } = await observeEndless();
  expect([ui_elements.map(({ label }) => label), truncated]).toEqual([["Loop", "Inside"], false]);
});

test.each(["--deep", "--wide"])("a tree that never ends (%s) is cut, and says so", async (shape) => {
  const { ui_elements, truncated, truncation_hint } = await observeEndless(shape);
  expect(ui_elements.map(({ label }) => label)).toEqual(expect.arrayContaining(["Inside", "Level 0"]));
  expect([truncated, truncation_hint]).toEqual([true, expect.stringContaining("--within")]);
});

// That is more objects than one walk takes.
test("a page of 12,000 rows shows what is in view, reads whole, and has its last controls found", async () => {
  const page = await startFixture("chromium", { env: desktop.env, path: "/table?rows=12000" });
  const inPage = ["--app", String(page.pid)];
  const patiently = [...inPage, "--timeout", "60s"];
  try {
    const waited = await desktop.run(["wait", 'cell "Item 1"', ...patiently]);
    const clicked = await desktop.run(["click", "tab [selected]", "--json", ...patiently]);
    expect([waited.code, clicked.code]).toEqual([0, 0]);
    expect(waited.stdout.length + clicked.stdout.length).toBeLessThan(3_000);

    const { ui_elements, truncated } = await desktop.json(["observe", String(page.pid)]);
    const rows = ui_elements.filter(({ role }) => role === "row").length;
    expect([rows > 10, rows < 40, truncated]).toEqual([true, true, false]);

    const table = await desktop.json(["read", "table", ...inPage, "--timeout", "120s"]);
    expect([table.rows.length, table.truncated]).toEqual([12_001, false]);
    expect([table.rows[1], table.rows.at(-1)]).toEqual([
      ["Item 1", "7", "Open"],
      ["Item 12000", "84000", "Open"],
    ]);

    await desktop.json(["click", "Done", ...patiently]);
    await page.saw({ event: "press", control: "Done" });
    await desktop.json(["click", 'row "Item 12000" > button', ...patiently]);
    await page.saw({ event: "press", control: "Open Item 12000" });
  } finally {
    await page.stop();
  }
}, 240_000);
