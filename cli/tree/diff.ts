import type { Change, Element } from "../protocol/results.ts";
import { ancestorsOf, contentsOf, type Item } from "./items.ts";

/** An item with the element that a snapshot showed for it. */
export interface Shown {
  item: Item;
  element: Element;
  /** A hash of its whole text, where the element holds only the start. */
  digest?: string;
}

const COMPARED = [
  "label",
  "value",
  "description",
  "url",
  "is_enabled",
  "is_focused",
  "is_checked",
  "is_mixed",
  "is_selected",
  "is_expanded",
] as const;

/**
 * Ways of telling that two are the same, surest first. Content comes before the ref because some
 * toolkits number their rows, so that one inserted row moves every ref below it.
 */
const IDENTITIES: ((shown: Shown) => string)[] = [
  ({ element }) => element.id,
  ({ item }) => JSON.stringify([item.node.role, item.label, item.row?.texts]),
  ({ item }) => `${item.node.role} ${item.node.ref}`,
];

export function diff(before: Shown[], after: Shown[]): Change[] {
  const earlier = pairUp(before, after, IDENTITIES);
  const survivors = new Set(earlier.values());
  const went = before.filter((shown) => !survivors.has(shown));
  const gone = new Set(went.map(({ item }) => item));
  const fresh = new Set(after.filter((shown) => !earlier.has(shown)).map(({ item }) => item));

  const positions = new Map(before.map((shown, index) => [shown, index + 1]));
  const positionOf = (shown: Shown): number => positions.get(earlier.get(shown) as Shown) ?? 0;
  const stayed = after.filter((shown) => earlier.has(shown));
  const inOrder = longestRising(stayed.map(positionOf));
  const moved = new Set(stayed.filter((shown) => !inOrder.has(positionOf(shown))).map(({ item }) => item));
  const isOutermost = (item: Item, among: Set<Item>): boolean =>
    among.has(item) && !ancestorsOf(item).some((above) => among.has(above));

  const changes = went.filter(({ item }) => isOutermost(item, gone)).map((shown) => whole("went", shown));
  for (const shown of after) {
    const twin = earlier.get(shown);
    const was = twin && differences(twin, shown);
    if (isOutermost(shown.item, moved))
      changes.push({ ...whole("changed", shown), was: { ...was, position: String(positionOf(shown)) } });
    else if (was) changes.push({ change: "changed", element: shown.element, was });
    if (!twin && !inRowAmong(shown.item, fresh)) changes.push(whole("appeared", shown));
  }
  return changes;
}

/** For each of `after` that has one, its twin among `before`. The surest of `identities` comes first. */
export function pairUp<T>(before: T[], after: T[], identities: ((thing: T) => string)[]): Map<T, T> {
  const earlier = new Map<T, T>();
  for (const identify of identities) {
    const taken = new Set(earlier.values());
    const free = Map.groupBy(before.filter((thing) => !taken.has(thing)).reverse(), identify);
    for (const thing of after) {
      const twin = earlier.has(thing) ? undefined : free.get(identify(thing))?.pop();
      if (twin) earlier.set(thing, twin);
    }
  }
  return earlier;
}

/** The most numbers that are in rising order. The others are the fewest that can be said to have moved. */
function longestRising(numbers: number[]): Set<number> {
  /** For each length, the lowest number that a rising run of that length ends in. */
  const ends: number[] = [];
  const previous = new Map<number, number | undefined>();
  for (const number of numbers) {
    const length = ends.findLastIndex((end) => end < number) + 1;
    previous.set(number, ends[length - 1]);
    ends[length] = number;
  }
  const run = new Set<number>();
  for (let at = ends.at(-1); at !== undefined; at = previous.get(at)) run.add(at);
  return run;
}

function inRowAmong(item: Item, items: Set<Item>): boolean {
  return ancestorsOf(item).some((above) => above.node.ref === item.row?.ref && items.has(above));
}

function whole(change: Change["change"], { item, element }: Shown): Change {
  const contents = contentsOf(item);
  return contents ? { change, element, contents } : { change, element };
}

/** The earlier value of each field that differs. Undefined if none does. */
export function differences(
  { element: before, digest }: Omit<Shown, "item">,
  { element: after, ...now }: Omit<Shown, "item">,
): Change["was"] {
  const changed = COMPARED.filter((field) => (before[field] || null) !== (after[field] || null));
  if (digest && now.digest && digest !== now.digest) changed.push(before.value ? "value" : "label");
  return changed.length > 0
    ? Object.fromEntries(changed.map((field) => [field, before[field] ?? null]))
    : undefined;
}

/**
 * Given each look at a window in turn, says whether an action's effect is there whole. A read can
 * straddle the change, and apps change in steps, so two looks in a row must agree.
 */
export function watchEffect(before: Shown[]): (look: Shown[]) => boolean {
  let previous = before;
  return (look) => {
    const isSteady = diff(previous, look).length === 0;
    previous = look;
    return isSteady && !diff(before, look).every(isOnlyFocusLeaving);
  };
}

/** The focus has gone to something that does not show yet. */
function isOnlyFocusLeaving({ was = {} }: Change): boolean {
  return was.is_focused === true && Object.keys(was).length === 1;
}
