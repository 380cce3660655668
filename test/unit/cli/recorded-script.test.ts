import { afterAll, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { scriptOf } from "../../../cli/commands/record/script.ts";
import { exec } from "../../support/processes.ts";

const folder = mkdtempSync(join(tmpdir(), "recorded-"));
afterAll(() => rmSync(folder, { recursive: true }));

const PIECES = [
  "'",
  '"',
  "\\",
  "$(echo x)",
  "`x`",
  "$x",
  "\n",
  "\r",
  "#",
  "//",
  "*/",
  "\u2028",
  "\x1b",
  "-",
  " ",
  "é👩",
];
const texts = await fc.sample(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1 }), {
  seed: 19,
  numRuns: 40,
});
const typed = texts.map((text) => ({ op: "type", app: "Notes", selector: "textField", text }));
const password = { op: "type", app: "Notes", selector: "Password", text: "", secure: true };
const steps = [
  ...typed.map((request) => ({ request, problem: request.text })),
  { request: password, secret: true },
  { problem: "No command can repeat this." },
  { request: typed[0] },
];

test("in a shell script any text stays text, a password is asked for, and a missing step stops it", async () => {
  const desktop = `desktop() { for word; do printf '%s\\0' "$word"; done; case "$*" in *--secure*) cat ;; esac; }`;
  const { code, stdout, stderr } = await exec(["sh", "-c", `${desktop}\n${scriptOf(steps, "sh")}`], {
    stdin: " p\\w$d\n",
  });
  const words = texts.flatMap((text) =>
    text.startsWith("-")
      ? ["type", "--app", "Notes", "--", "textField", text]
      : ["type", "textField", text, "--app", "Notes"],
  );
  expect(stdout.split("\0")).toEqual([
    ...words,
    ..."type Password --secure --text-file - --app Notes".split(" "),
    " p\\w$d",
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("A step is missing")]);
});

test("the same holds in JavaScript", async () => {
  const library = join(folder, "node_modules/desktop-cli");
  mkdirSync(library, { recursive: true });
  writeFileSync(
    join(library, "index.js"),
    'exports.createDesktop = () => async (request) => (console.log(JSON.stringify(request)), { outcome: "completed" });',
  );
  writeFileSync(join(folder, "job.mjs"), scriptOf(steps, "js"));
  const { code, stdout, stderr } = await exec([process.execPath, join(folder, "job.mjs")], {
    stdin: " p\\w$d\n",
  });
  const sent = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(sent).toMatchObject([...typed, { ...password, text: " p\\w$d" }]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("A step is missing")]);
});
