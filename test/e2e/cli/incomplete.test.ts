import { beforeAll, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, useDesktop } from "../../support/desktop.ts";

const APP = "fixture-endless";
const desktop = useDesktop({ allow: [APP] });
const ERROR = expect.stringMatching(/^error: .*\[RESULT_INCOMPLETE\]$/m);

// Its tree has no bottom, so no read of it is whole.
beforeAll(() => desktop.launch([join(ROOT, "test/fixtures", APP), "--deep"]));

test.each([
  [["read", "window"], "Inside"],
  [["find", "Inside", "--text"], 'button "Inside"'],
  [["read", "window", "--json"], '"code":"RESULT_INCOMPLETE"'],
])("%j prints the part that was read, says so on stderr, and exits 3", async (args, part) => {
  const result = await desktop.run([...args, "--app", APP, "--timeout", "10s"]);
  expect(result).toMatchObject({ code: 3, stdout: expect.stringContaining(part), stderr: ERROR });
});

test("the picture of an incomplete search is saved, and its one match is not clicked", async () => {
  const line = `desktop observe ${APP} --find Inside --screenshot part.png | desktop click`;
  const { code, stderr } = await desktop.shell(line);
  expect([code, existsSync(desktop.path("part.png"))]).toEqual([3, true]);
  expect(stderr).toContain("earlier failure");
});
