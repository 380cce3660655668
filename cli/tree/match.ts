import { RE2JS } from "re2js";
import { LIMITS } from "../protocol/limits.ts";
import type { Node } from "../protocol/model.ts";
import { cellsAt } from "./cells.ts";
import { ancestorsOf, type Item, insideOf, isRow } from "./items.ts";
import { visibleText, withLabel } from "./labels.ts";
import {
  invalidSelector,
  namesCell,
  type Pattern,
  type Selector,
  type State,
  type Step,
} from "./selector.ts";

const HOLDS: Record<State, (node: Node) => boolean | undefined> = {
  enabled: (node) => node.enabled && !node.ocr,
  disabled: (node) => !node.enabled,
  focused: (node) => node.focused,
  checked: (node) => node.checked,
  unchecked: (node) => node.checked === false && !node.mixed,
  mixed: (node) => node.mixed,
  selected: (node) => node.selected,
  expanded: (node) => node.expanded,
  collapsed: (node) => node.expanded === false,
  secure: (node) => node.secure,
  offscreen: (node) => node.visibility === "scrolled",
  ocr: (node) => node.ocr !== undefined,
  doubtful: (node) => node.ocr === "doubtful",
};

/** Every match, in reading order. With `only`, the last step sees no other nodes. */
export function matchesOf(
  items: Item[],
  { steps }: Pick<Selector, "steps">,
  only?: (node: Node) => boolean,
): Item[] {
  let matches: Item[] | undefined;
  for (const step of steps) {
    let inside: Item[] = matches ? insideOf(items, matches) : items;
    if (namesCell(step)) inside = inCells(inside, cellsAt(items, step), step);
    matches = matchStep(
      only && step === steps.at(-1) ? inside.filter(({ node }) => only(node)) : inside,
      step,
    );
  }
  return matches ?? [];
}

/** The cells themselves, or for a step with another role what they hold. */
function inCells(items: Item[], cells: Set<Item>, { role = "cell" }: Step): Item[] {
  return items.filter((item) =>
    role === "cell" ? cells.has(item) : [item, ...ancestorsOf(item)].some((each) => cells.has(each)),
  );
}

function matchStep(items: Item[], step: Step): Item[] {
  const labelsOf = (item: Item): string[] =>
    step.role && isRow(item.node) && item.row?.ref === item.node.ref
      ? [item.label, ...item.row.texts]
      : [item.label];
  let matches = items.filter((item) => fits(item, step));
  for (const { name, text, pattern } of step.attributes) {
    const test = pattern && compilePattern(pattern);
    const wanted = visibleText(text);
    matches = matches.filter(({ node }) => {
      const actual = visibleText(String(node[name] ?? ""));
      return actual === wanted || (node[name] !== undefined && test?.(actual));
    });
  }
  if (step.label !== undefined) matches = withLabel(matches, step.label, labelsOf);
  if (step.pattern) {
    const test = compilePattern(step.pattern);
    matches = matches.filter((item) => labelsOf(item).some((label) => label && test(visibleText(label))));
  }
  // States come after the label, so that a near label never stands in for the exact one in another state.
  matches = matches.filter(({ node }) => step.states.every((state) => HOLDS[state](node)));
  return step.nth ? matches.slice(step.nth - 1, step.nth) : matches;
}

function fits({ node, parent, silent }: Item, step: Step): boolean {
  const { role, attributes } = step;
  // A cell that is named by its place may be empty, or be its row's header.
  if (namesCell(step) && (role ?? "cell") === "cell") return true;
  if (silent && !attributes.some(({ name }) => name === "identifier")) return false;
  return !role || role === node.role || (role === "window" && !parent);
}

const FLAGS: Record<string, number> = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL };

/** RE2 takes time in proportion to the pattern's size times the text's, and both are bounded here. */
function compilePattern({ source, flags }: Pattern): (text: string) => boolean {
  const tooCostly = (limit: string): Error =>
    invalidSelector(`The pattern is over the limit of ${limit}.`, "Use a simpler one.");
  if (source.length > LIMITS.patternLength) throw tooCostly(`${LIMITS.patternLength} characters`);
  let pattern: RE2JS;
  try {
    const bits = [...flags].reduce((all, flag) => all | (FLAGS[flag] ?? 0), 0);
    pattern = RE2JS.compile(RE2JS.translateRegExp(source), bits);
  } catch (error) {
    throw invalidSelector(
      `The pattern does not parse: ${(error as Error).message}.`,
      "Patterns use RE2's syntax, without look-around or back-references. Quote a label to take it literally.",
    );
  }
  const size = pattern.programSize();
  if (size > LIMITS.patternSize) throw tooCostly(`${LIMITS.patternSize} instructions`);
  let work = 0;
  return (text) => {
    work += size * text.length;
    if (work > LIMITS.patternWork) throw tooCostly(`${LIMITS.patternWork} steps for one search`);
    return pattern.test(text);
  };
}
