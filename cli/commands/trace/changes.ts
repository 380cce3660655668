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

/** Ways of telling that two are the same, surest first. A control that is rebuilt or relabelled gets a new id. */
const IDENTITIES: ((element: Element) => string)[] = [
  ({ id }) => id,
  ({ role, label, bounds }) => JSON.stringify([role, label, bounds]),
  ({ role, parent, bounds }) => `${role} ${parent} ${bounds.y}`,
];

/** What differs between two views of one window. The host compares only snapshots that it keeps. */
export function changesBetween(before: Element[], after: Element[]): Change[] {
  const twins = new Map<Element, Element>();
  const went = new Set(before);
  for (const identify of IDENTITIES) {
    const free = Map.groupBy(went, identify);
    for (const element of after) {
      const twin = twins.has(element) ? undefined : free.get(identify(element))?.shift();
      if (twin && went.delete(twin)) twins.set(element, twin);
    }
  }
  const changes = after.flatMap((element): Change[] => {
    const twin = twins.get(element);
    if (!twin) return [{ change: "appeared", element }];
    const fields = COMPARED.filter((field) => (twin[field] || null) !== (element[field] || null));
    const was = Object.fromEntries(fields.map((field) => [field, twin[field] ?? null]));
    return fields.length > 0 ? [{ change: "changed", element, was }] : [];
  });
  return [...changes, ...[...went].map((element): Change => ({ change: "went", element }))];
}
