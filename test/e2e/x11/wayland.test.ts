import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { until, useDesktop } from "../../support/desktop.ts";

/** A real compositor, nested in the sandbox's display, whose buses it shares. */
const desktop = useDesktop({ allow: [FIXTURE_IDS.gtk3] });
const SESSION = { WAYLAND_DISPLAY: "wayland-test", XDG_SESSION_TYPE: "wayland", DESKTOP_SOCKET: undefined };

beforeAll(async () => {
  await desktop.json(["allow", "--clipboard"]);
  const flags = ["--backend=x11-backend.so", "--use-pixman", "--no-config"];
  desktop.spawn(["weston", ...flags, "--idle-time=0", `--socket=${SESSION.WAYLAND_DISPLAY}`]);
  await until(() => existsSync(join(desktop.env.XDG_RUNTIME_DIR, SESSION.WAYLAND_DISPLAY)), "the compositor");
});

async function startXWayland() {
  const server = desktop.spawn(["Xwayland", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-shm"], {
    env: SESSION,
  });
  return { ...server, display: `:${await until(() => server.lines[0], "XWayland")}` };
}

describe.each([
  ["a native app, with no XWayland", { hasXWayland: false, backend: "wayland" }],
  ["a native app, beside XWayland", { hasXWayland: true, backend: "wayland" }],
  ["an app on XWayland", { hasXWayland: true, backend: "x11" }],
])("%s", (_, { hasXWayland, backend }) => {
  let [xwayland, env, app, name] = [];
  const run = (...args) => desktop.run([...args, "--json"], { env });
  const act = (...args) => desktop.json([...args, "--app", name], { env });

  beforeAll(async () => {
    xwayland = hasXWayland ? await startXWayland() : undefined;
    env = { ...SESSION, DISPLAY: xwayland?.display };
    if (backend === "x11") desktop.spawn(["openbox"], { env });
    app = await startFixture("gtk3", { env: { ...desktop.env, ...env, GDK_BACKEND: backend } });
    name = String(app.pid);
    await act("wait", "Press me", "--timeout", "30s");
  });
  afterAll(async () => {
    await run("host", "stop");
    await app?.stop();
    // On SIGTERM it removes its socket.
    xwayland?.kill("SIGTERM");
    await xwayland?.exited;
  });

  async function expectRefusedByName(commands) {
    app.clear();
    for (const command of commands) {
      const { code, json } = await run(...command);
      expect({ command, code, error: json.error }).toMatchObject({
        code: 3,
        error: { code: "NEEDS_X11", message: expect.stringContaining("Wayland") },
      });
    }
    await app.state();
    expect(app.events().filter(({ event }) => !["window-focus", "focus"].includes(event))).toEqual([]);
  }

  test("is observed, pressed and filled in", async () => {
    await act("click", "Press me");
    await app.saw({ event: "press", control: "Press me" });
    await act("type", 'textField "Name"', "Grüße");
    await act("set", "Subscribe", "on");
    expect(await app.state()).toMatchObject({ Name: "Grüße", Subscribe: true });
  });

  test("the pointer is refused by name", () =>
    expectRefusedByName(
      [
        ["click", "Press me", "--kind", "double"],
        ["hover", "Other"],
        ["scroll", "down", "People"],
        ["drag", "Drag source", "Drop target"],
      ].map((command) => [...command, "--app", name]),
    ));

  if (backend === "wayland") {
    test("so are keys, pictures, window commands and the clipboard", () =>
      expectRefusedByName([
        ["key", "ctrl+n", "--app", name],
        ["insert", "x", "--app", name],
        ["screenshot", name, "-o", "picture.png"],
        ...["focus", "minimize", "close"].map((verb) => ["window", verb, name]),
        ["window", "move", name, "--to", "10,10"],
        ["activate", name],
        ["quit", name],
        ["clipboard", "read"],
        ["clipboard", "write", "x"],
      ]));
  } else {
    test("it takes keys, and can be captured", async () => {
      await act("key", "ctrl+n");
      await app.saw({ event: "menu", control: "New" });
      expect((await run("screenshot", name, "-o", "picture.png")).code).toBe(0);
    });
  }

  test("doctor says what is refused, and what to do", async () => {
    const { checks } = (await run("doctor")).json;
    expect(checks.find((check) => check.name === "X11 session")).toMatchObject({
      ok: false,
      detail: expect.stringContaining("NEEDS_X11"),
      fix: expect.stringContaining("desktop sandbox"),
    });
  });
});
