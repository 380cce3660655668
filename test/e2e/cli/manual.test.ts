import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { manualFor } from "../../../cli/commands/manual/platforms.ts";
import { MANUAL } from "../../../cli/commands/manual/topics.ts";
import { desktop as program } from "../../../cli/commands/table.ts";
import { flagsOf, loadCommand } from "../../../cli/framework/command.ts";
import { loadGroups } from "../../../cli/framework/manual/page.ts";
import { runStrictly } from "../../../cli/framework/parse.ts";
import { sortWords } from "../../../cli/framework/words.ts";
import { ROOT } from "../../support/processes.ts";
import { useNoDesktop } from "./no-desktop.ts";

const place = useNoDesktop();
const commandsIn = async (manual) => (await loadGroups(program, manual)).flatMap((group) => group.commands);
const commands = await commandsIn(MANUAL);
const FOLDERS = { linux: "man", macos: "man/macos" };
const pagesOf = (platform) => [
  ...new Bun.Glob("*.1").scanSync({ cwd: join(ROOT, FOLDERS[platform]), absolute: true }),
];

test("the checked-in man pages and reference are what scripts/generate writes", async () => {
  expect((await place.exec([process.execPath, join(ROOT, "scripts/generate"), place.folder])).code).toBe(0);
  for (const path of ["man", "docs/commands.md"]) {
    const { code, stdout } = await place.exec(["diff", "-ru", join(ROOT, path), place.path(path)]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  }
});

describe.each(["linux", "macos"])("the man pages for %s", (platform) => {
  const pages = pagesOf(platform);

  test("pass mandoc's lint", async () => {
    expect(pages.length).toBe((await commandsIn(manualFor(platform))).length + 1);
    expect(await place.exec(["mandoc", "-T", "lint", ...pages])).toMatchObject({
      code: 0,
      stdout: "",
      stderr: "",
    });
  });

  test("give examples as they must be typed, and speak only of that platform", async () => {
    const { stdout } = await place.exec(["mandoc", "-T", "utf8", ...pages]);
    for (const [, { examples }] of await commandsIn(manualFor(platform))) {
      for (const line of Object.values(examples)) expect(stdout).toContain(line);
    }
    const foreign = {
      linux: /.*(macOS|Safari|TextEdit|System Settings|Desktop\.app).*/g,
      macos: /.*(Linux|X11|AT-SPI|DISPLAY|accessibility bus|sandbox|[Mm]ousepad|[Gg]alculator|Chromium).*/g,
    };
    // mandoc makes a letter bold by printing it twice, with a backspace between.
    const plain = stdout.replace(/.[\b]/g, "").replace(/^desktop \d.*/gm, "");
    expect(plain.match(foreign[platform])).toBeNull();
  });
});

test("every example parses", async () => {
  const lines = [MANUAL.firstSteps, ...commands.map(([, { examples }]) => examples)].flatMap(Object.values);
  // The shell splits each line; `desktop` only records its words, and no other program is found.
  // A record has no newline: bash would flush there, and the two sides of a pipe would interleave.
  const recorder = `PATH=; name=Ada; desktop() { printf '%s\\0' "$@" END >&3; }; set -f`;
  for (const line of lines.filter((example) => /(^|\| |\()desktop /.test(example))) {
    const script = `${recorder}; { ${line.replace(/ > \S+$/, "")}; } 3>&1 >/dev/null`;
    const calls = (await place.exec(["bash", "-c", script])).stdout.split("\0END\0").slice(0, -1);
    expect(calls.length, line).toBeGreaterThan(0);
    for (const [name, ...words] of calls.map((call) => call.split("\0"))) {
      const command = { ...(await loadCommand(program, name.replace(/^--/, ""))), run: () => 42 };
      expect(
        await runStrictly({ name, command, words: sortWords(command, words) }, program, () => ({})),
        line,
      ).toBe(42);
    }
  }
});

test("the binary has help on every command, with each of its flags", async () => {
  for (const [name, command] of await commandsIn(manualFor("linux"))) {
    const { code, stdout } = await place.run(["help", name]);
    expect(code).toBe(0);
    for (const [flag] of flagsOf(command)) expect(stdout).toContain(`--${flag}`);
  }
});
