import type { Node } from "../protocol/model.ts";
import { type Item, isRow } from "./items.ts";
import { withLabel } from "./labels.ts";
import { compilePattern } from "./pattern.ts";
import type { Selector, State, Step } from "./selector.ts";

const HOLDS: Record<State, (node: Node) => boolean | undefined> = {
  enabled: (node) => node.enabled,
  disabled: (node) => !node.enabled,
  focused: (node) => node.focused,
  checked: (node) => node.checked,
  unchecked: (node) => node.checked === false,
  selected: (node) => node.selected,
  expanded: (node) => node.expanded,
  collapsed: (node) => node.expanded === false,
  secure: (node) => node.secure,
  offscreen: (node) => node.visibility === "scrolled",
};

/** Every match, in reading order. */
export function matchesOf(items: Item[], { steps }: Pick<Selector, "steps">): Item[] {
  let matches: Item[] | undefined;
  for (const step of steps) matches = matchStep(matches ? insideOf(items, matches) : items, step);
  return matches ?? [];
}

export function insideOf(items: Item[], containers: Item[]): Item[] {
  const holders = new Set<Item | undefined>(containers);
  return items.filter((item) => holders.has(item.parent) && holders.add(item));
}

function matchStep(items: Item[], step: Step): Item[] {
  const labelsOf = (item: Item): string[] =>
    step.role && isRow(item.node) && item.row?.ref === item.node.ref
      ? [item.label, ...item.row.texts]
      : [item.label];
  let matches = items.filter((item) => fits(item, step));
  if (step.label !== undefined) matches = withLabel(matches, step.label, labelsOf);
  if (step.pattern) {
    const test = compilePattern(step.pattern);
    matches = matches.filter((item) => labelsOf(item).some((label) => label && test(label)));
  }
  // States come after the label, so that a near label never stands in for the exact one in another state.
  matches = matches.filter(({ node }) => step.states.every((state) => HOLDS[state](node)));
  return step.nth ? matches.slice(step.nth - 1, step.nth) : matches;
}

function fits({ node, parent, silent }: Item, { role, attributes }: Step): boolean {
  if (silent && !attributes.some(([name]) => name === "identifier")) return false;
  if (role && role !== node.role && !(role === "window" && !parent)) return false;
  return attributes.every(([name, value]) => (node[name] ?? "") === value);
}
