import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { MANUAL } from "../../../cli/commands/manual/topics.ts";
import { desktop as program } from "../../../cli/commands/table.ts";
import { flagsOf, loadCommand } from "../../../cli/framework/command.ts";
import { loadGroups } from "../../../cli/framework/manual/page.ts";
import { runStrictly } from "../../../cli/framework/parse.ts";
import { sortWords } from "../../../cli/framework/words.ts";
import { ROOT } from "../../support/processes.ts";
import { useNoDesktop } from "./no-desktop.ts";

const place = useNoDesktop();
const commands = (await loadGroups(program)).flatMap((group) => group.commands);
const pages = readdirSync(join(ROOT, "man")).map((name) => join(ROOT, "man", name));

test("the checked-in completions, man pages and reference are what scripts/generate writes", async () => {
  expect((await place.exec([process.execPath, join(ROOT, "scripts/generate"), place.folder])).code).toBe(0);
  for (const path of ["completions", "man", "docs/commands.md"]) {
    const { code, stdout } = await place.exec(["diff", "-ru", join(ROOT, path), place.path(path)]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  }
});

test("mandoc finds nothing to say about the man pages", async () => {
  expect(pages.length).toBe(commands.length + 1);
  expect(await place.exec(["mandoc", "-T", "lint", ...pages])).toMatchObject({
    code: 0,
    stdout: "",
    stderr: "",
  });
});

test("examples come out of the man pages as they must be typed", async () => {
  const { stdout } = await place.exec(["mandoc", "-T", "utf8", ...pages]);
  for (const [, { examples }] of commands)
    for (const line of Object.values(examples)) expect(stdout).toContain(line);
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
  for (const [name, command] of commands) {
    const { code, stdout } = await place.run(["help", name]);
    expect(code).toBe(0);
    for (const [flag] of flagsOf(command)) expect(stdout).toContain(`--${flag}`);
  }
});
