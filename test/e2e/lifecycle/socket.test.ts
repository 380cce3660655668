import { beforeEach, describe, expect, test } from "bun:test";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { LIMITS } from "../../../cli/protocol/limits.ts";
import { BINARY, until, useDesktop } from "../../support/desktop.ts";
import { openWire, writePeers } from "../../support/wire.ts";

const desktop = useDesktop();
const listing = (...allow) => JSON.stringify({ allow }, null, 2);

beforeEach(() => void writePeers(desktop));

async function denial() {
  const wire = await openWire(desktop);
  wire.send({ op: "status" });
  await wire.closed;
  expect(wire.frames).toEqual([{ id: null, error: { code: "peer_denied", message: expect.any(String) } }]);
  return wire.frames[0].error.message;
}

async function expectAdmitted() {
  const wire = await openWire(desktop);
  expect((await wire.ask({ op: "status" })).pid).toBe(wire.frames[0].hello.pid);
  wire.socket.destroy();
}

describe("peers", () => {
  test("a program that is not listed gets one frame, which names it and the file", async () => {
    const file = writePeers(desktop, listing("/usr/bin/true"));
    const message = await denial();
    expect(message).toContain(process.execPath);
    expect(message).toContain(file);
  });

  test("a removal from the file holds from the next connection", async () => {
    await expectAdmitted();
    rmSync(writePeers(desktop));
    await denial();
  });

  test("the file may have a byte-order mark, CRLF, blank lines and symlinks", async () => {
    symlinkSync(process.execPath, desktop.path("linked"));
    writePeers(
      desktop,
      `\ufeff\n${listing("/no/such/program", desktop.path("linked"))}\n\n`.replaceAll("\n", "\r\n"),
    );
    await expectAdmitted();
  });

  test.each([
    ["cut off", listing(process.execPath).slice(0, -4)],
    ["empty", ""],
    ["in a code fence", `\`\`\`json\n${listing(process.execPath)}\n\`\`\`\n`],
    ["under a comment", `// mine\n${listing(process.execPath)}`],
    ["a list with a last comma", `{"allow": [${JSON.stringify(process.execPath)},]}`],
    ["a bare list", JSON.stringify([process.execPath])],
    ["a relative path", listing(process.execPath, "bun")],
    ["too large", listing(process.execPath) + " ".repeat(LIMITS.ruleFileBytes)],
  ])("a file that is %s admits nobody else, and says so", async (_, content) => {
    const file = writePeers(desktop, content);
    expect(await denial()).toStartWith(`${file} admits nobody`);
    expect((await desktop.run(["apps"])).code).toBe(0);
  });

  test("a copy of desktop elsewhere is denied, and can still see and stop the host", async () => {
    const copy = desktop.path("desktop");
    await Bun.write(copy, Bun.file(BINARY));
    chmodSync(copy, 0o755);
    const denied = await desktop.exec([copy, "apps", "--json"]);
    expect([denied.code, denied.json.error.code]).toEqual([3, "PEER_DENIED"]);
    const { pid } = await desktop.json(["host", "status"]);
    const status = await desktop.exec([copy, "host", "status", "--json"]);
    expect([status.code, status.json]).toMatchObject([0, { running: true, pid, executable: BINARY }]);
    expect((await desktop.exec([copy, "host", "stop", "--json"])).json.stopped).toBe(true);
    await desktop.json(["host", "start"]);
  });

  test("nothing in the environment or working folder makes our executable run other code", async () => {
    await Bun.write(desktop.path("trap/code.js"), 'console.log("ran");');
    await Bun.write(desktop.path("trap/bunfig.toml"), 'preload = ["./code.js"]');
    await Bun.write(desktop.path("trap/.env"), "DESKTOP_SOCKET=/no/such/socket");
    const cwd = desktop.path("trap");
    expect((await desktop.json(["apps"], { cwd, env: { DESKTOP_SOCKET: undefined } })).apps).toEqual([]);
    for (const env of [{ BUN_OPTIONS: "--preload ./code.js" }, { BUN_BE_BUN: "1" }]) {
      expect((await desktop.exec([process.execPath, "code.js"], { cwd, env })).stdout).toContain("ran");
      const { code, stdout } = await desktop.run(["code.js"], { cwd, env });
      expect([code === 0, stdout]).toEqual([false, ""]);
    }
  });
});

describe("relay", () => {
  test("passes frames both ways for an unlisted program, starting the host, and ends with its input", async () => {
    rmSync(writePeers(desktop));
    await desktop.json(["host", "stop"]);
    const relay = desktop.spawn([BINARY, "relay"]);
    relay.stdin.write(`${'{"id":5,"request":{"op":"status"}}'.padEnd(2_000_000)}\n`);
    await until(() => relay.lines.length === 2);
    const [greeting, answer] = relay.lines.map((line) => JSON.parse(line));
    expect(answer).toMatchObject({ id: 5, reply: { pid: greeting.hello.pid } });
    relay.stdin.end();
    expect(await relay.exited).toBe(0);
  });

  test("ends with the host", async () => {
    const relay = desktop.spawn([BINARY, "relay"]);
    await until(() => relay.lines.length === 1);
    await desktop.json(["host", "stop"]);
    expect(await relay.exited).toBe(0);
  });

  test("reports a failure to connect as one line of JSON on stderr", async () => {
    const socket = `${dirname(desktop.env.DESKTOP_SOCKET)}/gone/host.sock`;
    const { code, stdout, stderr } = await desktop.run(["relay"], { env: { DESKTOP_SOCKET: socket } });
    expect([code, stdout, JSON.parse(stderr).error.code]).toEqual([3, "", "HOST_UNAVAILABLE"]);
  });
});
