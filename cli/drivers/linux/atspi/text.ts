import type { TextRange } from "../../../protocol/results.ts";
import type { TextContent } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";

export async function readText(object: Accessible, maxLength: number): Promise<TextContent | null> {
  const [secret, hasText] = await Promise.all([object.toolkit.isPassword(object), object.implements("Text")]);
  if (secret || !hasText) return null;
  const [whole, marks] = await Promise.all([object.text(maxLength + 1), marksOf(object)]);
  if (whole === undefined) return null;
  const cut = whole.length > maxLength;
  const text = cut ? whole.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "") : whole;
  const [start, end] = object.toolkit
    .selectionOf(object, text, marks.caret, marks.ends)
    .map((offset) => unitsAt(object, text, offset));
  const selection =
    start === undefined || end === undefined ? undefined : { location: start, length: end - start };
  return { text, ...(selection && { selection }), ...(cut && { cut }) };
}

async function marksOf(object: Accessible): Promise<{ caret: number; ends?: number[] }> {
  const [count, caret = -1] = await Promise.all([
    object.ask<number>("Text", "GetNSelections"),
    object.get<number>("Text", "CaretOffset"),
  ]);
  const ends = count ? await object.askAll<[number, number]>("Text", "GetSelection", "i", 0) : undefined;
  return { caret, ends };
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

export async function offsetsOf(object: Accessible, { location, length }: TextRange): Promise<number[]> {
  const ends = [location, location + length];
  if (object.toolkit.countsUtf16) return ends;
  const text = (await object.text(location + length)) ?? "";
  return ends.map((end) => end - (text.slice(0, end).match(/[\ud800-\udbff]/g)?.length ?? 0));
}
