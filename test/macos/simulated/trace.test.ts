import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fixtureApp } from "../../simulator/fixture-app.ts";
import { openMac } from "../support/mac.ts";

test.each([
  [true, 'class="target"'],
  [false, "No picture."],
])("a trace has the changes, and with Screen Recording %p: %s", async (screenRecording, shown) => {
  await using mac = await openMac({
    apps: [fixtureApp()],
    allow: ["org.example.fixture"],
    permissions: { screenRecording },
  });
  const folder = mkdtempSync(join(tmpdir(), "trace-"));
  const file = join(folder, "run.html");
  const { code } = await mac.run([
    "trace",
    "-o",
    file,
    "desktop",
    "set",
    "Subscribe",
    "on",
    "--app",
    "Fixture",
  ]);
  const page = readFileSync(file, "utf8");
  rmSync(folder, { recursive: true });
  expect(code).toBe(0);
  expect(page).toContain("(was not checked)");
  expect(page).toContain(shown);
});
