import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { useNoDesktop } from "./no-desktop.ts";

const place = useNoDesktop();
const ID = "s_0123456789abcdef";

test("a record is taken in the order in which it is written", async () => {
  const stdin = '{"Say \\"a\\":": null, "2": null}';
  const { stderr } = await place.run(["fill", "--app", "x", "--from", "-"], { stdin });
  expect(stderr).toContain('gives "Say \\"a\\":" null');
});

test("a record that gives one name twice is refused", async () => {
  const stdin = '{"Name": "Ada", "Age": 36, "N\\u0061me": "Grace"}';
  const { code, stderr } = await place.run(["fill", "--app", "x", "--from", "-"], { stdin });
  expect([code, stderr]).toEqual([2, expect.stringContaining('gives "Name" twice')]);
});

describe("a usage error exits 2 and names the cause", () => {
  test.each([
    ["clcik", "Did you mean click?"],
    ["press enter", "Did you mean key?"],
    ["constructor", 'There is no command "constructor"'],
    ["--app x click", "A command comes first"],
    ["help selector", "Did you mean selectors?"],
    ["help nothing", 'There is no command or topic "nothing"'],
    ["click OK x", "APP goes after --app"],
    ["screenshot x shot.png", "FILE goes after --output"],
    ["click button OK --app x", `hint: Put quotes around anything with spaces, as in 'button "Save"'`],
    ["window fullscreen x", "hint: See: desktop window --help"],
    ["click --within dialog --app x", "Also give TARGET or --label"],
    ["click OK --ap x", "Did you mean --app?"],
    ["click OK -app x", "Did you mean --app?"],
    ["click OK --toString", "has no flag --toString"],
    ["observe --app x", "APP is an argument here"],
    ["observe", "observe needs APP"],
    ["find OK", "find needs --app APP"],
    ["click OK --app x --app y", "--app is given twice"],
    ["click OK --app", "--app needs a value"],
    ["click OK --app x --once --observe", "--once needs a value"],
    ["click OK --app x --observe=no", "--observe takes no value"],
    ["click OK --app x --kind dobule", "Did you mean double?"],
    [`click OK --app x --snap ${ID}`, "Give --snap or --app, not both"],
    [`click OK --window 1 --snap ${ID}`, "--window needs --app"],
    ["click --role button --app x", "--role needs --label"],
    ["click OK --label OK --app x", "With these flags, click takes none"],
    ["click --at 1 --app x", "two numbers"],
    ["click e12 --app x", "means something only in a snapshot"],
    ["click OK --app x --timeout 5", "a duration with a unit"],
    ["click OK --app x --timeout 2h", "at most 1h"],
    ["observe x --max 0", "from 1 to 50000"],
    ["observe x --annotate", "--annotate needs --screenshot"],
    ["type Name -x --app x", "Put -- before text"],
    ["type Name --text-file -", "cannot both come from stdin"],
    ["type Name --text-file /dev/stdin --snap -", "cannot both come from stdin"],
    ["type Name --text-file missing --app x", "there is no such file"],
    ["type Name --text-file /dev/zero --app x", "at most 1,048,576 characters"],
    ["click --snap /dev/zero", "more than 67108864 bytes"],
    ["click --snap .", "it is a folder"],
    ["window move x", "move takes --to"],
    ["window focus x --size 5x5", "the other verbs take neither"],
    ["clipboard write", "--text-file -"],
    ["log --since yesterday", "a duration such as"],
    ["log --since 2026-02-31", "a duration such as"],
    ["allow", "allow needs APP"],
    ["screenshot x -o shot.gif", ".png, .jpg or .jpeg"],
    ["screenshot x -o missing/shot.png", "there is no such file or folder"],
    ["observe x --screenshot missing/shot.png --text", "there is no such file or folder"],
  ])("%s", async (line, cause) => {
    const plain = await place.run(line.split(" "));
    expect(plain).toMatchObject({ code: 2, stdout: "" });
    expect(plain.stderr).toContain(cause);

    const json = await place.run(["--json", ...line.split(" ").filter((word) => word !== "--text")]);
    expect(json).toMatchObject({ code: 2, stderr: "" });
    expect(json.json.error.code).toBe("USAGE");
  });
});

test("an empty TARGET is not taken for no TARGET", async () => {
  const { code, json } = await place.run(["click", "", "--snap", ID, "--json"]);
  expect({ code, ...json }).toMatchObject({
    code: 2,
    outcome: "refused",
    error: { message: "TARGET is empty." },
  });
});

test("extra words are not echoed, since they may be a password", async () => {
  const { code, stderr } = await place.run(["type", "Password", "correct", "horse", "--app", "x"]);
  expect(code).toBe(2);
  expect(stderr).not.toMatch(/correct|horse/);
});

test.each([
  "type Password -hunter2 --secure",
  "type Password --hunter2=x",
  "type Password --timeout hunter2",
  "type Password --secure --text-file hunter2",
  "insert --method hunter2 x",
  "set Password -hunter2",
  "clipboard write -hunter2",
  "clipboard hunter2",
  "--password=hunter2 type",
])("%s is refused without repeating the word", async (line) => {
  const { code, stdout, stderr } = await place.run([
    ...line.split(" "),
    ...(/^clip/.test(line) ? [] : ["--app", "x"]),
  ]);
  expect(code).toBe(2);
  expect(stdout + stderr).not.toContain("hunter2");
});

test("a text file that is not UTF-8 is refused", async () => {
  writeFileSync(place.path("text"), Buffer.from("\ufeffGrüße", "utf16le"));
  const { code, stderr } = await place.run(["insert", "--text-file", "text", "--app", "x"]);
  expect({ code, stderr }).toMatchObject({ code: 2, stderr: expect.stringContaining("not UTF-8") });
});

test("a failed screenshot leaves the path as it was", async () => {
  writeFileSync(place.path("old.png"), "old");
  for (const file of ["old.png", "new.png"])
    expect((await place.run(["screenshot", "x", "-o", file])).code).toBe(3);
  expect(readFileSync(place.path("old.png"), "utf8")).toBe("old");
  expect(existsSync(place.path("new.png"))).toBe(false);
});

test("--help wins over a mistake, and goes to stdout", async () => {
  const { code, stdout, stderr } = await place.run(["click", "--bogus", "--help"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toContain("desktop click [TARGET]");
  expect(stdout).not.toContain("\x1b");
});

test("a failure of observe reaches both the pipe and the person", async () => {
  const { code, json, stderr } = await place.run(["observe", "x"]);
  expect({ code, error: json.error.code }).toEqual({ code: 3, error: "NO_DISPLAY" });
  expect(stderr).toContain("desktop sandbox");
});

test("a result that cannot be written is a failure", async () => {
  const { code, stderr } = await place.exec(["sh", "-c", "desktop --version --json > /dev/full"]);
  expect(code).toBe(3);
  expect(stderr).toContain("Could not write the result");
});

test.each(["choose --app x", "open", "clipboard write --format files"])(
  "%s refuses a relative path once the current folder is gone",
  async (words) => {
    const script = `mkdir gone && cd gone && rmdir ../gone && desktop ${words} notes.txt`;
    const { code, stderr } = await place.exec(["sh", "-c", script]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("the current folder")]);
  },
);
