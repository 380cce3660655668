import type { TextRange } from "../../../protocol/results.ts";
import type { TextContent } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";
import type { Peer } from "./peer.ts";

export const EMBEDDED_OBJECT = "\ufffc";

const MASKS = ["●", "•", "*", "✱", "✽"];

/** The first `length` characters. Only Chromium takes an end beyond the text, and GTK4 takes no -1. */
export async function startOfText(object: Accessible, length: number): Promise<string | undefined> {
  const count = object.toolkit === "chromium" ? length : await object.get<number>("Text", "CharacterCount");
  if (count === undefined) return undefined;
  return count > 0 ? object.ask<string>("Text", "GetText", "ii", 0, Math.min(count, length)) : "";
}

export async function isPassword(object: Accessible): Promise<boolean> {
  const role = await object.role();
  if (object.toolkit !== "gtk4" || role !== "text") return role === "password text";
  if ((await object.states())?.has("multiLine")) return false;
  // A GTK4 entry that hides its text keeps the plain role and gives the text away. Only its layout is masked.
  const [firstShown = ""] = (await object.askAll<[string]>("Text", "GetStringAtOffset", "iu", 0, 3)) ?? [];
  return MASKS.some((mask) => firstShown !== "" && firstShown.replaceAll(mask, "") === "");
}

export async function readText(object: Accessible, maxLength: number): Promise<TextContent | null> {
  const [secret, hasText] = await Promise.all([isPassword(object), object.implements("Text")]);
  if (secret || !hasText) return null;
  const [whole, marks] = await Promise.all([startOfText(object, maxLength + 1), marksOf(object)]);
  if (whole === undefined) return null;
  const cut = whole.length > maxLength;
  const text = cut ? whole.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "") : whole;
  const [start, end] = selectionOf(object, text, marks).map((offset) => unitsAt(object, text, offset));
  const selection =
    start === undefined || end === undefined ? undefined : { location: start, length: end - start };
  return { text, ...(selection && { selection }), ...(cut && { cut }) };
}

interface Marks {
  caret: number;
  ends?: [number, number];
}

async function marksOf(object: Accessible): Promise<Marks> {
  const [count, caret = -1] = await Promise.all([
    object.ask<number>("Text", "GetNSelections"),
    object.get<number>("Text", "CaretOffset"),
  ]);
  const ends = count ? await object.askAll<[number, number]>("Text", "GetSelection", "i", 0) : undefined;
  return { caret, ends };
}

function selectionOf(object: Accessible, text: string, { caret, ends }: Marks): number[] {
  if (ends && object.toolkit === "chromium") return chromiumSelection(object, text, caret, ends);
  if (ends && ends[0] !== ends[1]) return ends.toSorted((a, b) => a - b);
  return caret < 0 ? [] : [caret, caret];
}

/** The selection that was last asked of each app, in code points. */
const asked = new WeakMap<Peer, { path: string; start: number; end: number }>();

export function noteSelection({ peer, path }: Accessible, start: number, end: number): void {
  asked.set(peer, { path, start, end });
}

/**
 * Chromium converts a selection to code points twice, and its caret once. Where that splits a surrogate pair
 * it gives 0 to 0, and the selection is known only if the caret is at the end of the one that we asked for.
 */
function chromiumSelection(object: Accessible, text: string, caret: number, ends: number[]): number[] {
  const [start = 0, end = 0] = ends.toSorted((a, b) => a - b);
  if (end === 0) {
    const last = asked.get(object.peer);
    return last?.path === object.path && last.end === caret ? [last.start, last.end] : [];
  }
  const undone = [start, end].map((offset) => unitsAt(object, text, offset));
  return caret !== end && undone.includes(caret) ? undone : [start, end];
}

/** Qt counts UTF-16 units, as we do. The others count code points. */
function unitsAt(object: Accessible, text: string, offset: number): number {
  if (object.toolkit === "qt") return Math.min(offset, text.length);
  let units = 0;
  for (let left = offset; left > 0 && units < text.length; left--) {
    units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  }
  return units;
}

export async function offsetsOf(object: Accessible, { location, length }: TextRange): Promise<number[]> {
  const ends = [location, location + length];
  if (object.toolkit === "qt") return ends;
  const text = (await startOfText(object, location + length)) ?? "";
  return ends.map((end) => end - (text.slice(0, end).match(/[\ud800-\udbff]/g)?.length ?? 0));
}
