import { beforeAll, expect, test } from "bun:test";
import { launchMousepad } from "../../support/apps.ts";
import { useDesktop } from "../../support/desktop.ts";
import { inTmux } from "../../support/tmux.ts";

const desktop = useDesktop();
beforeAll(() => launchMousepad(desktop, "Some text"));

const runSetup = (env = {}) => inTmux(["desktop", "setup"], { env: { ...desktop.env, ...env } });
const mayObserve = async () => (await desktop.run(["observe", "mousepad"])).code === 0;

function status(method, ...value) {
  const launcher = ["--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"];
  const property = ["string:org.a11y.Status", "string:IsEnabled"];
  return desktop.exec([
    "dbus-send",
    ...launcher,
    `org.freedesktop.DBus.Properties.${method}`,
    ...property,
    ...value,
  ]);
}
const switchOff = () => status("Set", "variant:boolean:false");
const isOn = async () => (await status("Get")).stdout.includes("true");

test("declined, then cancelled: accessibility stays off and nothing is allowed", async () => {
  await switchOff();
  await using terminal = await runSetup();
  await terminal.answer("Switch accessibility on", "n");
  await terminal.answer("Which apps", "mousepad", "Tab", "C-c");
  expect(await terminal.exitCode()).toBe(1);
  expect([await isOn(), await mayObserve()]).toEqual([false, false]);
});

test("granted: accessibility is switched on, and the ticked app is allowed and observed", async () => {
  await switchOff();
  await using terminal = await runSetup();
  await terminal.answer("Switch accessibility on", "Enter");
  await terminal.answer("Which apps", "mousepad", "Tab", "Enter");
  expect(await terminal.exitCode()).toBe(0);
  expect(await terminal.screen()).toMatch(/Read \d+ elements in a window of Mousepad/);
  expect([await isOn(), await mayObserve()]).toEqual([true, true]);
  await desktop.json(["revoke", "mousepad"]);
});

test("with no desktop it says so, and asks nothing", async () => {
  await using terminal = await runSetup({
    DISPLAY: undefined,
    DESKTOP_SOCKET: desktop.path("none/host.sock"),
  });
  expect(await terminal.exitCode()).toBe(1);
  expect(await terminal.screen()).toContain("DISPLAY is not set");
});

test("without a terminal it prints the steps and exits 1", async () => {
  expect(await desktop.run(["setup"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("desktop allow"),
  });
  expect((await desktop.run(["setup", "--json"])).json.steps).toHaveLength(4);
});
