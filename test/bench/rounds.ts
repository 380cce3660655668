const WARM_UP_ROUNDS = 2;

/**
 * Runs each contender once a round, each round starting one further along. A contender gives `{ms, ...}`.
 * `prepare` runs before each of them, untimed, and they receive what it gives.
 */
export async function alternate(rounds, contenders, prepare = () => {}) {
  const names = Object.keys(contenders);
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const turn of names.keys()) {
      const name = names.at((round + turn) % names.length);
      const run = await contenders[name](await prepare());
      if (round >= 0) runs[name].push(run);
    }
  }
  return runs;
}

/** By nearest rank. */
function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export const median = (runs, key = "ms") =>
  percentile(
    runs.map((run) => run[key]),
    0.5,
  );

/** "median (p95)", in milliseconds. */
export function timing(runs) {
  const p95 = percentile(
    runs.map(({ ms }) => ms),
    0.95,
  );
  return `${figure(median(runs))} (${figure(p95)})`;
}

export function figure(number) {
  if (Number.isNaN(number)) return "";
  return number < 100 ? number.toFixed(1) : Math.round(number).toLocaleString("en");
}

export function check(isTrue, otherwise) {
  if (!isTrue) throw new Error(`The run does not count: ${otherwise}.`);
}
