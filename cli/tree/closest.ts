import { distance } from "fastest-levenshtein";

const letters = (word: string): string => [...word].sort().join("");

/** The word that a slip of the fingers, or an abbreviation, most likely stands for. */
export function closest(
  typed: string,
  words: readonly string[],
  slips = typed.length < 6 ? 1 : 2,
): string | undefined {
  const lower = typed.toLowerCase();
  if (!lower || lower.length > 64) return undefined;
  const editsTo = (word: string): number => {
    const edits = distance(lower, word);
    // Two neighbours swapped are one slip.
    return edits === 2 && letters(word) === letters(lower) ? 1 : edits;
  };
  const [nearest] = words
    .map((word) => ({ word, edits: editsTo(word.toLowerCase()) }))
    .filter(({ edits }) => edits <= slips)
    .sort((a, b) => a.edits - b.edits);
  return nearest?.word ?? words.find((word) => word.toLowerCase().startsWith(lower));
}
