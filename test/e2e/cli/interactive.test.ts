import { afterEach, describe, expect, test } from "bun:test";
import { until } from "../../support/desktop.ts";
import { APP, useFixture } from "./fixture.ts";
import { useTerminals } from "./terminal.ts";

const { desktop, app, presses } = useFixture();
const openTerminal = useTerminals(desktop);
const QUESTION = "What do you want to";

async function picking(line, options?) {
  const terminal = await openTerminal(options);
  await terminal.start(line);
  await terminal.shows(QUESTION);
  return terminal;
}

describe("the picker", () => {
  test.each([
    ["a saved snapshot", `desktop observe ${APP} > snap.json && desktop click --snap snap.json`],
    ["a piped snapshot", `desktop observe ${APP} | desktop click`],
    ["--app", `desktop click --app ${APP}`],
  ])("clicks what was searched for in %s", async (_, line) => {
    const terminal = await picking(line);
    await terminal.type("other");
    await terminal.shows("(1 match)");
    await terminal.press("Enter");
    expect(await terminal.finished()).toMatchObject({
      code: 0,
      shown: expect.stringContaining('Clicked button "Other"'),
    });
    expect(await presses()).toEqual(["Other"]);
  });

  test("offers a search's matches, and keeps stdout for the result", async () => {
    const terminal = await picking(
      `desktop find 'button /^(Press me|Other)$/' --app ${APP} | desktop click --json > result.json`,
      { columns: 40 },
    );
    await terminal.press("Down", "Enter");
    expect((await terminal.finished()).code).toBe(0);
    expect((await Bun.file(desktop.path("result.json")).json()).outcome).toBe("completed");
    expect(await presses()).toEqual(["Other"]);
  });

  test("is skipped for a search with one match", async () => {
    const terminal = await openTerminal();
    expect((await terminal.run(`desktop find Other --app ${APP} | desktop click`)).shown).toStartWith(
      "Clicked",
    );
    expect(await presses()).toEqual(["Other"]);
  });

  test("offers only fields to type into", async () => {
    const terminal = await picking(`desktop type Ada --app ${APP}`);
    expect(await terminal.shows('textField "Name"')).not.toContain("Press me");
    await terminal.type("name");
    await terminal.shows("(1 match)");
    await terminal.press("Enter");
    await app.saw({ event: "text", control: "Name", text: "Ada" });
  });

  test.each(["C-c", "Escape"])("sends nothing after %s, nor on Enter when nothing fits", async (key) => {
    const terminal = await picking(`desktop click --app ${APP}`);
    await terminal.type("zzz");
    await terminal.shows("No matches");
    await terminal.press("Enter");
    await terminal.shows("Nothing fits");
    await terminal.press(key);
    expect(await terminal.finished()).toMatchObject({ code: 3, shown: expect.stringContaining("CANCELLED") });
    expect(await presses()).toEqual([]);
    expect(await terminal.tmux("display", "-p", "#{cursor_flag}")).toBe("1\n");
  });

  test("does not press a control that changed while it was open", async () => {
    const terminal = await picking(`desktop click --app ${APP}`);
    await terminal.type("other");
    await terminal.shows("(1 match)");
    await app.command("swap", { control: "Other" });
    await terminal.press("Enter");
    expect(await terminal.finished()).toMatchObject({
      code: 3,
      shown: expect.stringContaining("SNAPSHOT_STALE"),
    });
    expect(await presses()).toEqual([]);
  });
});

test("with no --app, --snap or pipe, a terminal is not read as the snapshot", async () => {
  const terminal = await openTerminal();
  expect(await terminal.run("desktop click Other")).toMatchObject({
    code: 2,
    shown: expect.stringContaining("Say where to act"),
  });
});

describe("a long wait", () => {
  test("shows a spinner, which leaves no trace", async () => {
    const terminal = await openTerminal();
    await terminal.start(`desktop wait Name --value arrived --app ${APP} --timeout 1m`);
    await terminal.shows(/Waiting for Name \(\d+s\)/);
    await app.command("setText", { control: "Name", text: "arrived" });
    expect(await terminal.finished()).toMatchObject({
      code: 0,
      shown: expect.stringMatching(/^snapshot s_/),
    });
  });

  test("is refused on Ctrl-C, and the click does not come later", async () => {
    const terminal = await openTerminal();
    await terminal.start(`desktop click Disabled --app ${APP} --timeout 1m`);
    await terminal.shows("Waiting for");
    await terminal.press("C-c");
    expect(await terminal.finished()).toMatchObject({
      code: 3,
      shown: expect.stringMatching(/^refused: .*CANCELLED/),
    });
    await app.command("enable", { control: "Disabled" });
    await desktop.json(["click", "Other", "--app", APP]);
    expect(await presses()).toEqual(["Other"]);
  });
});

test("Ctrl-C ends a whole script, so that its next action is not sent", async () => {
  const terminal = await openTerminal();
  await terminal.type(
    `bash -c 'desktop wait Absent --app ${APP} --timeout 1m; desktop click Other --app ${APP}'`,
  );
  await terminal.press("Enter");
  await terminal.shows("Waiting for");
  await terminal.press("C-c");
  await terminal.shows(/CANCELLED.*ready>$/s);
  expect(await presses()).toEqual([]);
});

test("Ctrl-C once input has begun exits 4", async () => {
  const terminal = await openTerminal();
  await terminal.start(`desktop drag 'Drag source' 'Drop target' --duration 10s --app ${APP}`);
  await app.saw({ event: "pointer", down: true });
  await terminal.press("C-c");
  expect(await terminal.finished()).toMatchObject({
    code: 4,
    shown: expect.stringContaining("may have been delivered"),
  });
  await until(async () => (await desktop.json(["log"])).entries.at(-1).outcome === "unknown");
});

describe("the first use of an app", () => {
  const line = `desktop revoke ${APP} && desktop find Other --app ${APP} > snap.json && desktop click --snap snap.json`;
  afterEach(() => desktop.json(["allow", APP]));

  test("asks, with stdout redirected, and goes on to the command", async () => {
    const terminal = await openTerminal();
    await terminal.start(line);
    await terminal.shows("Allow it, and go on?");
    await terminal.type("y");
    expect((await terminal.finished()).code).toBe(0);
    expect(await presses()).toEqual(["Other"]);
  });

  test.each(["Enter", "C-c"])("allows nothing on %s", async (key) => {
    const terminal = await openTerminal();
    await terminal.start(line);
    await terminal.shows("Allow it, and go on?");
    await terminal.press(key);
    expect(await terminal.finished()).toMatchObject({
      code: 3,
      shown: expect.stringContaining("APP_NOT_ALLOWED"),
    });
    expect((await desktop.json(["policy"])).allowed).not.toContain(APP);
  });

  test("never asks a loop that reads its input", async () => {
    const terminal = await openTerminal();
    const { code, shown } = await terminal.run(
      `desktop revoke ${APP}; echo y | desktop click Other --app ${APP}`,
    );
    expect([code, shown]).toEqual([3, expect.not.stringContaining("Allow it")]);
  });
});
