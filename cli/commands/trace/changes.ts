import type { Change, Element } from "../../protocol/results.ts";

const COMPARED = [
  "label",
  "value",
  "is_enabled",
  "is_focused",
  "is_checked",
  "is_mixed",
  "is_selected",
  "is_expanded",
] as const;

/** A control gets a new id with a new label, so one that takes another's place counts as that one. */
const placeOf = ({ role, parent, bounds }: Element): string => `${role} ${parent} ${bounds.y}`;

/** What differs between two views of one window. The host compares only snapshots that it keeps. */
export function changesBetween(before: Element[], after: Element[]): Change[] {
  const earlier = new Map(before.map((element) => [element.id, element]));
  const staying = new Set(after.map(({ id }) => id));
  const went = Map.groupBy(
    before.filter(({ id }) => !staying.has(id)),
    placeOf,
  );
  const changes = after.flatMap((element): Change[] => {
    const twin = earlier.get(element.id) ?? went.get(placeOf(element))?.shift();
    if (!twin) return [{ change: "appeared", element }];
    const fields = COMPARED.filter((field) => (twin[field] || null) !== (element[field] || null));
    const was = Object.fromEntries(fields.map((field) => [field, twin[field] ?? null]));
    return fields.length > 0 ? [{ change: "changed", element, was }] : [];
  });
  return [...changes, ...[...went.values()].flat().map((element): Change => ({ change: "went", element }))];
}
