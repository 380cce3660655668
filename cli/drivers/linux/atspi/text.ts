import type { TextRange } from "../../../protocol/results.ts";
import type { TextContent } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";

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
  const [whole, offsets] = await Promise.all([startOfText(object, maxLength + 1), selectionOf(object)]);
  if (whole === undefined) return null;
  const cut = whole.length > maxLength;
  const text = cut ? whole.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "") : whole;
  const [start, end] = offsets?.map((offset) => unitsAt(object, text, offset)) ?? [];
  const selection =
    start === undefined || end === undefined ? undefined : { location: start, length: end - start };
  return { text, ...(selection && { selection }), ...(cut && { cut }) };
}

async function selectionOf(object: Accessible): Promise<number[] | undefined> {
  const [count, caret = -1] = await Promise.all([
    object.ask<number>("Text", "GetNSelections"),
    object.get<number>("Text", "CaretOffset"),
  ]);
  const ends = count ? await object.askAll<[number, number]>("Text", "GetSelection", "i", 0) : undefined;
  if (ends && ends[0] !== ends[1]) return ends.toSorted((a, b) => a - b);
  return caret < 0 ? undefined : [caret, caret];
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
