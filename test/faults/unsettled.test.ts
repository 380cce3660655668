import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { until, useDesktop } from "../support/desktop.ts";
import { COUNTERS, startCounter } from "./counter.ts";

const desktop = useDesktop({ allow: COUNTERS });
let apps;
beforeAll(async () => {
  apps = await Promise.all(COUNTERS.map((id) => startCounter(desktop, id)));
});
afterAll(() => Promise.all(apps.map((app) => app.stop())));

const snapshotOf = async (app) => [
  "--snap",
  (await desktop.json(["observe", app.name])).snapshot_id,
  "--json",
];

/** Starts an action that the app receives and does not answer until it is resumed. */
async function startHanging(app) {
  await app.tell("hang");
  const caller = desktop.start(["type", 'textField "Name"', "Ada", "--app", app.name, "--json"]);
  await until(() => /\) T /.test(readFileSync(`/proc/${app.pid}/stat`, "utf8")), "the app to hang");
  return caller;
}

test("after Ctrl-C or the deadline the outcome is unknown, and the lane stays held until the app answers", async () => {
  const [interrupted, overdue] = apps;
  const [forInterrupted, forOverdue] = await Promise.all(apps.map(snapshotOf));
  const [first, second] = [await startHanging(interrupted), await startHanging(overdue)];

  first.kill("SIGINT");
  expect(await first.done).toMatchObject({
    code: 4,
    json: { outcome: "unknown", error: { code: "CANCELLED" } },
  });
  const queued = desktop.start(["click", "Pay", ...forInterrupted]);
  // A click outside the lane would give up on a silent app after 5 s.
  expect(await Promise.race([queued.done, Bun.sleep(7_000)])).toBeUndefined();
  process.kill(interrupted.pid, "SIGCONT");
  expect((await queued.done).code).toBe(0);

  expect(await second.done).toMatchObject({
    code: 4,
    json: { outcome: "unknown", error: { code: "APP_UNRESPONSIVE" } },
  });
  expect(await desktop.run(["click", "Pay", ...forOverdue])).toMatchObject({
    code: 3,
    json: { outcome: "refused", error: { message: expect.stringContaining("earlier action") } },
  });
  process.kill(overdue.pid, "SIGCONT");
  await until(
    async () => (await desktop.run(["click", "Pay", ...forOverdue])).code === 0,
    "the lane to open",
  );

  for (const app of apps) {
    await until(() => app.arrivals.length >= 2);
    await app.tell("sync");
    expect(app.arrivals).toEqual([
      { control: "Name", got: "Ada" },
      { control: "Pay", got: "click" },
    ]);
  }
  const { entries } = await desktop.json(["log"]);
  expect(entries.filter(({ op }) => op === "type").map(({ outcome }) => outcome)).toEqual([
    "unknown",
    "unknown",
  ]);
}, 120_000);
