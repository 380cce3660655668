import { afterAll, beforeEach, expect, test } from "bun:test";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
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

const LEDGER = {
  name: "Home Ledger",
  bundleId: "org.example.Ledger",
  executable: "ledger",
  aliases: ["books"],
};
const refusalWith = (text) => {
  write("good.yaml", section("allow", [LEDGER.bundleId, "other"]));
  if (text) write("work.yaml", text);
  return new AllowList().now().refusal(LEDGER);
};

test.each([
  "deny:\n  - org.example.Ledger",
  "\ndeny: [Ledger]",
  "deny:\n  - org.example.*",
  'deny:\n  - Computer("org.example.Ledger")',
  "deny:\n  - Computer(org.example.Ledger.desktop)",
  "deny:\n  - Computer(foo, Ledger)",
  "deny:\n  - Computer(Home Ledger)",
  "deny:\n  - Computer(books)",
  "deny:\n  - Computer(/usr/bin/ledger)",
  "deny:\n  - Computer(/Applications/Home Ledger.app/)",
  "deny:\n  - Computer（Led\u200bger）",
  "permissions:\n  deny: [Computer(org.example.Ledger)]",
  "denny:\n  - Computer(org.example.Ledger)",
  "blocked:\n  - Computer(org.example.Ledger)",
  "allow:\n  - deny: Computer(org.example.Ledger)",
  'allow:\n  - "!Computer(org.example.Ledger)"',
  "mine:\n  - &a Computer(Ledger)\ndeny: [*a]",
])("%j denies that app alone, and the message has the file, line and spelling", (text) => {
  const { code, message } = refusalWith(text);
  expect(code).toBe("APP_NOT_ALLOWED");
  expect(message).toMatch(/work\.yaml, line 2\..* Computer\(org\.example\.Ledger\)/);
  expect(new AllowList().now().refusal(app("other"))).toBeUndefined();
});

test.each(["Computr(Ledger)", "Computer Ledger", "Computer[Ledger]", "Computer(Ledger", "App(Ledger)"])(
  "the denial %s is not understood, so it denies everything and says how to write it",
  (rule) => {
    expect(refusalWith(`deny:\n  - Bash(ls)\n  - ${rule}`)).toMatchObject({
      code: "POLICY_UNREADABLE",
      message: expect.stringMatching(/work\.yaml.*line 3.*Computer\(Ledger\)/),
    });
  },
);

test("other tools' rules and keys stay ignored", () => {
  const rules = '["Bash(ledger:*)", "Read(~/computer/**)", WebFetch, mcp__computer__click, "mcp__*"]';
  const text = `deny: ${rules}\npermissions:\n  deny: ${rules}\nexclude: [ledger, computers]\nask: [Computer(ledger)]`;
  expect(refusalWith(text)).toBeUndefined();
});

test("a denial holds from a linked file, and a broken link denies everything", () => {
  symlinkSync("user@host.123", join(groupFolders()[0], ".#good.yaml"));
  expect(refusalWith()).toBeUndefined();
  symlinkSync(join(home, "dotfile"), join(groupFolders()[0], "linked.yaml"));
  expect(refusalWith().code).toBe("POLICY_UNREADABLE");
  writeFileSync(join(home, "dotfile"), section("deny", [LEDGER.bundleId]));
  expect(refusalWith().message).toEndWith("linked.yaml, line 2.");
});

test.each([
  ["the system's folder", "good.yaml", 1],
  ["the same folder", "good.yml", 0],
])("a file that is shadowed in %s still denies, and allows nothing", (_, name, folder) => {
  write(name, section("deny", [LEDGER.bundleId]) + section("allow", ["extra"]), folder);
  expect(refusalWith().code).toBe("APP_NOT_ALLOWED");
  expect(allowed()).toEqual(["other"]);
});

test("removing any of the rules keeps every comment, also when more are added", async () => {
  const text = `# 1\nallow: # 2\n  # 3\n  - Computer(a) # 4\n\n  # 5\n  - Computer(b)\n  # 6\n  - Computer(c) # 7\n  # 8\n# 9\ndeny: []\n`;
  for (const remove of [["a"], ["b"], ["c"], ["a", "b"], ["b", "c"], ["a", "b", "c"]]) {
    writeFileSync(ownGroupFile(), text);
    await editOwnGroup({ add: [], remove });
    await editOwnGroup({ add: ["d"], remove: [] });
    expect(readFileSync(ownGroupFile(), "utf8").match(/\d/g).join("")).toBe("123456789");
    expect(allowed()).toEqual(["a", "b", "c", "d"].filter((id) => !remove.includes(id)));
  }
});

test.each(["# mine\n", "---\n# mine\n", "allow: # mine\n", "x: &x [Bash(ls)] # mine\nallow: *x\n"])(
  "adding to %j keeps its comment",
  async (text) => {
    writeFileSync(ownGroupFile(), text);
    await editOwnGroup({ add: ["a"], remove: [] });
    expect([allowed(), readFileSync(ownGroupFile(), "utf8")]).toEqual([
      ["a"],
      expect.stringContaining("# mine"),
    ]);
  },
);

test("our own file is edited through a link, and is not made just to remove a rule", async () => {
  await editOwnGroup({ add: [], remove: ["a"] });
  expect(existsSync(ownGroupFile())).toBe(false);
  writeFileSync(join(home, "dotfile"), section("allow", ["a", "b"]));
  symlinkSync(join(home, "dotfile"), ownGroupFile());
  await editOwnGroup({ add: [], remove: ["a"] });
  expect([lstatSync(ownGroupFile()).isSymbolicLink(), allowed()]).toEqual([true, ["b"]]);
});
