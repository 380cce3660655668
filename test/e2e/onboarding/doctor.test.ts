import { expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchMousepad } from "../../support/apps.ts";
import { until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["mousepad"] });

async function doctor(env = {}, ...flags) {
  const { code, json } = await desktop.run(["doctor", "--json", ...flags], { env });
  expect(json.ok).toBe(code === 0);
  return { code, failing: json.checks.filter(({ ok }) => !ok), names: json.checks.map(({ name }) => name) };
}

/** With a host of its own, which has this environment. */
async function doctorOfNewHost(env) {
  await desktop.json(["host", "stop"]);
  const report = await doctor(env);
  await desktop.json(["host", "stop"]);
  return report;
}

test("a sound desktop passes, also the self-test on real apps", async () => {
  await launchMousepad(desktop, "Some text");
  const { code, failing, names } = await doctor({}, "--self-test");
  expect([code, failing]).toEqual([0, []]);
  expect(names).toContainValues(["host", "display", "journal", "allow list", "observation", "self-test"]);
});

test("a broken group file is named, with its fix", async () => {
  const file = join(desktop.env.DESKTOP_HOME, ".agents/permissions/groups/broken.yaml");
  writeFileSync(file, "allow: [");
  const { code, stdout } = await desktop.run(["doctor"]);
  rmSync(file);
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL {2}allow list .*broken\.yaml.*\n +fix: /);
});

test("a rule that the host has not loaded fails, and one that matches no app is a note", async () => {
  const file = join(desktop.env.DESKTOP_HOME, ".agents/permissions/groups/mine.yaml");
  writeFileSync(file, "allow: [Computer(galculator), Bash(ls)]\ndeny: [Computer(featherpod)]");
  const before = await doctor();
  await desktop.json(["host", "reload"]);
  const after = await doctor();
  rmSync(file);
  const misspelt = { optional: true, fix: expect.stringContaining("write Computer(featherpad)") };
  expect(before).toMatchObject({ code: 1, failing: [{ fix: "Run: desktop host reload" }, misspelt] });
  expect(after).toMatchObject({ code: 0, failing: [misspelt] });
});

test("an allowed app that has no tree is a note that names it", async () => {
  const app = desktop.spawn(["xmessage", "Hello"]);
  await desktop.json(["allow", "xmessage"]);
  await until(async () => (await desktop.run(["windows", "xmessage"])).stdout);
  const { code, failing } = await doctor();
  await desktop.json(["revoke", "xmessage"]);
  app.kill();
  expect([code, failing]).toMatchObject([
    0,
    [{ name: "app", detail: expect.stringMatching(/^xmessage: .*no accessibility support/) }],
  ]);
});

test("a journal that cannot be written fails", async () => {
  mkdirSync(desktop.path("home/.local"), { recursive: true });
  writeFileSync(desktop.path("home/.local/state"), "a file in the folder's place");
  const { code, failing } = await doctorOfNewHost({ DESKTOP_HOME: desktop.path("home") });
  expect([code, failing.filter(({ optional }) => !optional)]).toMatchObject([1, [{ name: "journal" }]]);
});

test("a Wayland session is a note that says what cannot work", async () => {
  const { code, failing } = await doctorOfNewHost({
    WAYLAND_DISPLAY: "wayland-9",
    XDG_SESSION_TYPE: "wayland",
  });
  expect([code, failing]).toMatchObject([
    0,
    [{ optional: true, detail: expect.stringContaining("Wayland") }],
  ]);
});

test("with no display no host can start, and it says why", async () => {
  const { code, failing, names } = await doctor({
    DISPLAY: undefined,
    DESKTOP_SOCKET: desktop.path("none/host.sock"),
  });
  expect([code, failing]).toMatchObject([1, [{ name: "display", fix: expect.stringContaining("DISPLAY") }]]);
  expect(names).toContain("allow list");
});

test("an accessibility bus that hangs fails, under a running host and a new one", async () => {
  await desktop.json(["host", "start"]);
  const { stdout } = await desktop.shell(`
    bus=$(dbus-send --session --print-reply=literal --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress)
    dbus-send --bus="\${bus##* }" --print-reply=literal --dest=org.freedesktop.DBus / \\
      org.freedesktop.DBus.GetConnectionUnixProcessID string:org.freedesktop.DBus`);
  const ownBus = Number(/uint32 (\d+)/.exec(stdout)[1]);
  process.kill(ownBus, "SIGSTOP");
  try {
    const reports = await Promise.all([doctor(), doctor({ DESKTOP_SOCKET: desktop.path("../new.sock") })]);
    for (const { code, failing } of reports) {
      expect([code, failing[0].name]).toEqual([1, expect.stringContaining("accessibility")]);
    }
  } finally {
    process.kill(ownBus, "SIGCONT");
  }
});
