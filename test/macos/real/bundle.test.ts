// Needs a Mac and a build in dist/, but no permissions.
import { afterAll, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BINARY, exec, ROOT, succeed } from "../../support/processes.ts";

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

test("the CLI runs under the hardened runtime with its entitlements", async () => {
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
});
