import type { Modifier } from "../../protocol/vocabulary.ts";

/** Key codes are positions on the keyboard. These keys mean the same in every layout. */
// biome-ignore format: a table
export const KEY_CODES = new Map([
  ["enter", 36], ["tab", 48], ["space", 49], ["backspace", 51], ["escape", 53], ["capslock", 57], ["numlock", 71],
  ["menu", 110], ["insert", 114], ["home", 115], ["pageup", 116], ["delete", 117], ["end", 119], ["pagedown", 121],
  ["left", 123], ["right", 124], ["down", 125], ["up", 126],
  ["f1", 122], ["f2", 120], ["f3", 99], ["f4", 118], ["f5", 96], ["f6", 97], ["f7", 98], ["f8", 100],
  ["f9", 101], ["f10", 109], ["f11", 103], ["f12", 111], ["f13", 105], ["f14", 107], ["f15", 113],
  ["f16", 106], ["f17", 64], ["f18", 79], ["f19", 80], ["f20", 90],
  // Where macOS puts these keys of a PC keyboard.
  ["printscreen", 105], ["scrolllock", 107], ["pause", 113],
]);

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
export function flagsOfKey(key: string): number {
  if (["left", "right", "up", "down"].includes(key)) return NUMERIC_PAD | FUNCTION;
  return /^(f\d+|home|end|pageup|pagedown|delete|insert)$/.test(key) ? FUNCTION : 0;
}
