import type { GreyImage, Reading } from "../../drivers/driver.ts";
import { inkOf } from "./strips.ts";

/** What a cell of a monospaced line holds. Equal pixels give equal glyphs, and a blank cell gives "". */
export type Glyph = string;

export interface MonospacedReading extends Reading {
  glyphs?: Glyph[];
  /** Its line is too long to keep that pitch by chance. */
  isProven?: boolean;
}

type Vote = { glyph: Glyph; character: string; word: string; weight: number };

/** The share of a glyph's votes that overrules one reading of it, and the fewest words that they come from. */
const MAJORITY = { share: 0.65, words: 2 };
/** In pixels. A lower glyph is a sign, whose height above the baseline matters. */
const SMALLEST_LETTER = 5;

/** Cuts a strip into cells of this width. `baseline` tells a comma from an apostrophe. */
export function glyphsOf(strip: GreyImage, pitch: number, baseline: number): Glyph[] {
  const columns = inkOf(strip);
  /** Lowest for the offset of the grid that puts the ink in the middle of the cells. */
  const costOf = (phase: number): number =>
    columns.reduce((sum, rows, x) => sum + rows.length * (((x + phase) % pitch) - (pitch - 1) / 2) ** 4, 0);
  const [phase = 0] = Array.from({ length: pitch }, (_, index) => index).sort(
    (a, b) => costOf(a) - costOf(b),
  );
  const cells = Map.groupBy(columns, (_, x) => Math.floor((x + phase) / pitch));
  const glyphs = [...cells.values()].map((cell) => {
    const inked = cell.flat();
    const top = Math.min(...inked);
    const origin = Math.max(...inked) - top < SMALLEST_LETTER ? baseline : top;
    return cell
      .map((rows) => rows.map((y) => y - origin).join())
      .join(" ")
      .trim();
  });
  return glyphs.slice(glyphs.findIndex(Boolean), glyphs.findLastIndex(Boolean) + 1);
}

/**
 * Corrects monospaced text by its cells. They show where the spaces are and how many characters there are,
 * and a glyph is the same character wherever it stands. A reading that contradicts the cells,
 * and cannot be corrected from them, becomes doubtful.
 */
export function reconciled<T extends MonospacedReading>(
  readings: T[],
  levels: { trusted: number; doubted: number },
): T[] {
  const votes = readings.flatMap(votesOf);
  const winners = new Map(
    [...Map.groupBy(votes, ({ glyph }) => glyph)].map(([glyph, own]) => [glyph, winnerOf(own)]),
  );
  return readings.map((reading) => {
    const { glyphs, isProven, confidence } = reading;
    if (!glyphs) return reading;
    const read = new Map(votesOf(reading).map(({ glyph, character }) => [glyph, character]));
    const inked = glyphs.filter(Boolean);
    const doubted = Math.min(confidence, levels.doubted);
    if (!inked.every((glyph) => winners.has(glyph)))
      return isProven ? { ...reading, confidence: doubted } : reading;
    const text = glyphs.map((glyph) => winners.get(glyph)?.character ?? " ").join("");
    if (inked.every((glyph) => winners.get(glyph)?.isSettled))
      return { ...reading, text, confidence: Math.max(confidence, levels.trusted) };
    const isBorneOut = inked.every((glyph) => {
      const winner = winners.get(glyph);
      return winner?.isSettled || winner?.character === read.get(glyph);
    });
    return { ...reading, text, confidence: isBorneOut ? confidence : doubted };
  });
}

function winnerOf(votes: Vote[]): { character: string; isSettled: boolean } {
  const tallies = [...Map.groupBy(votes, ({ character }) => character)].map(([character, all]) => {
    // A word that is repeated is misread in the same way each time, so it counts once.
    const words = [...Map.groupBy(all, ({ word }) => word).values()];
    return {
      character,
      words: words.length,
      weight: Math.sumPrecise(words.map(([first]) => first?.weight ?? 0)),
    };
  });
  const { character, words, weight } = tallies.reduce((a, b) => (b.weight > a.weight ? b : a));
  const total = Math.sumPrecise(tallies.map(({ weight }) => weight));
  return { character, isSettled: weight >= total * MAJORITY.share && words >= MAJORITY.words };
}

/** Each glyph with the character that was read for it, in those words where their numbers agree. */
function votesOf({ glyphs = [], text, confidence }: MonospacedReading): Vote[] {
  const words: Glyph[][] = [[]];
  for (const glyph of glyphs) {
    if (glyph) words.at(-1)?.push(glyph);
    else if (words.at(-1)?.length) words.push([]);
  }
  const all = [...text.replaceAll(" ", "")];
  const fits = all.length === words.flat().length;
  const texts = fits
    ? words.map(({ length }) => all.splice(0, length))
    : text.split(" ").map((word) => [...word]);
  if (texts.length !== words.length) return [];
  const weight = confidence ** 2;
  return words.flatMap((cells, index) => {
    const characters = texts[index] ?? [];
    if (characters.length !== cells.length) return [];
    const word = characters.join("");
    return characters.map((character, at) => ({ glyph: cells[at] ?? "", character, word, weight }));
  });
}
