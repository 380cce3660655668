import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { LIMITS } from "../../../cli/protocol/limits.ts";
import { startFixture } from "../../fixtures/fixture.ts";
import { BINARY, until, useDesktop } from "../../support/desktop.ts";
import { codeBlock } from "../../support/markdown.ts";
import { reload, startRpc } from "./rpc-client.ts";

const desktop = useDesktop({ allow: ["fixture-gtk3"] });
const PING = '{"id":1,"method":"ping"}';
const PONG = { id: 1, result: { pong: true } };
const failure = (id, code) => ({ id, error: { code, message: expect.any(String) } });
const framesIn = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const allow = (file, ...entries) => writeFileSync(file, JSON.stringify({ allow: entries }, null, 2));

test("stdio answers each line in order, survives bad ones and exits at the end", async () => {
  const lines = [
    `\ufeff${PING}\r`,
    "{",
    "",
    '{"method":"ping"}',
    `[${PING}]`,
    '{"id":{"a":[null]},"method":"constructor"}',
    '{"id":"slow","method":"wait","params":{"duration_ms":50}}',
    '{"id":null,"method":"describe","params":7}',
    PING,
  ];
  const { code, stdout } = await desktop.run(["rpc"], { stdin: lines.join("\n") });
  expect(framesIn(stdout)).toEqual([
    PONG,
    ...Array(3).fill(failure(null, "bad_request")),
    failure({ a: [null] }, "method_not_found"),
    { id: "slow", result: { ok: true, waited_ms: 50, satisfied: true } },
    failure(null, "invalid_params"),
    PONG,
  ]);
  expect(code).toBe(0);
});

test("the manual's example prints what it shows", async () => {
  const [line, output] = codeBlock("docs/protocols.md", "desktop rpc").split(/\n(.*)/s);
  expect((await desktop.shell(line.replace("$ ", ""))).stdout).toBe(output);
});

test("an id too large for a double comes back unchanged", async () => {
  const { stdout } = await desktop.run(["rpc"], {
    stdin: '{"id":1798230457123456789,"method":"ping","params":{"id":2}}',
  });
  expect(stdout).toBe('{"id":1798230457123456789,"result":{"pong":true}}\n');
});

test("an endless line gets an error and ends the channel", async () => {
  const { stdout } = await desktop.shell(
    `(echo '${PING}'; cat /dev/zero) | desktop rpc || echo "\${PIPESTATUS[1]}"`,
  );
  expect(framesIn(stdout)).toEqual([PONG, failure(null, "bad_request"), 1]);
});

describe("the policy file", () => {
  let fixture, other;
  beforeAll(async () => {
    [fixture, other] = await Promise.all(
      ["gtk3", "qt"].map((kit) => startFixture(kit, { env: desktop.env })),
    );
    await desktop.json(["wait", "Press me", "--app", "fixture-gtk3"]);
  });
  afterAll(() => Promise.all([fixture.stop(), other.stop()]));
  const listed = async (rpc) => (await rpc.must("list_apps")).apps.map((app) => app.bundle_id);

  test("narrows the host's policy, never widens it, and is only read", async () => {
    const file = desktop.path("policy.json");
    const text = '\ufeff{\r\n  "allow": ["fixture-gtk3", "fixture-qt"]\r\n}\r\n';
    writeFileSync(file, text);
    const rpc = startRpc(desktop, { COMPUTER_HELPER_POLICY: file });
    expect(await listed(rpc)).toEqual(["fixture-gtk3"]);
    expect(await rpc.codeOf("describe", { pid: other.pid })).toBe("permission_denied");
    expect(readFileSync(file, "utf8")).toBe(text);
    const { element_id } = await rpc.must("wait", { pid: fixture.pid, locator: { label: "Press me" } });
    allow(file, "fixture-qt");
    await reload(rpc);
    expect(await listed(rpc)).toEqual([]);
    expect(await rpc.codeOf("click", { pid: fixture.pid, element_id })).toBe("permission_denied");
    expect(fixture.events({ event: "press" })).toEqual([]);
  });

  test("at its usual place sets no bounds until it exists, and allows nothing once it is unreadable", async () => {
    const file = join(desktop.env.DESKTOP_HOME, ".agents/.cache/helpers/computer-policy.json");
    mkdirSync(dirname(file), { recursive: true });
    const rpc = startRpc(desktop);
    for (const spoil of [
      () => writeFileSync(file, "{"),
      () => writeFileSync(file, "null"),
      () => mkdirSync(file),
      () => {},
    ]) {
      expect(await listed(rpc)).toEqual(["fixture-gtk3"]);
      rmSync(file, { force: true });
      spoil();
      await reload(rpc);
      const { error } = await rpc.ask("describe", { pid: fixture.pid });
      expect(error).toMatchObject({ code: "permission_denied", message: expect.stringContaining(file) });
      rmSync(file, { force: true, recursive: true });
      allow(file, "fixture-gtk3");
      await reload(rpc);
    }
    rmSync(file);
    expect(await listed(startRpc(desktop, { COMPUTER_HELPER_POLICY: file }))).toEqual([]);
  });

  test("cannot lift the hard floor", async () => {
    const script = desktop.path("pinentry-test");
    const source =
      "import gi; gi.require_version('Gtk', '3.0')\nfrom gi.repository import Gtk\nGtk.Window().show(); Gtk.main()";
    writeFileSync(script, `#!/usr/bin/python3\n${source}\n`, { mode: 0o755 });
    const { pid } = await desktop.launch([script]);
    await until(async () => (await desktop.json(["apps"])).apps.some((app) => app.pid === pid));
    allow(desktop.path("floor.json"), "pinentry-test");
    const rpc = startRpc(desktop, { COMPUTER_HELPER_POLICY: desktop.path("floor.json") });
    expect((await rpc.ask("describe", { pid })).error).toMatchObject({
      code: "target_excluded",
      message: "pinentry-test",
    });
  });
});

describe("the socket", () => {
  async function serve(socket, peers, args = ["--socket", socket], env = {}) {
    const server = desktop.spawn([BINARY, "rpc", ...args], { env: { COMPUTER_HELPER_PEERS: peers, ...env } });
    await until(() => server.errors.some((line) => line.includes("Listening")), "the socket");
    return server;
  }

  /** Sends `text`, closes its own half, and reads to the end. */
  async function talk(path, text) {
    const socket = connect({ path, allowHalfOpen: true });
    socket.end(text);
    return framesIn(Buffer.concat(await socket.toArray()).toString());
  }

  test("admits only listed programs, several at once, and goes on SIGTERM", async () => {
    const [socket, peers] = [desktop.path("a.sock"), desktop.path("peers.json")];
    const server = await serve(socket, peers);
    expect(statSync(socket).mode & 0o777).toBe(0o600);
    expect(await talk(socket, `${PING}\n`)).toEqual([failure(null, "peer_denied")]);
    allow(peers, realpathSync(process.execPath));
    await reload(server);

    const slow = connect({ path: socket });
    slow.write(`${PING}\n{"id":2,"method":"wait","params":{"duration_ms":30000}}\n`);
    await once(slow, "data");
    expect(await talk(socket, `oops\n${PING}`)).toEqual([failure(null, "bad_request"), PONG]);
    expect(await talk(socket, "x".repeat(LIMITS.requestBytes + 1))).toEqual([failure(null, "bad_request")]);
    expect(await talk(socket, `${PING}\n`.repeat(5_000))).toHaveLength(5_000);
    server.kill("SIGTERM");
    expect(await server.exited).toBe(0);
    expect(existsSync(socket)).toBe(false);
  });

  test("replaces a dead socket, and nothing else", async () => {
    const [socket, file] = [desktop.path("b.sock"), desktop.path("notes.txt")];
    writeFileSync(file, "mine");
    const first = await serve(socket, file, [], { COMPUTER_HELPER_SOCKET: socket });
    for (const path of [socket, file, desktop.path("x".repeat(120)), desktop.path("no/folder")]) {
      const run = await desktop.run(["rpc", "--socket", path]);
      expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("Cannot listen") });
    }
    expect(readFileSync(file, "utf8")).toBe("mine");
    await first.stop();
    await serve(socket, file);
    expect(await talk(socket, "")).toEqual([failure(null, "peer_denied")]);
  });
});
