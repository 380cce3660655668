import * as x11 from "x11";
import type { Modifier } from "../../../../protocol/vocabulary.ts";

const UNICODE = 0x1000000;
const F1 = 0xffbe;

// biome-ignore format: a table
const NAMED = new Map([
  ["enter", 0xff0d], ["\n", 0xff0d], ["tab", 0xff09], ["\t", 0xff09], ["space", 0x20], ["escape", 0xff1b],
  ["backspace", 0xff08], ["delete", 0xffff], ["insert", 0xff63],
  ["home", 0xff50], ["left", 0xff51], ["up", 0xff52], ["right", 0xff53], ["down", 0xff54],
  ["pageup", 0xff55], ["pagedown", 0xff56], ["end", 0xff57],
  ["menu", 0xff67], ["printscreen", 0xff61], ["pause", 0xff13],
  ["capslock", 0xffe5], ["numlock", 0xff7f], ["scrolllock", 0xff14],
  ...Array.from({ length: 20 }, (_, index) => [`f${index + 1}`, F1 + index] as const),
]);

export const NUM_LOCK = 0xff7f;
export const LEVEL_THREE = 0xfe03;

/** The left and right keys of each modifier, and its usual mask for a keymap that has neither. */
export const MODIFIER_KEYS: Record<Modifier, { keysyms: number[]; mask: number }> = {
  shift: { keysyms: [0xffe1, 0xffe2], mask: 0x01 },
  control: { keysyms: [0xffe3, 0xffe4], mask: 0x04 },
  option: { keysyms: [0xffe9, 0xffea], mask: 0x08 },
  command: { keysyms: [0xffeb, 0xffec], mask: 0x40 },
};

/** The keysym of a named key or of one character. */
export function keysymOf(key: string): number {
  const point = key.codePointAt(0) ?? 0;
  return NAMED.get(key) ?? (point < 0x100 ? point : UNICODE + point);
}

let legacy: Map<number, number> | undefined;

/** Layouts give many letters by keysyms older than Unicode. This is what `keysymOf` would call them. */
export function modernKeysym(keysym: number): number {
  if (keysym < 0x100 || keysym >= 0xfd00) return keysym;
  legacy ??= new Map(
    Object.values(x11.keySyms).flatMap(({ code, description }) => {
      // Two parentheses mark a match that is only rough.
      const character = /^\((.)\) /u.exec(description ?? "")?.[1];
      return code && character ? [[code, keysymOf(character)]] : [];
    }),
  );
  return legacy.get(keysym) ?? keysym;
}

const KEYPAD = { offset: 0xff80, multiply: 0xffaa, nine: 0xffb9, enter: 0xff8d, home: 0xff95 };
/** What the keypad's keys are without Num Lock, from Home on. */
const KEYPAD_MOVES = [
  "home",
  "left",
  "up",
  "right",
  "down",
  "pageup",
  "pagedown",
  "end",
  "",
  "insert",
  "delete",
];

export function characterOf(keysym: number): string | undefined {
  if (keysym >= KEYPAD.multiply && keysym <= KEYPAD.nine) return String.fromCharCode(keysym - KEYPAD.offset);
  const modern = modernKeysym(keysym);
  const point = modern < 0x100 ? modern : modern - UNICODE;
  return point >= 0x20 && point <= 0x10ffff ? String.fromCodePoint(point) : undefined;
}

/** The name that a chord gives it. */
export function nameOfKeysym(keysym: number): string | undefined {
  if (keysym === KEYPAD.enter) return "enter";
  return KEYPAD_MOVES[keysym - KEYPAD.home] || [...NAMED].find(([, each]) => each === keysym)?.[0];
}
