import { beforeAll, describe, expect, test } from "bun:test";
import { desktop as program } from "../../../cli/commands/table.ts";
import { APP, useFixture } from "./fixture.ts";

const { desktop } = useFixture();
beforeAll(async () => {
  await Bun.write(desktop.path("notes.txt"), "text");
  await Bun.write(desktop.path("record.json"), '{"Name": "Ada"}');
});

/** Their output is a narration, a stream, a script, a protocol or another program's. */
const STREAMS = ["demo", "sandbox", "trace", "watch", "record", "mcp", "rpc", "relay"];

/** Each works as it stands, and fails when its app is one that does not exist. */
const WITH_APP = [
  "allow APP",
  "windows APP",
  "observe APP --screenshot shot.png",
  "find Other --app APP",
  "wait Other --app APP",
  "read Notes --app APP",
  "screenshot APP -o shot.jpg",
  "menus APP",
  "click Other --app APP --observe",
  "fill --from record.json --app APP",
  "type Name Ada --app APP",
  "select Name da --app APP",
  "insert x --app APP",
  "set Volume 30 --app APP",
  "perform Name focus --app APP",
  "key end --app APP",
  "scroll down People --app APP",
  "hover Other --app APP",
  "inspect APP",
  "drag Name Other --app APP",
  "menu APP File New",
  "activate APP",
  "window focus APP",
];
const WORKING = [
  "allow mousepad --clipboard",
  "launch mousepad",
  "open notes.txt --app mousepad",
  "quit mousepad",
  "revoke mousepad",
  "clipboard write text",
  "clipboard read",
  "apps",
  "policy",
  "log",
  "doctor",
  "host status",
  "completions zsh",
  "help",
  "click --help",
  "version",
];
const FAILING = [
  "choose a.txt --app absent",
  "launch absent",
  "open absent.txt",
  "quit absent",
  "setup",
  "demo",
  "sandbox absent",
];

async function printed(words) {
  const { code, stdout, json } = await desktop.run(["--json", ...words]);
  expect(stdout).toMatch(/^\{.*\}\n$/);
  return { code, json };
}

describe("--json prints one object on one line", () => {
  test("for every command", () => {
    const tried = [...WITH_APP, ...WORKING, ...FAILING].map((line) => line.split(" ")[0]);
    expect(Object.keys(program.subCommands).filter((name) => ![...tried, ...STREAMS].includes(name))).toEqual(
      [],
    );
  });

  test.each([...WITH_APP, ...WORKING])("when it works: %s", async (line) => {
    const { code, json } = await printed(line.replace("APP", APP).split(" "));
    expect([code, json.error]).toEqual([0, undefined]);
  });

  test.concurrent.each([...WITH_APP, ...FAILING])("when it fails: %s", async (line) => {
    const waits = /--app|^menu /.test(line) && !line.startsWith("find");
    const words = line.split(" ").map((word) => (word === "APP" ? "no such app" : word));
    const { code, json } = await printed([...words, ...(waits ? ["--timeout", "0"] : [])]);
    expect(code).not.toBe(0);
    if (line !== "setup")
      expect(json.error).toMatchObject({ code: expect.any(String), message: expect.any(String) });
  });
});
