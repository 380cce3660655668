import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { startFixture } from "../../fixtures/fixture.ts";
import { BINARY, until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["fixture-gtk3", "fixture-qt", "chromium"] });

const LINE = "Grüße 你好 😀 0123456789 abcdefghijklmnopqrstuvwxyz\n";
/** As long as a text can be. */
const WHOLE = LINE.repeat(Math.floor(2 ** 20 / LINE.length)).padEnd(2 ** 20, ".");

describe.each(["gtk3", "qt", "chromium"])("%s", (kind) => {
  let app;
  const inApp = (...words) => [...words, "--app", app.bundleId];
  const on = (...words) => desktop.json(inApp(...words));

  beforeAll(async () => {
    app = await startFixture(kind, { env: desktop.env, rows: 12 });
    await on("wait", "Person 1", "--timeout", "50s");
  });
  afterAll(() => app.stop());

  test("a record of each kind of control is filled in and submitted once", async () => {
    const stdin = '\ufeff{"id": 7, "Name": 1.50, "Subscribe": true, "Volume": 40, "Colour": "Blue"}\r\n';
    const fill = () =>
      desktop.json(inApp("fill", "--from", "-", "--submit", "Press me", "--once", `${kind}-7`), { stdin });
    expect(await fill()).toMatchObject({ submitted: true, field_count: 4 });
    expect(await fill()).toMatchObject({ replayed: true });
    await app.saw({ event: "press" });
    expect(await app.state()).toMatchObject({ Name: "1.50", Subscribe: true, Volume: 40, Colour: "Blue" });
    expect(app.events({ event: "press" })).toHaveLength(1);
  });

  test("a watch prints a change, and ends with its reader", async () => {
    const pipeline = `"$0" watch Name --json --app ${app.bundleId} | head -n 1`;
    const watch = desktop.spawn(["bash", "-o", "pipefail", "-c", pipeline, BINARY]);
    await until(() => watch.errors.length > 0, "the watch to start");
    await app.command("setText", { control: "Name", text: "Ada" });
    expect(await watch.exited).toBe(0);
    await until(() => watch.lines.length > 0, "its line");
    expect(JSON.parse(watch.lines[0])).toMatchObject({ change: "changed", element: { value: "Ada" } });
  });

  test("the selection of the frontmost app is read, and an empty one is a no", async () => {
    await app.command("setText", { control: "Name", text: "Ada 😀 Lovelace" });
    await desktop.json(["activate", app.bundleId]);
    await on("select", "Name", "Love");
    const read = () => desktop.run(["read", "--selection", "--app", "frontmost"]);
    expect(await read()).toMatchObject({ code: 0, stdout: "Love" });
    await on("select", "Name", "Love", "--cursor", "after");
    expect(await read()).toMatchObject({ code: 1, stdout: "" });
  });

  test("a cell is named by its row and column, also out of view", async () => {
    for (const cell of [
      'cell [row="Person 12"] [column=Age]',
      "[row=12] [column=2]",
      'row "Person 12" > [column=age]',
    ])
      expect((await on("read", cell)).text).toBe("32");
  });

  if (kind === "gtk3") {
    test("a modifier is down for its click, and for no other", async () => {
      app.clear();
      await on("click", "Other", "--modifiers", "mod+shift");
      await app.saw({ event: "pointer", down: true, modifiers: ["control", "shift"] });
      await on("click", "Press me", "--kind", "middle");
      await app.saw({ event: "pointer", down: true, button: 2, modifiers: [] });
    });

    test("rows are added to the selection, taken out of it, and read", async () => {
      await app.command("allowSeveral");
      for (const person of [1, 3, 12]) await on("set", `row "Person ${person}"`, "selected");
      await on("set", "Person 3", "unselected");
      await app.saw({ event: "value", control: "People", value: "Person 1, Person 12" });
      expect((await on("read", "table", "--selection")).text).toBe("Person 1\t21\nPerson 12\t32");
    });

    test("the longest text is typed in one action, and one character more is refused", async () => {
      writeFileSync(desktop.path("whole.txt"), WHOLE);
      expect(await on("type", "Notes", "--text-file", "whole.txt")).toMatchObject({ verified: true });
      const longer = await desktop.run(inApp("type", "Notes", "--text-file", "-"), { stdin: `${WHOLE}.` });
      expect(longer).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("at most 1,048,576 characters"),
      });
      expect((await app.state()).Notes === WHOLE).toBe(true);
    });
  }
});
