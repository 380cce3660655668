import { LIMITS } from "../../../protocol/limits.ts";
import type { Node } from "../../../protocol/model.ts";
import type { Rect } from "../../../protocol/results.ts";
import type { Accessible } from "./accessible.ts";
import { hasArea, onScreen, type Placed, place } from "./place.ts";
import { EMBEDDED, offsetAt } from "./text.ts";
import { nativeRoleSet } from "./vocabulary.ts";
import { type Element, elementFromNode } from "./walk.ts";

/**
 * Firefox and WebKit keep the text around a link in the paragraph itself. Each such run is made an element, as
 * it is in Chromium. Its ref names the paragraph and the number of children before it.
 */
export const RUN_MARK = /^#T(\d+)$/;

const SPANS = nativeRoleSet("section", "static");

export interface Run {
  number: number;
  text: string;
  /** In the toolkit's offsets. */
  start: number;
  end: number;
}

/** The children of an element with the runs of its text between them, or undefined if it has no words of its own. */
export async function withRuns({ object, toolkit }: Placed): Promise<(Accessible | Run)[] | undefined> {
  const own = toolkit.keepsTextInElements ? await toolkit.ownText(object, LIMITS.readLength) : undefined;
  if (!own?.replaceAll(EMBEDDED, "").trim()) return undefined;
  const children = await object.children();
  const copies = await Promise.all(children.map((child) => toolkit.copyInParent?.(child)));
  const parts: (Accessible | Run)[] = [];
  let from = 0;
  const addRun = (number: number, to: number): void => {
    const text = own.slice(from, to).replaceAll(EMBEDDED, "").replace(/\n+$/, "");
    if (text)
      parts.push({ number, text, start: offsetAt(object, own, from), end: offsetAt(object, own, to) });
  };
  children.forEach((child, index) => {
    const next = own.indexOf(EMBEDDED, from);
    const copy = copies[index] ?? "";
    const copyAt = copy ? own.indexOf(copy, from) : -1;
    const [at, length] = copyAt >= 0 && (next < 0 || copyAt <= next) ? [copyAt, copy.length] : [next, 1];
    if (at >= 0) {
      addRun(index, at);
      from = at + length;
    }
    parts.push(child);
  });
  addRun(children.length, own.length);
  return parts;
}

async function boundsOfRange({ object, transform }: Placed, start: number, end: number): Promise<Rect> {
  const box = await object.askAll<number[]>("Text", "GetRangeExtents", "iiu", start, end, 0);
  const [x = 0, y = 0, width = 0, height = 0] = box ?? [];
  return onScreen({ x, y, width, height }, transform);
}

/** Where an element's text is drawn, if it holds nothing else but a bullet. */
export async function boundsOfWords(placed: Placed): Promise<Rect | undefined> {
  const { object, toolkit, role } = placed;
  const text = (await toolkit.ownText(object)) ?? "";
  const words = role === "list item" ? withoutBullet(text).replace(/^\ufffc(?=.)/, "") : text;
  // A span that listens for the pointer may have an object of its own.
  const only = words.trim() === EMBEDDED ? (await object.fewChildren()).at(-1) : undefined;
  if (only && SPANS.has(await only.role())) return (await place(only, placed))?.bounds;
  if (!words.trim() || words.includes(EMBEDDED)) return undefined;
  // A bullet that is only a mark has no offset.
  const start = text.startsWith(EMBEDDED) ? 0 : text.length - words.length;
  return boundsOfRange(placed, start, start + offsetAt(object, words, words.length));
}

export async function runElement(holder: Placed, { number, text, start, end }: Run): Promise<Element> {
  const { object, toolkit, visibility, enabled, transform, loading, role } = holder;
  const bounds = await boundsOfRange(holder, start, end);
  const name = role === "list item" && start === 0 ? withoutBullet(text) : text;
  const node: Node = {
    ref: `${object.ref}#T${number}`,
    role: "staticText",
    nativeRole: "static",
    name: name.slice(0, LIMITS.valueLength + 1),
    inline: true,
    visibility,
    enabled,
    ...(hasArea(bounds) &&
      !(await toolkit.misplacesText?.(object, end - 1, bounds.height / transform.scale)) && { bounds }),
    ...(loading && { loading }),
  };
  return elementFromNode(node);
}

export async function runNumbered(holder: Placed, number: number): Promise<Run | undefined> {
  return (await withRuns(holder))?.find((part): part is Run => "number" in part && part.number === number);
}

export const withoutBullet = (text: string): string => text.replace(/^[•◦▪■] /, "");
