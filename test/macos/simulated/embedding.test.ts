// The C interface, from a C program that is bundled as docs/embedding.md says.
import { expect, test } from "bun:test";
import { existsSync, linkSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { exec, succeed } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { AD_HOC, BUILD, OTHER_TEAM, openMac, sign } from "../support/mac.ts";

const CLIENT_ID = "org.example.other.helper";

async function embed(mac, identity = OTHER_TEAM) {
  const contents = mac.path("Other.app/Contents");
  const [app, client, host, library] = [
    "MacOS/Other",
    "MacOS/desktop-tools-client",
    "Frameworks/desktop",
    "Frameworks/libDesktopTools.so",
  ].map((part) => join(contents, part));
  for (const folder of ["MacOS", "Frameworks"]) mkdirSync(join(contents, folder), { recursive: true });
  linkSync(join(BUILD, "libDesktopTools.dylib"), library);
  linkSync(join(BUILD, "desktop-tools-client"), client);
  linkSync(realpathSync(join(BUILD, "desktop")), host);
  const source = join(import.meta.dir, "../support/embedder.c");
  const linking = [library, `-Wl,-rpath,${contents}/Frameworks`];
  await succeed(["gcc", "-Wall", "-Werror", `-I${BUILD}`, source, ...linking, "-o", app]);
  for (const part of [client, host, app]) await sign(part, identity, part === client ? CLIENT_ID : "other");

  const child = Bun.spawn([app], { env: mac.env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(Readable.fromWeb(child.stdout))[Symbol.asyncIterator]();
  const call = async (...words) => {
    child.stdin.write(`${words.join("\t")}\n`);
    child.stdin.flush();
    return JSON.parse((await lines.next()).value);
  };
  return {
    call,
    client,
    settled: () =>
      until(async () => {
        const status = await call("status");
        return !status.state.endsWith("ing") && status;
      }),
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await child.exited;
    },
  };
}

test("start serves the app's own client, a second start replaces it, and stop ends it", async () => {
  await using mac = await openMac({ permissions: { screenRecording: false } });
  await using app = await embed(mac);
  expect(await app.call("status")).toEqual({
    state: "stopped",
    accessibility: true,
    screenRecording: false,
    eventSynthesizing: true,
    clipboardRead: { policy: "unavailable_on_this_os", readAdmitted: true, policyAvailable: false },
  });
  const [first, second] = [mac.path("new/first.sock"), mac.path("second.sock")];
  for (const socket of [first, second]) {
    expect((await app.call("start", socket, CLIENT_ID)).state).toBe("starting");
    expect((await app.settled()).state).toBe("ready");
    expect((await exec([app.client, socket, "apps"])).json.data.apps[0].name).toBe("Safari");
  }
  expect(existsSync(first)).toBe(false);
  expect((await exec([mac.client, second, "apps"])).code).toBe(1);

  await app.call("start", first, CLIENT_ID);
  expect((await app.call("stop")).state).toBe("stopping");
  expect((await app.settled()).state).toBe("stopped");
  expect([existsSync(first), existsSync(second)]).toEqual([false, false]);
});

test("bad arguments give the error state, and a served socket is not taken", async () => {
  await using mac = await openMac();
  await using app = await embed(mac, AD_HOC);
  await mac.json(["host", "start"]);
  for (const [reason, ...args] of [
    ["signing identifier"],
    ["signing identifier", mac.path("s"), 'a" or identifier "b'],
    ["103 bytes", mac.path("s".repeat(100)), CLIENT_ID],
    ["Another process serves", mac.socket, CLIENT_ID],
  ]) {
    await app.call("start", ...args);
    expect(await app.settled()).toMatchObject({ state: "error", error: expect.stringContaining(reason) });
  }
  expect((await mac.verb(["apps"])).code).toBe(0);
});

test("permission prompts for the three kinds and no other", async () => {
  const kinds = ["accessibility", "screenRecording", "eventSynthesizing"];
  const each = (value) => Object.fromEntries(kinds.map((kind) => [kind, value]));
  await using mac = await openMac({ permissions: each(false), prompts: each("grant") });
  await using app = await embed(mac);
  await app.call("permission");
  for (const kind of ["camera", ...kinds]) await app.call("permission", kind);
  await until(async () => (await app.call("status")).eventSynthesizing);
  expect(await app.call("status")).toMatchObject(each(true));
  expect(mac.events({ event: "prompt" }).map(({ permission }) => permission)).toEqual(kinds);
});
