import { ROLES } from "../protocol/vocabulary.ts";
import type { Item } from "./items.ts";
import { matchesOf } from "./match.ts";
import { ATTRIBUTES, parseSelector, STATES } from "./selector.ts";
import { quote } from "./spelling.ts";

const AS_LABEL = "It was taken as a label.";

/** For text that matched nothing as a label: how to write the selector that it seems to be. */
export function spellingHint(items: Item[], text: string): string | undefined {
  const role = roleLike(text);
  if (role) return `${AS_LABEL} The role is spelt: ${role}`;
  if (meantMatches(items, text).length > 0) return `${AS_LABEL} Did you mean: ${repaired(text)}`;
  const state = /\[(\w+)\]/.exec(text)?.[1];
  if (state && !STATES.some((name) => name === state))
    return `${AS_LABEL} A selector's states are: ${STATES.join(", ")}.`;
  const attribute = /\[(\w+)=/.exec(text)?.[1];
  if (attribute && !["nth", ...ATTRIBUTES].includes(attribute))
    return `${AS_LABEL} A selector's attributes are: nth, ${ATTRIBUTES.join(", ")}.`;
  if (/["[]/.test(text) || ROLES.some((name) => text.startsWith(`${name} `)))
    return `${AS_LABEL} A selector looks like: button "Save" [focused]`;
  return undefined;
}

function roleLike(word: string): string | undefined {
  return ROLES.find((name) => name.toLowerCase() === word.toLowerCase());
}

/** Undoes the usual slips: a whole line of the outline, a role's letter case, and quotes that the shell ate. */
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

/** What the text would match with its slips undone. */
export function meantMatches(items: Item[], text: string): Item[] {
  try {
    const selector = parseSelector(repaired(text));
    return selector.bare ? [] : matchesOf(items, selector);
  } catch {
    // A guess that is itself invalid is no reason to change the error.
    return [];
  }
}
