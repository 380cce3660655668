import { afterAll, beforeAll, expect, test } from "bun:test";
import { startFixture } from "../../fixtures/fixture.ts";
import { useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["chromium"] });
let page;

beforeAll(async () => {
  page = await startFixture("chromium", { env: desktop.env, path: "/table?rows=1000" });
  await desktop.json(["wait", "Item 1", "--app", "chromium", "--timeout", "50s"]);
});
afterAll(() => page.stop());

test.each([
  [["wait", 'button "Open"', "--timeout", "30s"], 0, 500, 3_000],
  [["wait", "Absent", "--timeout", "0"], 1, 1_000, 1_000],
  [["click", 'button "Open" [nth=2]'], 0, 200, 1_000],
  [["click", 'button "Open"'], 3, 1_500, 1_500],
])("on a page of 1,000 rows, %j prints little", async (words, exit, textBytes, jsonBytes) => {
  for (const [flags, most] of [
    [[], textBytes],
    [["--json"], jsonBytes],
  ]) {
    const { code, stdout, stderr } = await desktop.run([...words, "--app", "chromium", ...flags]);
    expect(code, stderr).toBe(exit);
    expect(Buffer.byteLength(stdout + stderr)).toBeLessThan(most);
  }
});
