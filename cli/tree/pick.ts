import { DesktopError } from "../protocol/errors.ts";
import { ROLES } from "../protocol/vocabulary.ts";
import { ancestorsOf, type Item, isControl, isEntry } from "./items.ts";
import { nearest } from "./labels.ts";
import { matchesOf } from "./match.ts";
import { labelStep, type Selector } from "./selector.ts";
import { nameOf, quote } from "./spelling.ts";

const LISTED = 20;
const NEAREST = 5;

/** A control wins over an entry, an entry over plain text, and an entry over the entries that hold it. */
export function preferred(matches: Item[]): Item[] {
  const controls = matches.filter(({ node }) => isControl(node));
  if (controls.length > 0) return controls;
  const entries = matches.filter(({ node }) => isEntry(node));
  if (entries.length === 0) return matches;
  const holders = new Set(entries.flatMap((entry) => [...ancestorsOf(entry)]));
  return entries.filter((entry) => !holders.has(entry));
}

/** The one target among `matches`, which came from `items`. */
export function pickOne(items: Item[], matches: Item[], selector: Selector): Item {
  const [first, ...others] = preferred(matches);
  if (!first) throw noMatch(items, selector);
  if (others.length === 0) return first;
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    `${others.length + 1} elements match ${spell(selector)}.`,
    "Use a selector that picks one alone.",
    candidatesOf(items, [first, ...others]),
  );
}

export function noMatch(items: Item[], selector: Selector): DesktopError {
  const { label, role } = selector.steps.at(-1) ?? {};
  const labelled = items.filter((item) => item.label && item.parent);
  const near = label
    ? nearest(labelled, label, (item) => item.label, NEAREST)
    : labelled.filter(({ node }) => (role ? node.role === role : isControl(node))).slice(0, NEAREST);
  const looksLikeSelector =
    /["[]/.test(selector.text) || ROLES.some((name) => selector.text.startsWith(`${name} `));
  const meant = selector.bare && ROLES.find((name) => name.toLowerCase() === selector.text.toLowerCase());
  const hint = meant
    ? `It was taken as a label. The role is spelt: ${meant}`
    : selector.bare && looksLikeSelector
      ? 'It is no selector as a whole, so it was taken as a label. A selector looks like: button "Save" [focused]'
      : "Observe the app to see what it shows.";
  return new DesktopError(
    "ELEMENT_NOT_FOUND",
    `Nothing matches ${spell(selector)}.`,
    hint,
    candidatesOf(items, near),
  );
}

/** For each of the first few of `some`, a selector that picks it alone among `items`. */
export function candidatesOf(items: Item[], some: Item[]): string[] {
  return some.slice(0, LISTED).map((item) => {
    const { role } = item.node;
    const alike = matchesOf(items, { steps: [{ ...labelStep("", role), label: item.label || undefined }] });
    const name = nameOf({ role, label: item.label });
    return alike.length > 1 ? `${name} [nth=${alike.indexOf(item) + 1}]` : name;
  });
}

/** A selector as a message shows it. */
export function spell({ text, bare }: Selector): string {
  return bare || /\p{C}/u.test(text) ? quote(text) : text;
}
