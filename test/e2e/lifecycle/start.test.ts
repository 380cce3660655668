import { beforeEach, describe, expect, test } from "bun:test";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isAlive, TestDesktop, until, useDesktop } from "../../support/desktop.ts";
import { hostsOf, processesWith } from "./proc.ts";

const desktop = useDesktop();
const NO_DESKTOP = { DISPLAY: undefined, DESKTOP_SOCKET: undefined, DBUS_SESSION_BUS_ADDRESS: undefined };

beforeEach(() => desktop.json(["host", "stop"]));

async function failure(args, env) {
  const result = await desktop.run([...args, "--json"], { env });
  expect(result.code).toBe(3);
  return result.json.error;
}

describe("starting", () => {
  test("twenty first commands at once start one host", async () => {
    const statuses = await Promise.all(Array.from({ length: 20 }, () => desktop.json(["host", "start"])));
    const pids = [...new Set(statuses.map((status) => status.pid))];
    expect(pids).toHaveLength(1);
    expect(hostsOf(desktop)).toEqual(pids);
  });

  test("the socket is 0600 in a 0700 folder, and goes with the host", async () => {
    const { socket, pid } = await desktop.json(["host", "start"]);
    expect(statSync(socket).mode & 0o777).toBe(0o600);
    expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
    expect(await desktop.json(["host", "stop"])).toEqual({ stopped: true, pid });
    expect([isAlive(pid), existsSync(socket)]).toEqual([false, false]);
  });

  test("status and stop start nothing", async () => {
    const status = await desktop.run(["host", "status", "--json"]);
    expect([status.code, status.json]).toEqual([1, { running: false }]);
    expect(await desktop.json(["host", "stop"])).toEqual({ stopped: false });
    expect(hostsOf(desktop)).toEqual([]);
  });

  test("the host holds on to no output of the command that started it", async () => {
    const { stdout } = await desktop.shell("{ desktop apps --json 3>&1 2>&1; } | jq .apps");
    expect(stdout).toBe("[]\n");
  });

  test.each([
    ["was killed", ({ pid }) => process.kill(pid, "SIGKILL") && until(() => !isAlive(pid))],
    ["lost its socket file", ({ socket }) => rmSync(socket)],
  ])("the next command replaces a host that %s", async (_, harm) => {
    const first = await desktop.json(["host", "start"]);
    await harm(first);
    const second = await desktop.json(["host", "start"]);
    expect(second.pid).not.toBe(first.pid);
    expect(hostsOf(desktop)).toEqual([second.pid]);
  });

  test("a host whose folder is removed ends, and leaves the socket of the next one alone", async () => {
    const first = await desktop.json(["host", "start"]);
    rmSync(dirname(first.socket), { recursive: true });
    const second = await desktop.json(["host", "start"]);
    await until(() => !isAlive(first.pid));
    expect((await desktop.json(["host", "status"])).pid).toBe(second.pid);
  });

  test("the host keeps neither the secrets nor the allow list of the caller that started it", async () => {
    const env = { DESKTOP_HOME: desktop.path("other-home"), API_TOKEN: "first-callers-token" };
    const allowed = async (options?) => (await desktop.json(["host", "reload"], options)).allowed;
    await desktop.json(["allow", "galculator"], { env });
    expect(await allowed({ env })).toEqual(["galculator"]);
    expect(processesWith(env.API_TOKEN)).toEqual([]);
    expect((await failure(["apps"], NO_DESKTOP)).message).toContain("another home");

    // A caller that names the socket from outside the desktop leaves the host as it is, and is told so.
    const outside = await desktop.run(["revoke", "galculator"], { env: { DISPLAY: undefined } });
    expect([outside.code, outside.stderr]).toEqual([1, expect.stringContaining(env.DESKTOP_HOME)]);
    await desktop.json(["revoke", "galculator"]);
    expect(await allowed()).toEqual([]);
  });

  test("a suspended host is reported, and `host stop` ends it", async () => {
    const { pid } = await desktop.json(["host", "start"]);
    process.kill(pid, "SIGSTOP");
    expect(await failure(["apps"])).toMatchObject({
      code: "HOST_UNAVAILABLE",
      hint: "Run: desktop host stop",
    });
    await desktop.json(["host", "stop"]);
    expect(isAlive(pid)).toBe(false);
  });

  test("`host run` serves in the foreground, alone, until SIGTERM", async () => {
    const run = desktop.start(["host", "run"]);
    expect((await until(() => desktop.json(["host", "status"]))).pid).toBe(run.pid);
    expect((await failure(["host", "run"])).code).toBe("HOST_BUSY");
    run.kill("SIGTERM");
    expect((await run.done).code).toBe(0);
  });

  test("a host ends with its desktop session", async () => {
    const other = await new TestDesktop().open();
    try {
      const { pid } = await other.json(["host", "status"]);
      const server = processesWith(other.env.XAUTHORITY).find(({ command }) => command.startsWith("Xvfb"));
      process.kill(server.pid, "SIGTERM");
      await until(() => !isAlive(pid));
      expect(existsSync(other.env.DESKTOP_SOCKET)).toBe(false);
    } finally {
      await other.close();
    }
  });
});

describe("choosing the desktop", () => {
  test("every spelling of a display is one desktop, and DESKTOP_SOCKET wins over it", async () => {
    const { pid } = await desktop.json(["host", "start"]);
    const { DISPLAY } = desktop.env;
    for (const env of [
      { DESKTOP_SOCKET: undefined, DISPLAY: `${DISPLAY}.0` },
      { DESKTOP_SOCKET: undefined, DISPLAY: `unix${DISPLAY}` },
      { DISPLAY: ":65000" },
    ]) {
      expect((await desktop.json(["host", "status"], { env })).pid).toBe(pid);
    }
  });

  test("with no display it is the only running host; none or two are refused", async () => {
    const none = await failure(["apps"], NO_DESKTOP);
    expect(none.code).toBe("NO_DISPLAY");
    expect(none.hint).toContain("desktop sandbox");

    const first = await desktop.json(["host", "start"]);
    expect((await desktop.json(["host", "status"], { env: NO_DESKTOP })).pid).toBe(first.pid);

    const other = await new TestDesktop().open();
    try {
      const env = { XDG_RUNTIME_DIR: desktop.env.XDG_RUNTIME_DIR, DESKTOP_SOCKET: undefined };
      const second = await other.json(["host", "start"], { env });
      const both = await failure(["apps"], NO_DESKTOP);
      expect(both.message).toContain(first.socket);
      expect(both.message).toContain(second.socket);
      expect(both.hint).toContain("DESKTOP_SOCKET");
    } finally {
      await other.close();
    }
  });

  test("no host for this desktop starts on the socket of another, or of one that is gone", async () => {
    const folder = dirname(desktop.env.DESKTOP_SOCKET);
    for (const socket of [`${folder}/display-65000.sock`, desktop.path("gone/host.sock")]) {
      expect((await failure(["apps"], { DESKTOP_SOCKET: socket })).hint).toContain("unset DESKTOP_SOCKET");
      expect(existsSync(socket)).toBe(false);
    }
  });

  test("DESKTOP_SOCKET can name a new socket, but only in a private folder", async () => {
    const folder = mkdtempSync(desktop.path("own-"));
    const env = { DESKTOP_SOCKET: `${folder}/host.sock` };
    expect((await desktop.json(["host", "start"], { env })).socket).toBe(env.DESKTOP_SOCKET);
    await desktop.json(["host", "stop"], { env });
    chmodSync(folder, 0o777);
    expect((await failure(["apps"], env)).message).toContain("0700");
    expect((await failure(["apps"], { DESKTOP_SOCKET: `/${"x".repeat(110)}` })).message).toContain(
      "107 bytes",
    );
  });
});

describe("what is missing is named, with the fix", () => {
  test("a display that nothing serves", async () => {
    const error = await failure(["apps"], { DISPLAY: ":65000", DESKTOP_SOCKET: undefined });
    expect(error.code).toBe("NO_DISPLAY");
    expect(error.message).toContain(":65000");
    expect(error.hint).toContain("desktop sandbox");
  });

  test("a session without an accessibility bus", async () => {
    const config = desktop.path("bare-bus.conf");
    const policy =
      '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/></policy>';
    writeFileSync(
      config,
      `<busconfig><listen>unix:path=${desktop.path("bus")}</listen>${policy}</busconfig>`,
    );
    const bus = desktop.spawn(["dbus-daemon", `--config-file=${config}`, "--print-address"]);
    const address = await until(() => bus.lines[0]);
    await desktop.exec(["xprop", "-root", "-remove", "AT_SPI_BUS"]);
    const error = await failure(["apps"], { DBUS_SESSION_BUS_ADDRESS: address });
    expect(error.code).toBe("NO_ACCESSIBILITY_BUS");
    expect(error.hint).toContain("at-spi2-core");
  });

  test("a suspended accessibility bus fails every waiting command and doctor, until it resumes", async () => {
    const inside = processesWith(desktop.env.XAUTHORITY);
    const bus = inside.find(({ command }) => command.includes("accessibility.conf"));
    process.kill(bus.pid, "SIGSTOP");
    try {
      const doctor = desktop.run(["doctor"]);
      const errors = await Promise.all([["host", "start"], ["apps"], ["apps"]].map((args) => failure(args)));
      for (const error of errors) expect(error.code).toBe("NO_ACCESSIBILITY_BUS");
      expect((await doctor).code).toBe(1);
      expect((await doctor).stdout).toContain("accessibility bus");
    } finally {
      process.kill(bus.pid, "SIGCONT");
    }
    expect((await desktop.json(["apps"])).apps).toEqual([]);
  });

  test("the programs of a sandbox", async () => {
    mkdirSync(desktop.path("path"));
    for (const name of ["dbus-daemon", "dbus-send"]) symlinkSync(Bun.which(name), desktop.path("path", name));
    const result = await desktop.run(["sandbox", "--", "/bin/true"], { env: { PATH: desktop.path("path") } });
    expect(result.code).toBe(3);
    expect(result.stderr).toContain("Xvfb, openbox");
    expect(result.stderr).toContain("apt-get install xvfb openbox");
  });
});
