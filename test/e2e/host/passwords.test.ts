import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { until, useDesktop } from "../../support/desktop.ts";
import { ALL_FIXTURES, openFixture } from "./fixtures.ts";

const SECRET = "qzxjvk";
const FIELD = 'textField "Password"';

const desktop = useDesktop({ allow: ALL_FIXTURES });

function filesHolding(text) {
  return [desktop.env.DESKTOP_HOME, desktop.env.XDG_RUNTIME_DIR]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter(
      (path) => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(text),
    );
}

test.each(["gtk3", "chromium"])(
  "on %s a password is in no output and no file, however it was entered",
  async (toolkit) => {
    const app = await openFixture(desktop, toolkit);
    let printed = "";
    const run = async (...args) => {
      const { stdout, stderr } = await desktop.run(args);
      printed += stdout + stderr;
    };
    const onApp = (...args) => run(...args, "--app", app.name);
    const holds = (text) => until(async () => (await app.state()).Password === text, "the password");

    await onApp("type", FIELD, SECRET, "--secure", "--observe", "--once", toolkit);
    await holds(SECRET);
    await onApp("perform", FIELD, "focus");
    await onApp("key", "end", ...SECRET, "--observe");
    await onApp("insert", SECRET, "--secure", "--observe");
    await holds(SECRET.repeat(3));
    for (const form of [[], ["--json"]]) {
      await onApp("type", FIELD, SECRET, ...form);
      await onApp("type", FIELD, `${SECRET}\n`, "--secure", ...form);
      await onApp("type", FIELD, `${SECRET}!`, "--secure", "--once", toolkit, ...form);
      await onApp("insert", SECRET, ...form);
      await onApp("set", FIELD, SECRET, ...form);
      await onApp("select", FIELD, SECRET, ...form);
      await onApp("wait", FIELD, "--value", SECRET, "--timeout", "0s", ...form);
      await onApp("find", FIELD, ...form);
      await onApp("read", FIELD, ...form);
      await onApp("read", "window", ...form);
      await run("observe", app.name, ...(form.length > 0 ? form : ["--text"]));
      await run("log", ...form);
    }
    await holds(SECRET.repeat(3));
    await app.stop();

    expect(printed).toContain("SECURE_FIELD");
    expect(printed).not.toContain(SECRET);
    expect(printed).not.toContain([...SECRET].join(" "));
    expect(filesHolding("SECURE_FIELD")).not.toEqual([]);
    expect([...filesHolding(SECRET), ...filesHolding([...SECRET].join(" "))]).toEqual([]);
  },
);
