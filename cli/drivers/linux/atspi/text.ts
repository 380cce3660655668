import { LIMITS } from "../../../protocol/limits.ts";
import type { TextRange } from "../../../protocol/results.ts";
import type { TextContent } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";
import { nativeRoleSet } from "./vocabulary.ts";

/** Stands in a text for a child, such as a link or a paragraph. */
export const EMBEDDED = "\ufffc";

const BLOCKS = nativeRoleSet(
  "paragraph",
  "section",
  "heading",
  "list",
  "list item",
  "block quote",
  "table row",
);
const MAX_NESTING = 16;

/** A stretch of one object's own text, from `start` to `end`, that lies at `at` in the whole. */
interface Piece {
  object: Accessible;
  own: string;
  start: number;
  end: number;
  at: number;
}

/** A field's text with that of its paragraphs and links in place, and a line break between blocks. */
export async function wholeText(
  field: Accessible,
  length: number,
): Promise<{ text: string; pieces: Piece[] }> {
  const pieces: Piece[] = [];
  let text = "";
  let isBreakDue = false;
  for (const part of await partsOf(field, length, MAX_NESTING)) {
    if (part === "break") isBreakDue = pieces.length > 0;
    else if (text.length < length) {
      if (isBreakDue) text += "\n";
      isBreakDue = false;
      pieces.push({ ...part, at: text.length });
      text += part.own.slice(part.start, part.end);
    }
  }
  return { text, pieces };
}

async function partsOf(
  object: Accessible,
  length: number,
  depth: number,
): Promise<(Omit<Piece, "at"> | "break")[]> {
  const own = await object.toolkit.ownText(object, length);
  if (own === undefined) return [];
  const runs = own.split(EMBEDDED);
  const inner = runs.slice(1).map(async (_, index) => {
    const child = depth > 0 ? await object.toolkit.embeddedAt(object, index) : undefined;
    const parts = child ? await partsOf(child, length, depth - 1) : [];
    if (!child || !BLOCKS.has(await child.role()))
      return parts.filter((part) => part === "break" || part.end > part.start);
    // A line break at the end of a block only keeps that block open.
    const last = parts.at(-1);
    if (typeof last === "object" && last.own[last.end - 1] === "\n") last.end--;
    return ["break" as const, ...parts, "break" as const];
  });
  const embedded = await Promise.all(inner);
  let start = 0;
  return runs.flatMap((run, index) => {
    const piece = { object, own, start, end: start + run.length };
    start = piece.end + 1;
    return [...(run || runs.length === 1 ? [piece] : []), ...(embedded[index] ?? [])];
  });
}

export async function readText(object: Accessible, maxLength: number): Promise<TextContent | null> {
  const whole = await ((await object.toolkit.isPassword(object))
    ? bulletsOf(object)
    : wholeText(object, maxLength + 1));
  if (whole.pieces.length === 0) return null;
  const cut = whole.text.length > maxLength;
  const text = cut ? whole.text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "") : whole.text;
  const selection = await selectionIn(whole.pieces, text.length);
  return { text, selection, cut: cut || undefined };
}

/** A password is never asked for, only its length. */
async function bulletsOf(object: Accessible): Promise<{ text: string; pieces: Piece[] }> {
  const count = await object.get<number>("Text", "CharacterCount");
  const text = "•".repeat(Math.min(Math.max(count ?? 0, 0), LIMITS.readLength));
  return {
    text,
    pieces: count === undefined ? [] : [{ object, own: text, start: 0, end: text.length, at: 0 }],
  };
}

async function selectionIn(pieces: Piece[], length: number): Promise<TextRange | undefined> {
  const marked = pieces.map(async ({ object, own, start, end, at }) => {
    const [count, caret = -1] = await Promise.all([
      object.ask<number>("Text", "GetNSelections"),
      object.get<number>("Text", "CaretOffset"),
    ]);
    const ends = count ? await object.askAll<[number, number]>("Text", "GetSelection", "i", 0) : undefined;
    const [from, to] = object.toolkit
      .selectionOf(object, own, caret, ends)
      .map((offset) => unitsAt(object, own, offset));
    if (from === undefined || to === undefined || (pieces.length > 1 && (to < start || from > end)))
      return [];
    const inWhole = (offset: number): number =>
      Math.min(at + Math.min(Math.max(offset, start), end) - start, length);
    return [{ from: inWhole(from), to: inWhole(to) }];
  });
  const marks = (await Promise.all(marked)).flat();
  const selected = marks.filter(({ from, to }) => to > from);
  const [first, last] = selected.length > 0 ? [selected[0], selected.at(-1)] : [marks.at(-1), marks.at(-1)];
  return first && last && { location: first.from, length: last.to - first.from };
}

/** Turns one of the toolkit's offsets into UTF-16 units. */
export function unitsAt(object: Accessible, text: string, offset: number): number {
  if (object.toolkit.countsUtf16) return Math.min(offset, text.length);
  let units = 0;
  for (let left = offset; left > 0 && units < text.length; left--) {
    units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  }
  return units;
}

/** Turns UTF-16 units into one of the toolkit's offsets. */
export function offsetAt(object: Accessible, text: string, units: number): number {
  return object.toolkit.countsUtf16 ? units : [...text.slice(0, units)].length;
}

/** The object that holds a range of a field's whole text, and the range in its offsets. Undefined if no one object does. */
export async function locateRange(field: Accessible, { location, length }: TextRange) {
  const { pieces } = await wholeText(field, location + length + 1);
  const piece = pieces.find(({ at, start, end }) => at <= location && location + length <= at + end - start);
  if (!piece) return undefined;
  const { object, own, start, at } = piece;
  const offsetOf = (units: number): number => offsetAt(object, own, start + units - at);
  return { object, start: offsetOf(location), end: offsetOf(location + length) };
}
