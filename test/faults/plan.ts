import { ACTIONS } from "./actions.ts";
import { COUNTERS } from "./counter.ts";
import { FAULTS } from "./faults.ts";

/** The trials of a seed. Every pair of action and fault comes once before any comes again. */
export function planOf(seed, count) {
  let draws = 0;
  const random = () => Bun.hash.xxHash32(`${seed} ${draws++}`) / 2 ** 32;
  const pairs = Object.keys(ACTIONS).flatMap((action) =>
    Object.keys(FAULTS).map((fault) => ({ action, fault })),
  );
  const plan = [];
  while (plan.length < count) {
    const round = pairs.map((pair) => ({ pair, rank: random() })).sort((a, b) => a.rank - b.rank);
    for (const { pair } of round) {
      plan.push({
        ...pair,
        number: plan.length + 1,
        counter: COUNTERS[Math.floor(random() * COUNTERS.length)],
        bySnapshot: random() < 0.7 || !ACTIONS[pair.action].namesTarget,
        /** As a share of the time that the action takes undisturbed. Below 0 it precedes the command. */
        moment: random() * 1.1 - 0.1,
        chance: random(),
      });
    }
  }
  return plan.slice(0, count);
}
