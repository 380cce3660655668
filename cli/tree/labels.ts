import { distance } from "fastest-levenshtein";

const COMPARED_LENGTH = 64;

/** Text as a person sees it: without the invisible marks that set its direction or allow a line break. */
export function visibleText(text: string): string {
  return text
    .replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g, "")
    .normalize("NFC");
}

/** Without letter case, extra spaces, typographic quotes, or a trailing ellipsis, colon or star. `x²` stays apart from `x2`. */
function looseLabel(label: string): string {
  const folded = visibleText(label)
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/…/g, "...")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
  return folded.replace(/(\.\.\.|[:：]? ?\*|(\* ?)?[:：])$/, "").trimEnd() || folded;
}

/** Whether `text` has this label, loosely, as some of its words. */
export function mentions(text: string, label: string): boolean {
  const words = (all: string): string =>
    ` ${looseLabel(all)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  return words(text).includes(words(label)) || words(label) === "  ";
}

/** Those with exactly this label or, failing that, loosely this label. Never a substring. */
export function withLabel<T>(things: T[], wanted: string, labelsOf: (thing: T) => string[]): T[] {
  const exact = things.filter((thing) => labelsOf(thing).includes(wanted));
  if (exact.length > 0) return exact;
  const loose = looseLabel(wanted);
  return things.filter((thing) => labelsOf(thing).some((label) => looseLabel(label) === loose));
}

/** The things whose labels are most like `wanted`. A difference runs from 0, for the same, to 1. */
export function nearest<T>(
  things: T[],
  wanted: string,
  labelOf: (thing: T) => string,
  count: number,
  mostDifference = Number.POSITIVE_INFINITY,
): T[] {
  const target = looseLabel(wanted).slice(0, COMPARED_LENGTH);
  const difference = (thing: T): number => {
    const label = labelOf(thing).slice(0, COMPARED_LENGTH).toLowerCase();
    const edits = distance(target, label) / Math.max(target.length, label.length, 1);
    return label.includes(target) ? edits / 4 : edits;
  };
  return things
    .map((thing) => ({ thing, difference: difference(thing) }))
    .filter(({ difference }) => difference <= mostDifference)
    .sort((a, b) => a.difference - b.difference)
    .slice(0, count)
    .map(({ thing }) => thing);
}

const letters = (word: string): string => [...word].sort().join("");

/** The word that a typo, or an abbreviation, most likely stands for. */
export function closest(
  typed: string,
  words: readonly string[],
  mostTypos = typed.length < 6 ? 1 : 2,
): string | undefined {
  const lower = typed.toLowerCase();
  if (!lower || lower.length > 64) return undefined;
  const editsTo = (word: string): number => {
    const edits = distance(lower, word);
    // Two neighbours swapped are one typo.
    return edits === 2 && letters(word) === letters(lower) ? 1 : edits;
  };
  const [nearest] = words
    .map((word) => ({ word, edits: editsTo(word.toLowerCase()) }))
    .filter(({ edits }) => edits <= mostTypos)
    .sort((a, b) => a.edits - b.edits);
  return nearest?.word ?? words.find((word) => word.toLowerCase().startsWith(lower));
}
