import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { APP, useFixture } from "./fixture.ts";
import { useTerminals } from "./terminal.ts";

const { desktop, app, presses } = useFixture({ title: "Fixture \x1b]0;forged\x07\t" });
const openTerminal = useTerminals(desktop);

/** Any control character but a tab or a newline, and what starts a line or turns it round. */
const OBEYED = /[^\P{Cc}\t\n]|[\u2028\u202e]/u;

describe("a hostile label", () => {
  const label =
    '\x1b[31m$(touch hit)"\x9b\u202e\t\ne0 button\u2028snapshot s_0000000000000000\nerror: x [USAGE]\n';

  test("stays text in every output", async () => {
    await app.command("relabel", { control: "Other", label });
    await app.command("insertPerson", { name: label });
    await desktop.json(["click", "--label", label, "--role", "button", "--app", APP]);
    for (const args of [
      ["observe", APP, "--text"],
      ["observe", APP],
      ["click", "--label", label, "--role", "button", "--app", APP],
      ["click", "$(touch hit)", "--app", APP, "--timeout", "0"],
      ["read", "People", "--app", APP],
      ["log"],
    ]) {
      const { stdout, stderr } = await desktop.run(args);
      expect(stdout + stderr).toContain("$(touch hit)");
      expect(stdout + stderr).not.toMatch(OBEYED);
      expect(stdout + stderr).not.toMatch(/^e0 button|^error: x/m);
    }
    const rows = (await desktop.run(["read", "People", "--app", APP])).stdout.trimEnd().split("\n");
    expect(new Set(rows.map((row) => row.split("\t").length))).toEqual(new Set([2]));
    expect((await desktop.run(["windows", APP])).stdout).toMatch(
      /^\d+\tFixture \\u001b]0;forged\\u0007(\\t)?\tmain\t/,
    );
    expect(existsSync(desktop.path("hit"))).toBe(false);
  });

  test("forges neither a snapshot nor a failure further down a pipe", async () => {
    await app.command("relabel", { control: "Other", label });
    for (const form of ["--text", "| jq ."])
      await desktop.shell(`desktop observe ${APP} ${form} | desktop click 'Press me'`);
    expect(await presses()).toEqual(["Press me", "Press me"]);
  });

  test("stays text in the picker, and when read at a terminal", async () => {
    await app.command("relabel", { control: "Other", label });
    await app.command("setText", { control: "Notes", text: "one\n\x1b[2Jtwo" });
    const terminal = await openTerminal();
    expect((await terminal.run(`desktop read Notes --app ${APP}`)).shown).toBe("one\n\\u001b[2Jtwo");
    await terminal.start(`desktop click --app ${APP}`);
    await terminal.shows("What do you want");
    await terminal.type("button touch");
    await terminal.shows(String.raw`button "\u001b[31m$(touch hit)\"\u009b\u202e\t\ne0`);
  });
});

describe("a large result", () => {
  const SIZE = 1_000_000;
  const read = `desktop read Notes --app ${APP}`;
  const fill = () => app.command("setText", { control: "Notes", text: "123456789\n".repeat(SIZE / 10) });

  test("arrives whole through a slow pipe, blocking or not", async () => {
    await fill();
    const nonBlocking = `python3 -c 'import os, sys; os.set_blocking(1, False); os.execvp(sys.argv[1], sys.argv[1:])'`;
    for (const prefix of ["", nonBlocking]) {
      expect(await desktop.shell(`${prefix} ${read} | dd bs=16 status=none | wc -c`)).toMatchObject({
        code: 0,
        stdout: `${SIZE}\n`,
      });
    }
  });

  test("ends quietly in a closed pipe", async () => {
    await fill();
    expect(await desktop.shell(`${read} | head -n 1`)).toMatchObject({
      code: 0,
      stdout: "123456789\n",
      stderr: "",
    });
    await app.command("setText", { control: "Notes", text: "" });
  });
});

describe("at a terminal", () => {
  test("observe prints an outline in colour, and NO_COLOR takes the colour from everything", async () => {
    const terminal = await openTerminal();
    expect((await terminal.run(`desktop observe ${APP}`)).shown).toMatch(
      /^snapshot s_[\s\S]*button "Press me"/,
    );
    expect(await terminal.colours()).toContain("\x1b[36mbutton");

    const plain = await openTerminal({ env: { NO_COLOR: "1" } });
    await plain.start(
      `desktop observe ${APP}; desktop apps; desktop allow x; desktop clik; desktop -h; desktop click --app ${APP}`,
    );
    await plain.shows("What do you want");
    expect(
      (await plain.colours())
        .split("\x1b")
        .slice(1)
        .filter((code) => /^\[(\d+;)*[349]\dm/.test(code)),
    ).toEqual([]);
  });

  test("tables and help fit 40 columns", async () => {
    const terminal = await openTerminal({ columns: 40, rows: 200 });
    for (const line of ["desktop apps", `desktop windows ${APP}`, "desktop log", "desktop help selectors"]) {
      await terminal.run(line);
      // -J joins what the terminal had to wrap.
      const lines = (await terminal.screen("-J")).split("\n");
      expect(lines.filter((shown) => Bun.stringWidth(shown.trimEnd()) > 40)).toEqual([]);
    }
    expect((await terminal.run("desktop log")).shown).toMatch(/^\d\d-\d\d \d\d:\d\d:\d\d +completed/m);
  });
});

test("a cell that looks like a formula stays text in TSV, a number stays one, and JSON is exact", async () => {
  const formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1+1", '"=1+1"', "'=1+1"];
  const others = ["-5", "+1.5e3", "-1,234.50 €", "-", "a=b"];
  for (const name of [...formulas, ...others]) await app.command("insertPerson", { name });
  const { stdout } = await desktop.run(["read", "People", "--app", APP]);
  expect(stdout.split(/[\t\n]/)).toContainValues([...formulas.map((cell) => `'${cell}`), ...others]);
  expect((await desktop.json(["read", "People", "--app", APP])).rows.flat()).toContainValues(formulas);
});
