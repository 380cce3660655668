import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { APP, useFixture } from "./fixture.ts";

const { desktop, app, presses } = useFixture();
const FIND = `desktop find 'button "Press me"' --app ${APP}`;

describe("one press arrives from", () => {
  test.each([
    ["--app", `desktop click 'Press me' --app ${APP}`],
    ["--label and --role", `desktop click --label 'Press me' --role button --app ${APP}`],
    ["a pipe from observe --find", `desktop observe ${APP} --find 'Press me' | desktop click`],
    ["a pipe from wait", `desktop wait 'Press me' --app ${APP} | desktop click`],
    [
      "an action with --observe",
      `desktop perform Name focus --app ${APP} --observe | desktop click 'Press me'`,
    ],
    [
      "the same as text",
      `desktop perform Notes focus --app ${APP} --observe --text | desktop click 'Press me'`,
    ],
    ["an element id", `${FIND} > s.json; desktop click "$(jq -r .ui_elements[0].id s.json)" --snap s.json`],
    ["a snapshot id", `desktop click --snap "$(${FIND} | jq -r .snapshot_id)"`],
    ["--snap -", `${FIND} | desktop click --snap -`],
    ["a process substitution", `desktop click --snap <(${FIND})`],
    [
      "the focused control",
      `desktop perform 'Press me' focus --app ${APP}; desktop observe ${APP} | desktop click | grep focused`,
    ],
    ["the outline", `${FIND} --text | desktop click`],
    ["the outline with CRLF", `${FIND} --text | sed 's/$/\\r/' | desktop click`],
    ["jq", `${FIND} | jq -S . | desktop click`],
    ["jq, slurped", `${FIND} | jq -s . | desktop click`],
    ["jq, the id alone", `${FIND} | jq .snapshot_id | desktop click`],
    ["jq, the raw id", `${FIND} | jq -r .snapshot_id | desktop click`],
    [
      "a file with a BOM and CRLF",
      `{ printf '\\xef\\xbb\\xbf'; ${FIND} | jq . | sed 's/$/\\r/'; } > s.json; desktop click --snap s.json`,
    ],
    ["jq, with old Mac line ends", `${FIND} | jq . | tr '\\n' '\\r' | desktop click`],
    ["jq, in ASCII", `${FIND} | jq -a . | desktop click`],
    ["a file in UTF-16", `${FIND} | iconv -t UTF-16 > s.json; desktop click --snap s.json`],
    ["an outline in UTF-16", `${FIND} --text | iconv -t UTF-16 | desktop click`],
  ])("%s", async (_, script) => {
    expect(await desktop.shell(script)).toMatchObject({ code: 0, stderr: "" });
    expect(await presses()).toEqual(["Press me"]);
  });
});

test("with --app, stdin is left to the loop", async () => {
  await desktop.shell(
    `printf 'Press me\\nOther\\n' | while read -r name; do desktop click --label "$name" --app ${APP}; done`,
  );
  expect(await presses()).toEqual(["Press me", "Other"]);
});

describe("nothing is sent, and the message says why, for input that", () => {
  test.each([
    ["is empty", ": ", "it is empty"],
    ["is cut off", `${FIND} > s.json; head -c 150 s.json`, "cut off"],
    ["is an outline cut off in its id", `${FIND} --text > s.txt; head -c 20 s.txt`, "cut off"],
    ["is damaged", `${FIND} | tr : =`, "not valid JSON"],
    ["is in a code fence", `echo '\`\`\`json'; ${FIND}; echo '\`\`\`'`, "not the output of observe"],
    ["has a comma after a last item", `${FIND} | sed 's/}$/,}/'`, "not valid JSON"],
    ["holds two snapshots", `${FIND}; ${FIND}`, "several"],
    ["holds two outlines", `${FIND} --text; ${FIND} --text`, "several"],
    ["lost its id in jq", `${FIND} | jq .ui_elements`, "no snapshot_id"],
    [
      "was filtered in jq",
      `desktop observe ${APP} | jq '.ui_elements |= map(select(.label == "Other"))'`,
      "does not choose the target",
    ],
    ["is an action's result", `desktop perform Name focus --app ${APP} --json`, "Add --observe"],
    ["is a secret", "echo hunter2", "not the output of observe"],
    ["is a secret in braces", "echo '{hunter2}'", "not valid JSON"],
  ])("%s", async (_, source, cause) => {
    const { code, stdout, stderr } = await desktop.shell(`{ ${source}; } | desktop click`);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("hunter2");
    expect(await presses()).toEqual([]);
  });
});

describe("an earlier failure sends nothing and keeps its exit code to the end of a pipe", () => {
  test.each([
    [`desktop find Absent --app ${APP}`, 1, "ELEMENT_NOT_FOUND"],
    [`desktop find Absent --app ${APP} --text 2>&1`, 1, "ELEMENT_NOT_FOUND"],
    [`desktop observe ${APP} --bogus --json`, 2, "USAGE"],
    ["desktop observe absent", 3, "APP_NOT_FOUND"],
    [`desktop click Absent --app ${APP} --timeout 0 --observe`, 3, "ELEMENT_NOT_FOUND"],
    [`echo '{"outcome":"unknown","error":{"code":"CANCELLED","message":"Cancelled."}}'`, 4, "CANCELLED"],
  ])("%s", async (first, exit, errorCode) => {
    const { code, json } = await desktop.exec([
      "bash",
      "-c",
      `${first} | desktop click Other --observe | desktop click Other --json`,
    ]);
    expect([code, json.error.code, json.outcome]).toEqual([
      exit,
      errorCode,
      exit === 4 ? "unknown" : "refused",
    ]);
    expect(await presses()).toEqual([]);
  });
});

test("a spent snapshot exits 3, and reading does not spend one", async () => {
  writeFileSync(desktop.path("s.json"), (await desktop.shell(FIND)).stdout);
  expect((await desktop.run(["read", "--snap", "s.json"])).stdout).toBe("Press me");
  expect((await desktop.run(["click", "--snap", "s.json"])).code).toBe(0);
  const { code, stderr } = await desktop.run(["click", "--snap", "s.json"]);
  expect({ code, stderr }).toMatchObject({ code: 3, stderr: expect.stringContaining("SNAPSHOT_STALE") });
  expect(await presses()).toEqual(["Press me"]);
});

test("with no terminal, several matches are refused with selectors that work", async () => {
  const { code, stderr } = await desktop.shell(
    `desktop find 'button /^(Press me|Other)$/' --app ${APP} | desktop click`,
  );
  expect(code).toBe(3);
  const candidate = stderr.split("\n").find((line) => /^ +.*Other/.test(line));
  await desktop.json(["click", candidate, "--app", APP]);
  expect(await presses()).toEqual(["Other"]);
});

test("--once sends once, and the log shows it", async () => {
  const click = ["click", "Other", "--app", APP, "--once", "order-1"];
  expect((await desktop.run(click)).stdout).toStartWith('Clicked button "Other"');
  expect((await desktop.run(click)).stdout).toContain("Nothing was sent");
  expect((await desktop.run(click.with(1, "Press me"))).code).toBe(2);
  expect(await presses()).toEqual(["Other"]);

  const { entries } = await desktop.json(["log", "--app", APP, "--since", "10m"]);
  expect(entries.filter(({ once, outcome }) => once === "order-1" && outcome === "completed")).toHaveLength(
    1,
  );
  expect((await desktop.run(["log"])).stdout).toMatch(/^\S+Z\tcompleted\tclick\t.*Other.*\torder-1$/m);
  expect((await desktop.json(["log", "--since", "2999-01-01"])).entries).toEqual([]);
  expect((await desktop.json(["log", "--app", "galculator"])).entries).toEqual([]);
  expect(app.events({ event: "press" })).toHaveLength(1);
});

test("empty input from a failed command clears nothing, and empty TEXT does", async () => {
  await desktop.json(["type", "Notes", "keep", "--app", APP]);
  for (const source of ["false", "echo"]) {
    const { code, stderr } = await desktop.exec([
      "sh",
      "-c",
      `${source} | desktop type Notes --text-file - --app ${APP}`,
    ]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("no text in standard input")]);
  }
  expect((await desktop.json(["read", "Notes", "--app", APP])).text).toBe("keep");
  await desktop.json(["type", "Notes", "", "--app", APP]);
  await app.saw({ event: "text", control: "Notes", text: "" });
});

test("with no target and no terminal, the hint is a command that works", async () => {
  const { code, stderr } = await desktop.shell(
    `desktop find 'button /^(Press me|Other)$/' --app ${APP} | desktop click`,
  );
  expect(code).toBe(3);
  expect((await desktop.shell(/^hint: .*?: (desktop click .*)$/m.exec(stderr)[1])).code).toBe(0);
  expect(await presses()).toEqual(["Press me"]);
});

test("--within picks among equal controls, and --pixel needs no snapshot with --app", async () => {
  await desktop.json(["click", "Open", "--within", "listItem [nth=2]", "--app", APP]);
  const [{ bounds: window }] = (await desktop.json(["windows", APP])).windows;
  const [{ bounds }] = (await desktop.json(["find", "Other", "--app", APP])).ui_elements;
  const pixel = `${bounds.x - window.x + 9},${bounds.y - window.y + 9}`;
  await desktop.json(["click", "--pixel", pixel, "--app", APP]);
  await app.saw({ event: "press", control: "Other" });
  expect(await presses()).toEqual(["Open Row 2", "Other"]);
});
