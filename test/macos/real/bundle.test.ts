// Needs a Mac and a build in dist/, but no permissions.
import { afterAll, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { BINARY, exec, ROOT, succeed } from "../../support/processes.ts";
import { until } from "../../support/until.ts";

setDefaultTimeout(60_000);
const home = mkdtempSync("/tmp/desktop-real-");
const socket = join(home, "host.sock");
const env = { ...process.env, DESKTOP_HOME: home, DESKTOP_SOCKET: socket };
const client = join(ROOT, "dist/Desktop.app/Contents/MacOS/desktop-tools-client");

afterAll(async () => {
  await exec([BINARY, "host", "stop"], { env });
  rmSync(home, { recursive: true });
});

test("LaunchServices starts the app, and its client is admitted", async () => {
  expect((await succeed([BINARY, "host", "start", "--json"], { env })).json.platform).toBe("macos");
  const { apps } = (await succeed([client, socket, "apps"])).json.data;
  expect(apps.map((app) => app.bundle_id)).toContain("com.apple.finder");
});

test("a caller that is not the client gets one peer_denied frame", async () => {
  await succeed([BINARY, "host", "start"], { env });
  const { promise, resolve } = Promise.withResolvers();
  await Bun.connect({ unix: socket, socket: { data: (_, bytes) => resolve(JSON.parse(bytes.toString())) } });
  expect((await promise).error.code).toBe("peer_denied");
});

test("the CLI runs under the hardened runtime with its entitlements, also where it calls C", async () => {
  const copy = join(home, "hardened");
  copyFileSync(BINARY, copy);
  const entitlements = join(ROOT, "native/Bundle/desktop.entitlements");
  await succeed([
    "codesign",
    "--force",
    "--sign",
    "-",
    "--options",
    "runtime",
    "--entitlements",
    entitlements,
    copy,
  ]);
  expect((await succeed([copy, "--help"], { env })).stdout).toContain("observe");

  // Identifying a caller goes through bun:ffi, which traps where the runtime may not generate code.
  const path = join(home, "rpc.sock");
  const server = Bun.spawn([copy, "rpc", "--socket", path], { env });
  try {
    await until(() => existsSync(path), "the socket");
    const answer = await text(connect(path));
    expect(JSON.parse(answer).error).toMatchObject({ code: "peer_denied" });
  } finally {
    server.kill();
  }
});
