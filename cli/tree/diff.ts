import type { Change, Element } from "../protocol/results.ts";
import { ancestorsOf, type Item } from "./items.ts";

/** An item with the element that a snapshot showed for it. */
export interface Shown {
  item: Item;
  element: Element;
}

const COMPARED = [
  "label",
  "value",
  "is_enabled",
  "is_focused",
  "is_checked",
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
  const earlier = pairUp(before, after);
  const survivors = new Set(earlier.values());
  const went = before.filter((shown) => !survivors.has(shown));
  const gone = new Set(went.map(({ item }) => item));
  const fresh = new Set(after.filter((shown) => !earlier.has(shown)).map(({ item }) => item));

  const changes = went
    .filter(({ item }) => ![...ancestorsOf(item)].some((above) => gone.has(above)))
    .map((shown) => whole("went", shown));
  for (const shown of after) {
    const twin = earlier.get(shown);
    const was = twin && differences(twin.element, shown.element);
    if (was) changes.push({ change: "changed", element: shown.element, was });
    if (!twin && !inRowAmong(shown.item, fresh)) changes.push(whole("appeared", shown));
  }
  return changes;
}

function pairUp(before: Shown[], after: Shown[]): Map<Shown, Shown> {
  const earlier = new Map<Shown, Shown>();
  for (const identify of IDENTITIES) {
    const taken = new Set(earlier.values());
    const free = Map.groupBy(before.filter((shown) => !taken.has(shown)).reverse(), identify);
    for (const shown of after) {
      const twin = earlier.has(shown) ? undefined : free.get(identify(shown))?.pop();
      if (twin) earlier.set(shown, twin);
    }
  }
  return earlier;
}

function inRowAmong(item: Item, items: Set<Item>): boolean {
  return [...ancestorsOf(item)].some((above) => above.node.ref === item.row?.ref && items.has(above));
}

function whole(change: "appeared" | "went", { item, element }: Shown): Change {
  const contents =
    item.row?.ref === item.node.ref ? item.row.texts.filter((text) => text !== item.label) : [];
  return contents.length > 0 ? { change, element, contents } : { change, element };
}

function differences(before: Element, after: Element): Change["was"] {
  const changed = COMPARED.filter((field) => (before[field] || null) !== (after[field] || null));
  return changed.length > 0
    ? Object.fromEntries(changed.map((field) => [field, before[field] ?? null]))
    : undefined;
}
