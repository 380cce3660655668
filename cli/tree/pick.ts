import { distance } from "fastest-levenshtein";
import { DesktopError } from "../protocol/errors.ts";
import type { Node } from "../protocol/model.ts";
import type { Rect } from "../protocol/results.ts";
import { ancestorsOf, type Item, insideOf, isControl, isEntry } from "./items.ts";
import { nearest } from "./labels.ts";
import { matchesOf } from "./match.ts";
import { meantMatches, spellingHint } from "./misspelling.ts";
import { labelStep, type Selector } from "./selector.ts";
import { nameOf, quote } from "./spelling.ts";

const LISTED = 20;
const NEAREST = 5;
/** A field is looked for among this many items after its caption. */
export const COLUMN_REACH = 32;
/** Labels that differ in more than this share of their letters have nothing to do with each other. */
const UNLIKE = 0.6;

/** Whether a verb can act on a node, as `type` can on a field. */
export type Intent = (node: Node) => boolean;

/** The matches that a verb can act on, else the fields that the matches lead to, else the matches. */
export function matchesFor(items: Item[], selector: Pick<Selector, "steps">, intent?: Intent): Item[] {
  const matches = matchesOf(items, selector);
  if (!intent) return matches;
  // A position counts all matches, as `find` lists them.
  const fitting = selector.steps.at(-1)?.nth
    ? matches.filter(({ node }) => intent(node))
    : matchesOf(items, selector, intent);
  if (fitting.length > 0) return fitting;
  const fields = new Set(matches.slice(0, LISTED).flatMap((match) => fieldFor(items, match, intent) ?? []));
  return fields.size > 0 ? [...fields] : matches;
}

/** The only field inside a wrapper, or a caption's field if that has no name of its own. */
function fieldFor(items: Item[], match: Item, intent: Intent): Item | undefined {
  const inside = insideOf(items, [match]);
  const fields = inside.filter(({ node }) => intent(node));
  const outermost = fields.filter(({ parent }) => !parent || !fields.includes(parent));
  if (outermost.length > 0) return outermost.length === 1 && match.parent ? outermost[0] : undefined;
  const following = items
    .slice(items.indexOf(match) + inside.length + 1)
    // A page lists a wrapper that listens for clicks.
    .filter(({ silent, label, node }) => !silent && (label || node.role !== "group" || intent(node)));
  const next = besideIn(following.slice(0, COLUMN_REACH), match) ?? following[0];
  if (match.node.role !== "staticText" || !next || !intent(next.node) || next.node.labelledBy)
    return undefined;
  // A combo box is often named after its icon or its value.
  return !next.node.name || next.node.role === "comboBox" ? next : undefined;
}

/** What stands next on a caption's line. A form may list a column of captions first, and their fields after. */
function besideIn(following: Item[], { node: { bounds: caption } }: Item): Item | undefined {
  if (!caption) return undefined;
  const end = following.findIndex(({ node }) => node.role !== "staticText" && !isControl(node));
  const middle = caption.y + caption.height / 2;
  const isBeside = (rect?: Rect): boolean =>
    rect !== undefined && rect.x > caption.x && rect.y <= middle && middle < rect.y + rect.height;
  const beside = following.slice(0, end < 0 ? undefined : end).find(({ node }) => isBeside(node.bounds));
  // A field below the caption, and no further right, is its own whatever stands beside it.
  const below = following[0]?.node;
  const isBelow =
    below?.bounds &&
    isControl(below) &&
    below.bounds.y > middle &&
    below.bounds.x < caption.x + caption.width;
  return isBelow ? undefined : beside;
}

/**
 * What is in a modal dialog wins over what is behind it. Then a control wins over an entry, an entry
 * over plain text, and an entry over the entries that hold it.
 */
export function preferred(all: Item[]): Item[] {
  const inDialog = all.filter((item) => [item, ...ancestorsOf(item)].some(({ node }) => node.modal));
  const matches = inDialog.length > 0 ? inDialog : all;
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
  if (others.length === 0) return unlessDoubtful(items, first, selector);
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    `${others.length + 1} elements match ${spell(selector)}.`,
    "Use a selector that picks one alone.",
    candidatesOf(items, [first, ...others]),
  );
}

/** Refuses text read from pixels if it, or a text that may be the same, is doubtful. `[nth=N]` overrides that. */
function unlessDoubtful(items: Item[], match: Item, selector: Selector): Item {
  const { nth, states = [] } = selector.steps.at(-1) ?? {};
  const doubtful =
    match.node.ocr && !nth && !states.includes("doubtful") ? misreadingsOf(items, match.label) : [];
  if (doubtful.length === 0) return match;
  const candidates = candidatesOf(items, [...new Set([match, ...doubtful])]);
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    `The pixels do not show for certain which text is ${spell(selector)}.`,
    "Look at: desktop observe APP --screenshot shot.png --annotate. Then give a candidate or an element id.",
    candidates.map((each) => (/\[nth=\d+\]$/.test(each) ? each : `${each} [nth=1]`)),
  );
}

export function noMatch(items: Item[], selector: Selector, place = "the snapshot"): DesktopError {
  return new DesktopError(
    "ELEMENT_NOT_FOUND",
    `Nothing matches ${spell(selector)} in ${place}.`,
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
export function spell({ text, bare, within }: Selector): string {
  const own = bare || /\p{C}/u.test(text) ? quote(text) : text;
  return within ? `${own} within ${spell(within)}` : own;
}

/** The share of its letters that an engine may get wrong in a doubtful reading. */
const MISREAD = 0.25;

/** The doubtful readings of pixels that may in truth be this label. */
export function misreadingsOf(items: Item[], label = ""): Item[] {
  const wanted = label.toLowerCase();
  const edits = Math.min(Math.max(wanted.length * MISREAD, 1), wanted.length - 1);
  return items.filter(
    (item) => item.node.ocr === "doubtful" && distance(wanted, item.label.toLowerCase()) <= edits,
  );
}
