import { afterEach, beforeEach, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { isAlive, until, useDesktop } from "../../support/desktop.ts";
import { AT_REST, inApp, inputState, keymap, output } from "./display.ts";

const LONG_CHINESE = String.fromCharCode(...Array.from({ length: 3000 }, (_, index) => 0x4e00 + index));

const desktop = useDesktop({ allow: [FIXTURE_IDS.gtk3] });
let app;
beforeEach(async () => {
  app = await startFixture("gtk3", { env: desktop.env });
  await desktop.json(["click", 'textField "Name"', ...inApp(app)]);
});
afterEach(() => app.stop());

const typing = (text) => desktop.start(["insert", text, "--method", "keys", "--json", ...inApp(app)]);
const hostPid = async () => (await desktop.json(["host", "status"])).pid;
const comesToRest = () =>
  until(async () => Bun.deepEquals(await inputState(desktop), AT_REST), "all input let go");

/** Suspends the app until a keycode is seen to be on loan, which it then stays. */
async function catchLoan(symbols) {
  await app.saw({ event: "text" });
  await until(async () => {
    process.kill(app.pid, "SIGSTOP");
    if ((await keymap(desktop)) !== symbols) return true;
    process.kill(app.pid, "SIGCONT");
  }, "a lent keycode");
}

function watchdogOf(host) {
  const children = readFileSync(`/proc/${host}/task/${host}/children`, "utf8").trim().split(" ");
  return Number(
    children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("release-input")),
  );
}

test("a modifier that another client holds changes no text, and is not pressed again", async () => {
  const text = "All work and no play. ".repeat(40);
  await output(desktop, "xdotool", "keydown", "ctrl");
  const command = typing(text);
  await app.saw({ event: "text" });
  await output(desktop, "xdotool", "keyup", "ctrl");
  expect((await command.done).json.outcome).toBe("completed");
  expect((await app.state()).Name).toBe(text);
  expect(await inputState(desktop)).toEqual(AT_REST);
});

test("interrupting the caller leaves no key down and no keycode lent", async () => {
  const symbols = await keymap(desktop);
  const command = typing(LONG_CHINESE.slice(0, 400));
  await app.saw({ event: "text" });
  command.kill("SIGINT");
  expect((await command.done).json.outcome).toBe("unknown");
  // The next action waits in the lane for the interrupted one to settle.
  await desktop.json(["key", "end", ...inApp(app)]);
  expect(await keymap(desktop)).toBe(symbols);
  expect(await inputState(desktop)).toEqual(AT_REST);
});

test("a host killed while typing gives back its keycodes", async () => {
  const [symbols, host] = [await keymap(desktop), await hostPid()];
  const command = typing(LONG_CHINESE);
  await catchLoan(symbols);
  process.kill(host, "SIGKILL");
  expect((await command.done).json.outcome).toBe("unknown");
  await until(async () => (await keymap(desktop)) === symbols, "the keymap as it was");
  await comesToRest();
});

test("a host killed in the middle of a drag lets go, and drops nothing", async () => {
  const host = await hostPid();
  const command = desktop.start([
    "drag",
    "Drag source",
    "Drop target",
    "--duration",
    "10s",
    "--json",
    ...inApp(app),
  ]);
  await until(async () => (await inputState(desktop)).buttons.includes(1), "the button down");
  const watchdog = watchdogOf(host);
  process.kill(host, "SIGKILL");
  expect((await command.done).json.outcome).toBe("unknown");
  await comesToRest();
  await until(() => !isAlive(watchdog), "the watchdog to end");
  await app.state();
  expect(app.events({ event: "drop" })).toEqual([]);
});

test("if its watchdog is killed too, the next host lets go", async () => {
  const host = await hostPid();
  const command = desktop.start(["drag", "Drag source", "Drop target", "--duration", "10s", ...inApp(app)]);
  await until(async () => (await inputState(desktop)).buttons.includes(1), "the button down");
  process.kill(watchdogOf(host), "SIGKILL");
  process.kill(host, "SIGKILL");
  await command.done;
  expect((await inputState(desktop)).buttons).toEqual([1]);
  await desktop.json(["apps"]);
  expect(await inputState(desktop)).toEqual(AT_REST);
});

test("a control character is refused, and the text before it is not typed", async () => {
  const { json } = await typing("abc\u001b[A").done;
  expect(json.outcome).toBe("refused");
  expect(json.error.message).toContain("U+001B");
  expect((await app.state()).Name).toBe("");
});
