import { expect, test } from "bun:test";
import { useDesktop } from "../support/desktop.ts";
import { COUNTERS } from "./counter.ts";
import { planOf } from "./plan.ts";
import { Rig } from "./rig.ts";
import { judge, tabulate } from "./verdict.ts";

const SEED = Number(process.env.FAULT_SEED ?? 1);
const COUNT = Number(process.env.FAULT_ACTIONS ?? 100);

const desktop = useDesktop({ allow: COUNTERS });

test(
  `${COUNT} actions, each with a fault at a random moment, break no promise (seed ${SEED})`,
  async () => {
    await using rig = new Rig(desktop);
    await rig.open();
    const results = [];
    for (const trial of planOf(SEED, COUNT)) {
      const seen = await rig.run(trial).catch((cause) => {
        throw new Error(`The run could not go on after ${JSON.stringify(trial)}`, { cause });
      });
      const result = { ...judge(trial, seen), trial, seen };
      if (result.broken.length > 0) console.log(JSON.stringify(result));
      results.push(result);
    }
    console.log(tabulate(results));
    expect(
      results.flatMap(({ trial, broken }) => broken.map((promise) => `${trial.number}: ${promise}`)),
    ).toEqual([]);
    // A run whose faults all came too early or too late would prove little.
    expect(results.map(({ fell }) => fell)).toEqual(expect.arrayContaining(["before", "between"]));
  },
  60_000 + COUNT * 10_000,
);
