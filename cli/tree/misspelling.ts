import { ROLES } from "../protocol/vocabulary.ts";
import { orElse } from "../system/failures.ts";
import type { Item } from "./items.ts";
import { closest } from "./labels.ts";
import { matchesOf } from "./match.ts";
import { ATTRIBUTES, invalidSelector, parseSelector, type Selector, STATES } from "./selector.ts";
import { quote } from "./spelling.ts";

const AS_LABEL = "It was taken as a label.";

/** For text that matched nothing as a label: how to write the selector that it seems to be. */
export function spellingHint(items: Item[], text: string): string | undefined {
  const isMeant = !roleLike(text) && meantMatches(items, text).length > 0;
  const hint = isMeant ? `Did you mean: ${repaired(text)}` : mistakeIn(text);
  return hint && `${AS_LABEL} ${hint}`;
}

/** For a selector that matched nothing. If it was mistyped, that says nothing about the app. */
export function assertWellSpelt(items: Item[], { text, bare, within }: Selector): void {
  if (within) assertWellSpelt([], within);
  const hint = bare && spellingHint(items, text);
  if (!hint) return;
  throw invalidSelector(
    `Nothing has the label ${quote(text)}, and it looks like a mistyped selector. If it is a label, put it in double quotes.`,
    hint,
  );
}

/** What is wrong with text that seems meant as a selector. Undefined where it reads as a plain label. */
function mistakeIn(text: string): string | undefined {
  const outsideQuotes = text.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  // A word that stands where a role would: alone, or before a label, a pattern, a state or the next step.
  for (const [, word = ""] of outsideQuotes.matchAll(/(?:^|>)\s*([A-Za-z][A-Za-z_-]*)\s*(?=$|["/[>])/g)) {
    const isRoleLike = /^[a-z]/.test(word) && (word.length > 5 || word !== text);
    const role = roleLike(word) ?? (isRoleLike ? closest(word, ROLES) : undefined);
    if (role && role !== word) return `The role is spelt: ${role}`;
  }
  for (const [, name = "", isAttribute] of outsideQuotes.matchAll(/\[\s*([A-Za-z]+)\s*(?:\]|(=))/g)) {
    const names: readonly string[] = isAttribute ? ["nth", ...ATTRIBUTES, "row", "column"] : STATES;
    if (names.includes(name)) continue;
    const near = closest(name, names);
    const all = `A selector's ${isAttribute ? "attributes" : "states"} are: ${names.join(", ")}.`;
    return near ? `The nearest is ${near}. ${all}` : all;
  }
  const [first = ""] = text.trim().split(/[\s"[]/, 1);
  const startsLikeOne = /^[a-z]/.test(first) && (roleLike(first) || /^\s*\w+ ?["[]/.test(text));
  if (!startsLikeOne && !/^\s*(e\d+ |["[])/.test(text)) return undefined;
  return `A selector looks like: button "Save" [focused]. The roles are: ${ROLES.join(", ")}.`;
}

function roleLike(word: string): string | undefined {
  return ROLES.find((name) => name.toLowerCase() === word.toLowerCase().replace(/[ _-]/g, ""));
}

/** Undoes the usual mistakes: a whole line of the outline, a role's letter case, and quotes that the shell ate. */
function repaired(text: string): string {
  const line = text
    .trim()
    .replace(/^e\d+ /, "")
    .replace(/ = ".*"$/, "");
  const [word = ""] = line.split(" ", 1);
  const role = roleLike(word);
  if (!role) return line;
  const rest = line.slice(word.length).trim();
  const isSpelt = /^($|\[|>|\/.|".*")/.test(rest);
  return `${role} ${isSpelt ? rest : quote(rest.replace(/^["']|["']$/g, ""))}`.trim();
}

/** What the text would match with its mistakes undone. */
export function meantMatches(items: Item[], text: string): Item[] {
  // A guess that is itself invalid is no reason to change the error.
  return orElse([], () => {
    const selector = parseSelector(repaired(text));
    return selector.bare ? [] : matchesOf(items, selector);
  });
}
