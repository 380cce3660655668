import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { tryLock } from "../../cli/system/file-lock.ts";
import { until, useDesktop } from "../support/desktop.ts";
import { ACTIONS } from "./actions.ts";
import { startCounter } from "./counter.ts";
import { FAULTS, HOME } from "./faults.ts";
import { openScreen } from "./screen.ts";

/** A random moment seldom falls in a wait for a lock, which can be the longest part of an action. */
const desktop = useDesktop({ allow: ["counter-gtk3"] });
const arrivals = [];
let app;
let screen;
beforeAll(async () => {
  screen = await openScreen(desktop, arrivals);
  app = await startCounter(desktop, "counter-gtk3", arrivals);
  await desktop.json(["click", "Ping", "--app", app.name]);
});
afterAll(() => Promise.all([screen.close(), app.stop()]));
beforeEach(async () => {
  await screen.uncover();
  await screen.move(app.window, HOME.left, HOME.top);
  await screen.focus(app.window);
  await app.tell("reset");
  arrivals.length = 0;
});

test.each([
  ["click on point", "input", "move window", "completed"],
  ["click on point", "input", "exchange controls", "refused"],
  ["click on point", "input", "relabel control", "refused"],
  ["click on element", "input", "move window", "completed"],
  ["click on element", "input", "exchange controls", "completed"],
  ["click on element", "input", "replace control", "refused"],
  ["chord", "input", "move focus", "refused"],
  ["paste", "paste", "move focus", "refused"],
  ["paste", "paste", "cover window", "refused"],
])("%s, waiting for the %s lock, meets %p and is %s", async (action, lock, fault, outcome) => {
  const { args, control, sends } = ACTIONS[action];
  const snapshot = await desktop.json(["observe", app.name]);
  const isHeld = (name) => {
    const release = tryLock(`${desktop.env.DESKTOP_SOCKET}.${name}`);
    release?.();
    return !release;
  };
  const release = await until(() => tryLock(`${desktop.env.DESKTOP_SOCKET}.${lock}`), "the lock");
  const caller = desktop.start([...args(snapshot), "--snap", snapshot.snapshot_id, "--json"]);
  await until(async () => (await desktop.json(["log"])).entries.at(-1).outcome === "unknown", "the intent");
  if (lock === "paste") await until(() => isHeld("input"), "the action to hold the keyboard");
  await FAULTS[fault]({ app, screen });
  release();
  expect((await caller.done).json).toMatchObject({ outcome });
  await screen.sync();
  await app.tell("sync");
  expect(arrivals).toEqual(outcome === "completed" ? [{ control, got: sends }] : []);
});
