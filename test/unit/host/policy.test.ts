import { afterAll, beforeEach, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { AllowList } from "../../../cli/policy/allow-list.ts";
import { editOwnGroup, ownGroupFile } from "../../../cli/policy/own-group.ts";
import { allowedIds, readRules } from "../../../cli/policy/rules.ts";
import { groupFolders } from "../../../cli/system/paths.ts";
import { SEEDED } from "./trees.ts";

const home = mkdtempSync(join(tmpdir(), "policy-"));
const outerHome = process.env.DESKTOP_HOME;

beforeEach(() => {
  process.env.DESKTOP_HOME = home;
  rmSync(home, { recursive: true, force: true });
  for (const folder of groupFolders()) mkdirSync(folder, { recursive: true });
});

afterAll(() => {
  rmSync(home, { recursive: true });
  if (outerHome) process.env.DESKTOP_HOME = outerHome;
  else delete process.env.DESKTOP_HOME;
});

const write = (name, content, folder = 0) => writeFileSync(join(groupFolders()[folder], name), content);
const allowed = () => [...allowedIds(readRules())].sort();
const section = (effect, ids) => `${effect}:\n${ids.map((id) => `  - "Computer(${id})"\n`).join("")}`;
const app = (bundleId, executable?) => ({ name: "App", bundleId, executable });

test.each([
  ["plain", 'allow:\n  - "Computer(a.b)"\n  - "Bash(ls)"\n'],
  ["unquoted, with a comment", "allow: # mine\n- Computer(a.b) # editor\n"],
  ["inline", "allow: ['Computer( a.b )']"],
  ["CRLF and a BOM", '\ufeffallow:\r\n\r\n  - "Computer(a.b)"\r\n'],
  ["another letter case", 'Allow:\n  - "computer(A.B)"\n'],
])("a group file that is %s", (_, text) => {
  write("group.yml", text);
  expect(allowed()).toEqual(["a.b"]);
});

test.each([
  ["bad YAML", "deny: [\n"],
  ["a repeated key", `${section("deny", ["a"])}${section("deny", ["b"])}`],
  ["a denial that is no list", "deny: Computer(a)\n"],
  ["a denial that is cut off", 'deny:\n  - "Computer(a"\n'],
  ["a denial of everything", section("deny", ["*"])],
  ["UTF-16", Buffer.from(`\ufeff${section("deny", ["a"])}`, "utf16le")],
  ["too large", `#${"x".repeat(2 ** 20)}`],
])("a group file with %s denies everything, by name", (_, text) => {
  write("good.yaml", section("allow", ["a"]));
  write("bad.yaml", text);
  expect(new AllowList().now().refusal(app("a"))).toMatchObject({
    code: "POLICY_UNREADABLE",
    message: expect.stringContaining("bad.yaml"),
  });
});

test("a denial wins, in whichever file and letter case", () => {
  const ids = fc.array(fc.constantFrom("a", "A", "b", "B", "c", "d.e"));
  fc.assert(
    fc.property(ids, ids, ids, (allow, denyHere, denyThere) => {
      write("one.yaml", section("deny", denyHere) + section("allow", allow));
      write("two.yaml", section("deny", denyThere), 1);
      const lower = (list) => new Set(list.map((id) => id.toLowerCase()));
      expect(allowed()).toEqual([...lower(allow).difference(lower([...denyHere, ...denyThere]))].sort());
    }),
    SEEDED,
  );
});

test("garbage allows nothing", () => {
  const piece = fc.constantFrom(
    "allow",
    "deny",
    ":",
    "\n",
    " ",
    "- ",
    "[",
    "]",
    "*",
    "&",
    '"',
    "Computer(*)",
    "Computer(",
    "<<",
  );
  fc.assert(
    fc.property(
      fc.oneof(
        fc.uint8Array(),
        fc.array(piece).map((pieces) => pieces.join("")),
      ),
      (content) => {
        write("group.yaml", content);
        expect(new AllowList().now().refusal(app("a"))).toBeDefined();
      },
    ),
    SEEDED,
  );
});

test("a removal holds at once, and an addition from a reload", () => {
  write("group.yaml", section("allow", ["a"]));
  const list = new AllowList();
  write("group.yaml", section("allow", ["b"]));
  expect(list.now().refusal(app("a")).hint).toBe("Run: desktop allow a");
  expect(list.now().refusal(app("b")).hint).toBe("Run: desktop host reload");
  list.reload();
  expect(list.now().refusal(app("b"))).toBeUndefined();
  expect(list.now(["a"]).refusal(app("b")).code).toBe("APP_NOT_ALLOWED");
});

test("no rule allows the hard floor, by id or by executable", () => {
  const floor = [
    app("com.apple.SecurityAgent"),
    app("pinentry-gtk-2"),
    app("org.gnome.Shell"),
    app("harmless", "lxpolkit"),
  ];
  write(
    "group.yaml",
    section(
      "allow",
      floor.map(({ bundleId }) => bundleId),
    ),
  );
  for (const excluded of floor) expect(new AllowList().now().refusal(excluded).code).toBe("TARGET_EXCLUDED");
});

test("an app's id stays one word in the hint that a user pastes", () => {
  const id = "$(touch x); 'q'";
  const words = new AllowList().now().refusal(app(id)).hint.replace("Run: desktop allow", "printf '%s\\n'");
  expect(Bun.spawnSync(["sh", "-c", words], { cwd: home }).stdout.toString()).toBe(`--\n${id}\n`);
});

test("editing our own file keeps its comments and other rules, and an id stays text", async () => {
  writeFileSync(
    ownGroupFile(),
    '# mine\nallow: ["Computer(a)", "Bash(ls)", "Computer(b)"]\ndeny:\n  - Computer(z)\n',
  );
  await editOwnGroup({ add: ["B", 'x": #y'], remove: ["A"] });
  expect(allowed()).toEqual(["b", 'x": #y']);
  expect(readFileSync(ownGroupFile(), "utf8")).toMatch(/# mine[\s\S]*Bash\(ls\)[\s\S]*Computer\(z\)/);
});

test("a broken file of our own is reported and left as it is", async () => {
  writeFileSync(ownGroupFile(), "allow: [\n");
  await expect(editOwnGroup({ add: ["a"], remove: [] })).rejects.toMatchObject({ code: "POLICY_UNREADABLE" });
  expect(readFileSync(ownGroupFile(), "utf8")).toBe("allow: [\n");
});
