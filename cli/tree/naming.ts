import { LIMITS } from "../protocol/limits.ts";
import { ancestorsOf, type Item, isControl } from "./items.ts";
import { matchesOf } from "./match.ts";
import { COLUMN_REACH, type Intent, matchesFor, preferred } from "./pick.ts";
import { parseSelector } from "./selector.ts";
import { nameOf, quote } from "./spelling.ts";

/** A command would read these as an element id, a point or a flag, or a terminal would obey them. */
const UNFIT_ALONE = /^e\d+$|^[\d.\s-]+,[\d.\s-]+$|^-|^\s|\s$|[\p{C}\p{Zl}\p{Zp}]/u;
const ROW_TEXTS_TRIED = 4;
/** A longer text is a message that happens to stand before a field. */
const LONGEST_CAPTION = 40;

export interface NamingOptions {
  /** What the verb can act on, which narrows the matches as it does when the verb runs. */
  intent?: Intent;
  /** Never the label alone, which another window may have too. */
  withRole?: boolean;
  /** Another reading of the window, such as one with what is scrolled out of view. It must hold there too. */
  alsoIn?: Item[];
}

/** The shortest selector that picks `item` alone. A position comes last, since it changes most easily. */
export function selectorFor(items: Item[], item: Item, options: NamingOptions = {}): string | undefined {
  const { intent, alsoIn } = options;
  const { ref } = item.node;
  const picks = (text: string, among: Item[]): boolean => {
    if (text.length > LIMITS.selectorLength) return false;
    const found = preferred(matchesFor(among, parseSelector(text), intent));
    return found.length === 1 && found[0]?.node.ref === ref;
  };
  const twin = alsoIn?.find((other) => other.node.ref === ref && other.label === item.label);
  const widest = twin && alsoIn ? alsoIn : items;
  for (const text of namesOf(items, item, options))
    if (picks(text, items) && (widest === items || picks(text, widest))) return text;
  const name = nameOf({ role: item.node.role, label: item.label });
  // A browser's own controls differ from one set-up to the next.
  const isInPage = [...ancestorsOf(item)].some(({ node }) => node.role === "document");
  const counted = isInPage ? `document > ${name}` : name;
  const position = matchesOf(widest, parseSelector(counted)).indexOf(twin ?? item) + 1;
  const text = `${counted} [nth=${position}]`;
  return position > 0 && picks(text, widest) ? text : undefined;
}

function* namesOf(items: Item[], item: Item, { intent, withRole }: NamingOptions): Generator<string> {
  const { node, label, row } = item;
  const own = nameOf({ role: node.role, label });
  const around = [...ancestorsOf(item)];
  const rowRole = [item, ...around].find((each) => each.node.ref === row?.ref)?.node.role;
  const byRow = (rowRole ? (row?.texts ?? []) : [])
    .filter((text) => text !== label)
    .slice(0, ROW_TEXTS_TRIED)
    .map((text) => `${rowRole} ${quote(text)}${row?.ref === node.ref ? "" : ` > ${own}`}`);
  // The other rows have the same control, even if a list shows or holds only this one now.
  if (isControl(node) || !label) yield* byRow;
  if (label && !withRole) yield* labelAlone(label);
  if (!label && intent) {
    const index = items.indexOf(item);
    for (const { node: before, label: text } of items
      .slice(Math.max(index - COLUMN_REACH, 0), index)
      .reverse())
      if (before.role === "staticText" && text.length <= LONGEST_CAPTION) yield* labelAlone(text);
  }
  yield own;
  yield* byRow;
  const containers = around.filter(({ parent }) => parent);
  for (const { node: outer, label: outerLabel } of containers)
    if (outerLabel) yield `${nameOf({ role: outer.role, label: outerLabel })} > ${own}`;
  for (const { node: outer } of containers) yield `${outer.role} > ${own}`;
  for (const name of ["placeholder", "description", "identifier"] as const)
    if (node[name]) yield `${own} [${name}=${quote(node[name])}]`;
}

function labelAlone(label: string): string[] {
  return label && !UNFIT_ALONE.test(label) && parseSelector(label).bare ? [label] : [];
}
