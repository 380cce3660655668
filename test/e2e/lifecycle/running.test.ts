import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { copyFileSync, cpSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json";
import { startFixture } from "../../fixtures/fixture.ts";
import { BINARY, isAlive, ROOT, until, useDesktop } from "../../support/desktop.ts";
import { succeed } from "../../support/processes.ts";
import { openWire, writePeers } from "../../support/wire.ts";
import { bytesReadBy, descriptorsOf, hostsOf, residentMiBOf } from "./proc.ts";

const APP = "fixture-gtk3";
const desktop = useDesktop({ allow: [APP] });
let app: Awaited<ReturnType<typeof startFixture>>;

beforeAll(async () => {
  writePeers(desktop);
  app = await startFixture("gtk3", { env: desktop.env });
  await desktop.json(["wait", "Press me", "--app", APP, "--timeout", "30s"]);
});
afterAll(() => app.stop());

const presses = () => app.events({ event: "press", control: "Press me" }).length;
const hostPid = async (binary = BINARY) => (await desktop.exec([binary, "host", "start", "--json"])).json.pid;

/** Leaves a click in the host's hands, waiting for its button. `finish` lets it happen and gives its reply. */
async function holdClick() {
  await app.command("disable", { control: "Press me" });
  app.clear();
  const wire = await openWire(desktop);
  const id = wire.send({ op: "click", app: APP, selector: "Press me", timeout_ms: 60_000 });
  await wire.ask({ op: "status" });
  const finish = async () => {
    await app.command("enable", { control: "Press me" });
    return wire.replyTo(id);
  };
  return { wire, finish };
}

describe("signals", () => {
  test("SIGHUP takes up a rule that was added by hand", async () => {
    const calculator = await desktop.launch(["galculator"]);
    const allowed = async () => (await desktop.json(["apps", "galculator"])).apps[0].allowed;
    await until(async () => (await allowed()) === false);
    const file = join(desktop.env.DESKTOP_HOME, ".agents/permissions/groups/mine.yaml");
    writeFileSync(file, "allow:\n  - Computer(galculator)\n");
    expect(await allowed()).toBe(false);
    const pid = await hostPid();
    process.kill(pid, "SIGHUP");
    await until(allowed);
    expect(await hostPid()).toBe(pid);
    await calculator.stop();
  });

  test("SIGTERM lets the action in hand finish, and refuses a new one", async () => {
    const pid = await hostPid();
    const { wire, finish } = await holdClick();
    process.kill(pid, "SIGTERM");
    await until(async () => (await wire.ask({ op: "status" })).error);
    const late = await wire.ask({ op: "click", app: APP, selector: "Other" });
    expect(late).toMatchObject({ outcome: "refused", error: { code: "HOST_UNAVAILABLE" } });
    expect((await finish()).outcome).toBe("completed");
    await until(() => !isAlive(pid));
    expect(app.events({ event: "press" }).map((event) => event.control)).toEqual(["Press me"]);
  });
});

describe("upgrades", () => {
  let newer: string;
  beforeAll(async () => {
    const source = desktop.path("newer");
    for (const part of ["cli", "completions", "scripts/compile"]) {
      cpSync(join(ROOT, part), join(source, part), { recursive: true });
    }
    symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
    writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, version: "99.0.0" }));
    newer = join(source, "desktop");
    await succeed([join(source, "scripts/compile"), newer]);
  });

  test("a newer version takes over once the action in hand is done, and the older leaves it be", async () => {
    const old = await hostPid();
    const { wire, finish } = await holdClick();
    const upgrade = desktop.exec([newer, "host", "start", "--json"]);
    await until(async () => (await wire.ask({ op: "status" })).error);
    expect((await finish()).outcome).toBe("completed");
    const { pid, version } = (await upgrade).json;
    expect([version, isAlive(old), presses()]).toEqual(["99.0.0", false, 1]);

    expect((await desktop.run(["apps", "--json"])).json.error.code).toBe("PEER_DENIED");
    writePeers(desktop, JSON.stringify({ allow: [process.execPath, BINARY] }));
    expect(await hostPid()).toBe(pid);
    expect(hostsOf(desktop)).toEqual([pid]);
    await desktop.json(["host", "stop"]);
  });

  test("every click of a steady stream arrives once while the executable is replaced under it", async () => {
    const installed = desktop.path("installed");
    const install = (source) => {
      copyFileSync(source, `${installed}.new`);
      renameSync(`${installed}.new`, installed);
    };
    await desktop.json(["host", "stop"]);
    install(BINARY);
    app.clear();
    const outcomes = [];
    let clicking = true;
    const callers = Array.from({ length: 3 }, async () => {
      while (clicking) {
        const { json } = await desktop.exec([installed, "click", "Press me", "--app", APP, "--json"]);
        outcomes.push(json.error ?? json.outcome);
      }
    });
    const hosts = new Set();
    for (const source of [newer, BINARY, BINARY, undefined]) {
      const target = outcomes.length + 6;
      await until(() => outcomes.length >= target);
      hosts.add(await hostPid(installed));
      if (source) install(source);
    }
    clicking = false;
    await Promise.all(callers);
    await desktop.json(["host", "stop"]);
    expect(hosts.size).toBe(4);
    expect(outcomes.filter((outcome) => outcome !== "completed")).toEqual([]);
    await app.state();
    expect(presses()).toBe(outcomes.length);
  });
});

describe("over time", () => {
  test("the host goes idle when a waiting caller is killed", async () => {
    const pid = await hostPid();
    // A wait takes too little processor time to measure, but twice a second it reads whether its app still runs.
    const idle = async () => {
      const before = bytesReadBy(pid);
      await Bun.sleep(1_000);
      return bytesReadBy(pid) - before < 200;
    };
    await until(idle);
    const waiting = desktop.start(["wait", "Never there", "--app", APP, "--timeout", "1h"]);
    await until(async () => !(await idle()), "the wait to begin");
    expect(await idle()).toBe(false);
    waiting.kill("SIGKILL");
    await until(idle);
  });

  test("descriptors and memory stay level over observe-and-act cycles", async () => {
    const pid = await hostPid();
    const cycles = async (count) => {
      const wire = await openWire(desktop);
      for (let cycle = 0; cycle < count; cycle++) {
        const { snapshot_id } = await wire.ask({ op: "find", app: APP, selector: "Press me" });
        const { outcome } = await desktop.json(["click", "--snap", snapshot_id]);
        expect(outcome).toBe("completed");
      }
      return {
        descriptors: descriptorsOf(pid),
        memory: residentMiBOf(pid),
        close: () => wire.socket.destroy(),
      };
    };
    app.clear();
    const warm = await cycles(10);
    warm.close();
    const later = await cycles(30);
    later.close();
    expect(later.descriptors).toBeLessThanOrEqual(warm.descriptors + 2);
    expect(later.memory - warm.memory).toBeLessThan(50);
    await app.state();
    expect([presses(), await hostPid()]).toEqual([40, pid]);
  });
});
