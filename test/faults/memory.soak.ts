import { expect, test } from "bun:test";
import { descriptorsOf, residentMiBOf } from "../e2e/lifecycle/proc.ts";
import { useDesktop } from "../support/desktop.ts";
import { ACTIONS } from "./actions.ts";
import { COUNTERS, startCounter } from "./counter.ts";

const CYCLES = Number(process.env.SOAK_CYCLES ?? 5_000);
const PARTS = 5;
/** From the second part to the last. Caches fill during the first. */
const GROWTH_MIB = { host: 16, app: 2 };

const desktop = useDesktop({ allow: COUNTERS });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test.each(COUNTERS)(
  `${CYCLES} observe-and-act cycles on %s leave memory and descriptors flat`,
  async (id) => {
    await desktop.json(["host", "stop"]);
    const app = await startCounter(desktop, id);
    const pids = { host: (await desktop.json(["host", "status"])).pid, app: app.pid };
    const actions = Object.values(ACTIONS);
    const samples = { host: [], app: [] };
    for (let cycle = 0; cycle < CYCLES; cycle++) {
      const { args, control, sends } = actions[cycle % actions.length];
      await app.tell("reset");
      const snapshot = await desktop.json(["observe", app.name]);
      await desktop.json([...args(snapshot), "--snap", snapshot.snapshot_id]);
      await app.tell("sync");
      const got = app.arrivals.splice(0).map((each) => (each.control === control ? each.got : each.control));
      expect({ cycle, got: got.join("") }).toEqual({ cycle, got: sends });
      for (const [who, pid] of Object.entries(pids))
        samples[who].push({ MiB: residentMiBOf(pid), descriptors: descriptorsOf(pid) });
    }
    await app.stop();

    const byPart = (who, measure) =>
      Object.values(Object.groupBy(samples[who], (_, cycle) => Math.floor((cycle * PARTS) / CYCLES))).map(
        (part) => median(part.map((sample) => sample[measure])),
      );
    const growth = (who, measure) => byPart(who, measure).at(-1) - byPart(who, measure)[1];
    for (const who of Object.keys(pids)) {
      const memory = byPart(who, "MiB").map((size) => size.toFixed(1));
      console.log(
        `${id}, ${who}: MiB ${memory.join(" ")}; descriptors ${byPart(who, "descriptors").join(" ")}`,
      );
    }
    for (const who of Object.keys(pids)) {
      expect(growth(who, "MiB")).toBeLessThan(GROWTH_MIB[who]);
      expect(growth(who, "descriptors")).toBeLessThanOrEqual(0);
    }
  },
  60_000 + CYCLES * 2_000,
);
