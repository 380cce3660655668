import { DesktopError } from "../protocol/errors.ts";
import { ancestorsOf, type Item, isControl, isEntry } from "./items.ts";
import { nearest } from "./labels.ts";
import { matchesOf } from "./match.ts";
import { meantMatches, spellingHint } from "./misspelling.ts";
import { labelStep, type Selector } from "./selector.ts";
import { nameOf, quote } from "./spelling.ts";

const LISTED = 20;
const NEAREST = 5;
/** Labels that differ in more than this share of their letters have nothing to do with each other. */
const UNLIKE = 0.6;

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
  return new DesktopError(
    "ELEMENT_NOT_FOUND",
    `Nothing matches ${spell(selector)}.`,
    (selector.bare && spellingHint(items, selector.text)) || "Observe the app to see what it shows.",
    candidatesOf(items, alternativesTo(items, selector)),
  );
}

/** What was probably meant, else the labels that resemble the one asked for, else elements of its kind. */
function alternativesTo(items: Item[], { steps, bare, text }: Selector): Item[] {
  const meant = bare ? meantMatches(items, text) : [];
  if (meant.length > 0) return meant.slice(0, NEAREST);
  const { label, role } = steps.at(-1) ?? {};
  const inside = items.filter((item) => item.parent);
  const labelled = inside.filter((item) => item.label);
  const alike = label ? nearest(labelled, label, (item) => item.label, NEAREST, UNLIKE) : [];
  if (alike.length > 0) return alike;
  // The menu bar comes first in most windows, and is rarely what was meant.
  return inside
    .filter(({ node, parent }) =>
      role ? node.role === role : isControl(node) && parent?.node.role !== "menuBar",
    )
    .slice(0, NEAREST);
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
