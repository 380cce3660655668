import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["mousepad", "featherpad"] });

describe.each(["mousepad", "featherpad"])("in the file dialogs of %s", (app) => {
  const run = (...args) => desktop.run([...args, "--app", app, "--json"]);
  const contentOf = (name) => readFileSync(desktop.path(name), "utf8");
  const [opened, saved, neighbour] = [`${app} ü.txt`, `${app}-new`, `${app}-newer.txt`];

  test("another window is refused, and a file is opened", async () => {
    writeFileSync(desktop.path(opened), "Dear Ada,\n");
    await desktop.json(["launch", app, "--timeout", "30s"]);
    expect((await run("choose", opened)).json).toMatchObject({ outcome: "refused" });
    await desktop.json(["menu", app, "File", "Open"]);
    expect((await run("choose", opened)).json).toMatchObject({ outcome: "completed", verified: true });
    expect((await run("wait", "textField [value=/Dear Ada/]")).code).toBe(0);
  });

  test("a new name is not completed to that of an existing file", async () => {
    writeFileSync(desktop.path(neighbour), "keep");
    await desktop.json(["menu", app, "File", "Save As"]);
    expect((await run("choose", saved)).code).toBe(0);
    await until(() => contentOf(saved).includes("Dear Ada,"));
  });

  test("an existing file is not replaced unasked", async () => {
    await desktop.json(["menu", app, "File", "Save As"]);
    const { code, json } = await run("choose", neighbour);
    expect([code, json.error.message]).toEqual([4, expect.stringContaining("asking")]);
    expect(contentOf(neighbour)).toBe("keep");
  });
});
