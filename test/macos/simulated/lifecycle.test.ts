import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LIMITS } from "../../../cli/protocol/limits.ts";
import { EPOCH } from "../../../cli/protocol/wire.ts";
import { exec, isAlive, ROOT } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { AD_HOC, copyApp, ID, installGreeter, openMac, SLOW_PRESS, sign } from "../support/mac.ts";

const CLICK = ["click", "Reload", "--app", "Safari", "--json"];

async function startSlowClick(mac, options?) {
  mac.change("reload", SLOW_PRESS);
  const click = mac.start(CLICK, options);
  await mac.saw({ event: "action", id: "reload" });
  return click;
}

test("stop during an action waits for it, and the caller gets its true outcome", async () => {
  await using mac = await openMac();
  const { pid: host } = await mac.json(["host", "start"]);
  const click = await startSlowClick(mac);
  const app = mac.appPid();
  const stop = mac.start(["host", "stop"]);
  await until(() => !existsSync(mac.socket));
  expect([isAlive(app), isAlive(host), isAlive(click.pid)]).toEqual([true, true, true]);

  mac.change("desktop", { released: true });
  expect((await click.done).json.outcome).toBe("completed");
  expect((await stop.done).code).toBe(0);
  await until(() => !isAlive(app) && !isAlive(host));
  expect(mac.presses()).toEqual(["reload"]);
});

test("a host that dies in an action leaves it unknown, and the next command gets a new host", async () => {
  await using mac = await openMac();
  const { pid: host } = await mac.json(["host", "start"]);
  const app = mac.appPid();
  const click = await startSlowClick(mac);
  process.kill(host, "SIGKILL");
  const { code, json } = await click.done;
  expect([code, json.outcome]).toEqual([4, "unknown"]);

  mac.change("desktop", { released: true });
  expect((await mac.json(["log"])).entries).toMatchObject([{ op: "click", outcome: "unknown" }]);
  expect([mac.appPid(), mac.presses()]).toEqual([app, ["reload"]]);
});

test("Ctrl-C, which reaches the whole process group, still gets the host's answer", async () => {
  await using mac = await openMac();
  const click = await startSlowClick(mac, { detached: true });
  process.kill(-click.pid, "SIGINT");
  expect((await click.done).json).toMatchObject({ outcome: "unknown", error: { code: "CANCELLED" } });
  mac.change("desktop", { released: true });
});

test("an app that is killed takes its host along, and its socket does not stop the next", async () => {
  await using mac = await openMac();
  const { pid: host } = await mac.json(["host", "start"]);
  process.kill(mac.appPid(), "SIGKILL");
  await until(() => !isAlive(host));
  expect((await mac.run(["host", "status"])).code).toBe(1);
  expect((await mac.json(CLICK.slice(0, -1))).outcome).toBe("completed");
});

test("commands that start at once share one host, whose socket is private", async () => {
  await using mac = await openMac();
  const hosts = await Promise.all([1, 2, 3, 4].map(() => mac.json(["host", "start"])));
  expect(new Set(hosts.map(({ pid }) => pid)).size).toBe(1);
  expect([mac.socket, dirname(mac.socket)].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o600, 0o700,
  ]);
  const copies = async () =>
    (await exec(["pgrep", "-f", `^${mac.app}/Contents/MacOS/DesktopRuntime`])).stdout;
  await until(async () => (await copies()) === `${mac.appPid()}\n`, "the other copies of the app to end");
});

test("the host gets none of the caller's environment", async () => {
  await using mac = await openMac();
  const { json } = await mac.run(["host", "start", "--json"], {
    env: { DYLD_INSERT_LIBRARIES: "x", TOKEN: "x" },
  });
  const variables = readFileSync(`/proc/${json.pid}/environ`, "utf8").split("\0").slice(0, -1);
  expect(variables.map((variable) => variable.split("=")[0]).sort()).toEqual([
    "DESKTOP_SOCKET",
    "HOME",
    "PATH",
  ]);
});

test("a newer version takes over from an older host", async () => {
  await using mac = await openMac();
  const old = await installGreeter(mac, { epoch: EPOCH, version: "0.0.1", pid: 1 });
  await exec(["open", "-n", "-g", "-a", mac.app, "--args", "--socket", mac.socket], { env: mac.env });
  await until(() => existsSync(mac.socket));
  const oldApp = mac.appPid();
  old.remove();
  expect((await mac.json(["apps"])).apps[0].name).toBe("Safari");
  expect(old.heard()).toContain("drain");
  expect(old.heard()).not.toContain("request");
  expect(mac.appPid()).not.toBe(oldApp);
});

test("a rebuild with an ad-hoc signature takes over from the app that it replaced", async () => {
  await using mac = await openMac({ identity: AD_HOC });
  await mac.json(["host", "start"]);
  const oldApp = mac.appPid();
  rmSync(mac.app, { recursive: true });
  await copyApp(mac.app, AD_HOC);
  await sign(join(mac.app, "Contents/MacOS/desktop"), AD_HOC, `${ID}.rebuilt`);
  await sign(mac.app, AD_HOC, ID);
  expect((await mac.json(["apps"])).apps[0].name).toBe("Safari");
  expect(mac.appPid()).not.toBe(oldApp);
});

test("an app that cannot start says why, and harms no file in its way", async () => {
  await using mac = await openMac();
  const failure = async (env?) => (await mac.run(["apps", "--json"], { env })).json.error.message;
  writeFileSync(mac.path("notes"), "mine");
  expect(await failure({ DESKTOP_SOCKET: mac.path("notes") })).toContain("is not a socket");
  expect(readFileSync(mac.path("notes"), "utf8")).toBe("mine");
  expect(await failure({ DESKTOP_SOCKET: mac.path("s".repeat(100)) })).toContain("103 bytes");
  rmSync(join(mac.app, "Contents/Frameworks/libDesktopTools.dylib"));
  expect(await failure()).toContain("libDesktopTools.dylib");
  rmSync(join(mac.app, "Contents/MacOS/DesktopRuntime"));
  expect(await failure()).toContain("executable is missing");
  rmSync(mac.client);
  expect(await failure()).toContain("desktop-tools-client is missing");
});

test("a line over the limit and a connection over the limit are refused, and the host goes on", async () => {
  await using mac = await openMac();
  await mac.json(["host", "start"]);
  const relay = () => Bun.spawn([mac.client, mac.socket, "relay"], { stdio: ["pipe", "pipe", "pipe"] });
  const long = relay();
  long.stdin.write(`${"x".repeat(LIMITS.requestBytes + 1)}\n`);
  expect(await long.stdout.text()).toContain("bad_request");

  const held = Array.from({ length: LIMITS.connections }, relay);
  await Promise.all(held.map(({ stdout }) => stdout.getReader().read()));
  expect((await mac.run(["apps", "--json"])).json.error.code).toBe("HOST_BUSY");
  for (const { stdin } of held) stdin.end();
  await until(async () => (await mac.run(["apps"])).code === 0);
});

test("a dead app's pid is never signalled", async () => {
  await using mac = await openMac();
  await mac.json(["host", "start"]);
  await mac.json(["host", "stop"]);
  const bystander = Bun.spawn(["cat"], { stdin: "pipe" });
  writeFileSync(`${mac.socket}.pid`, `${bystander.pid}\n`);
  for (const { stopped } of await Promise.all([1, 2, 3, 4].map(() => mac.json(["host", "stop"])))) {
    expect(stopped).toBe(false);
  }
  bystander.stdin.end();
  expect(await bystander.exited).toBe(0);
});

test("Swift has the protocol's numbers", () => {
  const source = readFileSync(join(ROOT, "native/Sources/DesktopWire/Protocol.swift"), "utf8");
  const product = (text) => text.split("*").reduce((all, factor) => all * Number(factor), 1);
  const numbers = [...source.matchAll(/static let (\w+) = ([\d *]+)$/gm)];
  expect(Object.fromEntries(numbers.map(([, name, value]) => [name, product(value)]))).toEqual({
    epoch: EPOCH,
    requestBytes: LIMITS.requestBytes,
    connections: LIMITS.connections,
    deadlineSeconds: LIMITS.deadlineMs / 1000,
  });
});
