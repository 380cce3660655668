import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calculator } from "../../simulator/apple/calculator.ts";
import { finder } from "../../simulator/apple/finder.ts";
import { safari } from "../../simulator/apple/safari.ts";
import { textEdit } from "../../simulator/apple/text-edit.ts";
import { application, appWindow, panelService } from "../../simulator/index.ts";
import { jobs } from "../jobs/jobs.ts";
import { readCapture } from "../replay/captures.ts";
import { openMac } from "../support/mac.ts";

const APPS = {
  Safari: safari,
  Finder: finder,
  TextEdit: () => textEdit({ folder: "/nowhere" }),
  Calculator: calculator,
};

async function open(name) {
  const folder = mkdtempSync("/tmp/job-");
  writeFileSync(join(folder, "draft.txt"), "");
  const terminal = application("Terminal", "com.apple.Terminal", 5_000_030, [
    appWindow("zsh", 31, [0, 24, 1440, 800], []),
  ]);
  const app = APPS[name]({ folder });
  const mac = await openMac({ apps: [terminal, app, panelService()], allow: [app.bundleId] });
  async function shell(script) {
    const result = await mac.shell(script);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  async function close() {
    await mac[Symbol.asyncDispose]();
    rmSync(folder, { recursive: true });
  }
  return { folder, shell, run: mac.run, [Symbol.asyncDispose]: close };
}

jobs(open);

test("doctor --report writes a file that replays, and only of an allowed app", async () => {
  await using mac = await open("Calculator");
  const file = join(mac.folder, "report.json");
  expect((await mac.run(["doctor", "--report", file, "Terminal"])).code).toBe(3);
  await mac.shell(`desktop doctor --report ${file} Calculator`);
  expect(readCapture(readFileSync(file, "utf8"))).toMatchObject({
    name: "Calculator",
    windows: [{ AXTitle: "xxxxxxxxxx" }],
  });
});
