import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { exec } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { AD_HOC, copyApp, ID, installGreeter, OTHER_TEAM, OUR_TEAM, openMac, sign } from "../support/mac.ts";

const CLICK = ["click", "Reload", "--app", "Safari", "--json"];
const CLIENT = "Contents/MacOS/desktop-tools-client";

/** Another copy of the bundle, whose CLI and client call the app that `mac` then starts. */
async function visitor(mac, identity, identifier) {
  const app = await copyApp(mac.path("Other/Desktop.app"), identity);
  await sign(join(app, CLIENT), identity, identifier);
  await mac.json(["host", "start"]);
  return {
    app,
    click: () => exec([join(app, "Contents/MacOS/desktop"), ...CLICK], { env: mac.env }),
    apps: () => exec([join(app, CLIENT), mac.socket, "apps"]),
  };
}

test.each([
  ["of another team", OUR_TEAM, OTHER_TEAM, `${ID}.client`],
  ["with another identifier", OUR_TEAM, OUR_TEAM, `${ID}.client2`],
  ["signed ad hoc, against a team's app", OUR_TEAM, AD_HOC, `${ID}.client`],
  ["of a team, against an ad-hoc app", AD_HOC, OUR_TEAM, `${ID}.client`],
])("a client %s is turned away", async (_, identity, clientIdentity, identifier) => {
  await using mac = await openMac({ identity });
  const other = await visitor(mac, clientIdentity, identifier);
  const app = mac.appPid();
  const { code, json } = await other.click();
  expect([code, json.outcome, json.error.code]).toEqual([3, "refused", "PEER_DENIED"]);
  expect(await other.apps()).toMatchObject({ code: 1, stdout: expect.stringContaining("admits only") });
  expect([mac.appPid(), mac.calls(), mac.events()]).toEqual([app, [], []]);
});

test("another copy with our team and the client's identifier is admitted", async () => {
  await using mac = await openMac();
  expect((await (await visitor(mac, OUR_TEAM, `${ID}.client`)).click()).code).toBe(0);
  expect(mac.presses()).toEqual(["reload"]);
});

test("an ad-hoc app admits its own client, and that client trusts no other app", async () => {
  await using mac = await openMac({ identity: AD_HOC });
  const other = await visitor(mac, AD_HOC, `${ID}.client`);
  await sign(other.app, AD_HOC, "org.example.other");
  expect((await other.apps()).json.error.message).toContain("does not meet: cdhash");
  expect((await mac.run(CLICK)).code).toBe(0);
});

test("a caller that is not the client gets one peer_denied frame, whatever it sends", async () => {
  await using mac = await openMac();
  await mac.json(["host", "start"]);
  const request = { id: 1, request: { op: "click", app: "Safari", selector: "Reload" } };
  const { promise, resolve } = Promise.withResolvers();
  let received = "";
  await Bun.connect({
    unix: mac.socket,
    socket: {
      open: (socket) => void socket.write(`${JSON.stringify(request)}\n`),
      data(_, bytes) {
        received += bytes;
      },
      close: resolve,
    },
  });
  await promise;
  expect(JSON.parse(received)).toMatchObject({ id: null, error: { code: "peer_denied" } });
  expect(mac.calls()).toEqual([]);
});

test("the client sends nothing to a server that is not its team's", async () => {
  await using mac = await openMac();
  const { promise, resolve } = Promise.withResolvers();
  let received = "";
  using _server = Bun.listen({
    unix: mac.path("mock.sock"),
    socket: {
      open: (socket) => void socket.write('{"hello":{"epoch":1,"version":"0.1.0","pid":1}}\n'),
      data(_, bytes) {
        received += bytes;
      },
      close: resolve,
    },
  });
  const stdin = JSON.stringify({ op: "insert", snapshot: "s", text: "secret" });
  const { code, json } = await exec([mac.client, mac.path("mock.sock"), "action"], { stdin });
  await promise;
  expect([code, json.error.code, received]).toEqual([1, "DESKTOP_ERROR", ""]);
  expect(json.error.message).toContain("AAAAAAAAAA");
});

test("a host of another epoch is refused before any request", async () => {
  await using mac = await openMac();
  const host = await installGreeter(mac, { epoch: 2, version: "9.0.0", pid: 1 });
  const { code, json } = await mac.run(CLICK);
  expect([code, json.outcome, json.error.code]).toEqual([3, "refused", "DESKTOP_PROTOCOL_MISMATCH"]);
  const verb = await mac.verb(["action"], { op: "click", snapshot: "s", element: "e1" });
  expect([verb.code, verb.json.error.code]).toEqual([1, "DESKTOP_PROTOCOL_MISMATCH"]);
  await until(() => host.heard().match(/close/g).length === 2);
  expect(host.heard()).not.toContain("request");
});

test.each([
  ["a host of another team", "Contents/MacOS/desktop", OTHER_TEAM, "is not signed by team AAAAAAAAAA"],
  ["a team that Apple does not vouch for", "", "Self-made (AAAAAAAAAA)", "not a valid one"],
])("the app does not start with %s", async (_, part, identity, reason) => {
  await using mac = await openMac();
  await sign(join(mac.app, part), identity, ID);
  expect((await mac.run(CLICK)).json.error.message).toContain(reason);
  expect(existsSync(mac.socket)).toBe(false);
});

test("an unsigned client does not connect", async () => {
  await using mac = await openMac();
  await mac.json(["host", "start"]);
  rmSync(`${mac.client}.signature`);
  expect((await mac.verb(["apps"])).json.error.message).toContain("no code signature");
});
