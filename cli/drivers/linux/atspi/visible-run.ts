/** Where one entry of a long list stands in relation to what is in view. */
export interface Sighting {
  side: "before" | "within" | "after" | "unknown";
  /** Its position along the list, where the toolkit gives one. */
  at?: number;
}

export type Look = (index: number) => Promise<Sighting>;

const SAMPLES = 8;
const STRIDE = 8;

export const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, offset) => from + offset);

/**
 * The entries from the first to the last that are in view, found by looking at few of the others.
 * Undefined where the list is not laid out in order, so that each entry has to be looked at.
 * `guess` names an entry that is probably in view, for toolkits that give no position for the rest.
 */
export async function visibleRun(
  count: number,
  look: Look,
  guess: () => Promise<number | undefined>,
): Promise<number[] | undefined> {
  let [low, high] = [0, count];
  while (low < high) {
    const indices = [
      ...new Set(range(0, SAMPLES).map((step) => low + Math.floor(((step + 0.5) * (high - low)) / SAMPLES))),
    ];
    const sightings = await Promise.all(indices.map(look));
    const positions = sightings.flatMap(({ at }) => at ?? []);
    if (positions.some((at, index) => at < (positions[index - 1] ?? at))) return undefined;
    const sides = sightings.map(({ side }) => side);
    const anchor = indices[sides.indexOf("within")];
    if (anchor !== undefined) return runAround(anchor, count, look);
    if (sides.includes("unknown")) {
      const guessed = await guess();
      const isRight = guessed !== undefined && (await look(guessed)).side === "within";
      return isRight ? runAround(guessed, count, look) : undefined;
    }
    low = (indices[sides.lastIndexOf("before")] ?? low - 1) + 1;
    high = indices[sides.indexOf("after")] ?? high;
  }
  return [];
}

async function runAround(anchor: number, count: number, look: Look): Promise<number[]> {
  const edge = async (step: 1 | -1): Promise<number> => {
    let last = anchor;
    for (let from = anchor; ; from += step * STRIDE) {
      const indices = range(1, STRIDE + 1)
        .map((offset) => from + step * offset)
        .filter((index) => index >= 0 && index < count);
      const sides = (await Promise.all(indices.map(look))).map(({ side }) => side);
      last = indices[sides.lastIndexOf("within")] ?? last;
      // An entry with no position may be one that a filter hides, with more in view beyond it.
      if (!sides.includes("within") || sides.at(-1) === (step > 0 ? "after" : "before")) return last;
    }
  };
  const [first, last] = await Promise.all([edge(-1), edge(1)]);
  return range(first, last + 1);
}
