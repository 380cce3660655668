import type { Chord } from "../../protocol/chords.ts";
import type { Point } from "../../protocol/results.ts";
import type { Modifier } from "../../protocol/vocabulary.ts";
import { type InputEvent, unsupported } from "../driver.ts";
import type { KeyboardLayout, NativeEvent } from "./runtime.ts";

/** Key codes are positions on the keyboard. These keys mean the same in every layout. */
// biome-ignore format: a table
const KEY_CODES = new Map([
  ["enter", 36], ["tab", 48], ["space", 49], ["backspace", 51], ["escape", 53], ["capslock", 57], ["numlock", 71],
  ["menu", 110], ["insert", 114], ["home", 115], ["pageup", 116], ["delete", 117], ["end", 119], ["pagedown", 121],
  ["left", 123], ["right", 124], ["down", 125], ["up", 126],
  ["f1", 122], ["f2", 120], ["f3", 99], ["f4", 118], ["f5", 96], ["f6", 97], ["f7", 98], ["f8", 100],
  ["f9", 101], ["f10", 109], ["f11", 103], ["f12", 111], ["f13", 105], ["f14", 107], ["f15", 113],
  ["f16", 106], ["f17", 64], ["f18", 79], ["f19", 80], ["f20", 90],
  // Where macOS puts these keys of a PC keyboard.
  ["printscreen", 105], ["scrolllock", 107], ["pause", 113],
]);

export const KEY_NAMES = new Map([...KEY_CODES].reverse().map(([name, code]) => [code, name]));

/** `flag` is the modifier's bit of `CGEventFlags`. */
export const MODIFIER_KEYS: Record<Modifier, { code: number; flag: number }> = {
  command: { code: 55, flag: 1 << 20 },
  control: { code: 59, flag: 1 << 18 },
  option: { code: 58, flag: 1 << 19 },
  shift: { code: 56, flag: 1 << 17 },
};

const NUMERIC_PAD = 1 << 21;
const FUNCTION = 1 << 23;

/** A real keyboard sets these with some keys, and system shortcuts such as control+left need them. */
function flagsOfKey(key: string): number {
  if (["left", "right", "up", "down"].includes(key)) return NUMERIC_PAD | FUNCTION;
  return /^(f\d+|home|end|pageup|pagedown|delete|insert)$/.test(key) ? FUNCTION : 0;
}

/** macOS drops what a key event carries past this many UTF-16 units. */
const EVENT_UNITS = 20;
export const LINES_PER_NOTCH = 3;
/** Codes of the keypad, whose digits and signs are not those that shortcuts mean. */
const KEYPAD = { first: 65, last: 92 };

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

export const needsLayout = ({ type }: InputEvent): boolean => type === "chord" || type === "text";

export function nativeEvents(event: InputEvent, layout: KeyboardLayout): NativeEvent[] {
  switch (event.type) {
    case "move":
      return [{ move: { at: event.at } }];
    case "button":
      return [
        { move: { at: event.at } },
        { button: { button: event.button, down: event.down, clicks: 1, at: event.at } },
      ];
    case "click": {
      const { at, button, count, modifiers = [] } = event;
      const click = (clicks: number, flags: number): NativeEvent[] =>
        [true, false].map((down) => ({ button: { button, down, clicks, at, flags } }));
      const all = (flags: number): NativeEvent[] =>
        Array.from({ length: count }, (_, index) => click(index + 1, flags)).flat();
      return [{ move: { at } }, ...holding(modifiers, all)];
    }
    case "wheel":
      return [{ move: { at: event.at } }, ...notches(event)];
    case "chord":
      return chord(event, layout);
    case "text":
      return [...graphemes.segment(event.text)].flatMap(({ segment }) => typed(segment, layout));
  }
}

/** A positive wheel event scrolls up and left. */
function notches({ at, dx, dy }: { at: Point; dx: number; dy: number }): NativeEvent[] {
  const lines = (amount: number, index: number): number =>
    index < Math.abs(amount) ? -Math.sign(amount) * LINES_PER_NOTCH : 0;
  return Array.from({ length: Math.max(Math.abs(dx), Math.abs(dy)) }, (_, index) => ({
    wheel: { at, dx: lines(dx, index), dy: lines(dy, index) },
  }));
}

function codeOf(character: string, keys: string[]): number | undefined {
  const code = keys.findIndex(
    (key, code) => key === character && (code < KEYPAD.first || code > KEYPAD.last),
  );
  return code < 0 ? undefined : code;
}

function stroke(code: number, flags: number, text?: string): NativeEvent[] {
  return [true, false].map((down) => ({ key: { code, down, flags, text } }));
}

/** The modifiers go down and up as keys of their own, which leaves the system with none held. */
function holding(modifiers: Modifier[], events: (flags: number) => NativeEvent[], flags = 0): NativeEvent[] {
  const [first, ...rest] = modifiers;
  if (!first) return events(flags);
  const { code, flag } = MODIFIER_KEYS[first];
  return [
    { key: { code, down: true, flags: flags | flag } },
    ...holding(rest, events, flags | flag),
    { key: { code, down: false, flags } },
  ];
}

function chord({ key, modifiers }: Chord, layout: KeyboardLayout): NativeEvent[] {
  const named = KEY_CODES.get(key);
  if (named !== undefined) return holding(modifiers, (flags) => stroke(named, flags | flagsOfKey(key)));
  if (modifiers.length === 0) return typed(key, layout);
  const press = (code: number, held: Modifier[]): NativeEvent[] =>
    holding(held, (flags) => stroke(code, flags));
  // Some layouts, such as Russian and Dvorak-QWERTY, change while Command is down.
  const direct = codeOf(key, modifiers.includes("command") ? layout.command : layout.plain);
  if (direct !== undefined) return press(direct, modifiers);
  const shifted = codeOf(key, layout.shift);
  if (shifted !== undefined) return press(shifted, [...new Set<Modifier>([...modifiers, "shift"])]);
  const latin = codeOf(key, layout.latin);
  if (latin !== undefined) return press(latin, modifiers);
  throw unsupported(
    `No key of the current keyboard layout types ${JSON.stringify(key)}.`,
    "Switch to a layout that has it, or use the app's menu.",
  );
}

/** The event carries its text. It also has the right key where there is one, as some apps read only that. */
function typed(grapheme: string, layout: KeyboardLayout): NativeEvent[] {
  const named = /^[\r\n]+$/.test(grapheme) ? "enter" : grapheme === "\t" && "tab";
  if (named) return chord({ key: named, modifiers: [] }, layout);
  if (grapheme.length > EVENT_UNITS) return [...grapheme].flatMap((character) => stroke(0, 0, character));
  const plain = codeOf(grapheme, layout.plain);
  const shifted = plain === undefined ? codeOf(grapheme, layout.shift) : undefined;
  if (shifted === undefined) return stroke(plain ?? 0, 0, grapheme);
  return holding(["shift"], (flags) => stroke(shifted, flags, grapheme));
}
