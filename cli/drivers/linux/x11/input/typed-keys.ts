import { DESKTOP_MODIFIERS, type Modifier } from "../../../../protocol/vocabulary.ts";
import type { KeyPress } from "../../../driver.ts";
import { type Keymap, keysymAt } from "./keymap.ts";
import { characterOf, MODIFIER_KEYS, nameOfKeysym } from "./keysyms.ts";

/** The accents of the dead keys, from `dead_grave` on. */
const FIRST_DEAD_KEY = 0xfe50;
const ACCENTS = [..."\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"];
const SPACING_ACCENTS = "`'^~¯˘˙\"°˝ˇ¸˛";
const UNKNOWN = "\ufffd";

export interface KeyboardState {
  mask: number;
  group: number;
}

export function modifiersIn(mask: number): Modifier[] {
  return DESKTOP_MODIFIERS.filter((modifier) => mask & MODIFIER_KEYS[modifier].mask);
}

/** Says what each key that a person presses means, as the app will read it. */
export class TypedKeys {
  /** The index of the accent that waits for its letter. */
  #dead: number | undefined;

  /** Undefined for a key that means nothing alone: a modifier, a dead key, a media key. */
  read(keymap: Keymap, keycode: number, { mask, group }: KeyboardState): KeyPress | undefined {
    if (keymap.modifiers.has(keycode)) return undefined;
    const modifiers = modifiersIn(mask);
    const keysym = keysymAt(keymap, keycode, group, mask);
    const plain = keysymAt(keymap, keycode, group, 0);
    const dead = this.#dead;
    this.#dead = ACCENTS[keysym - FIRST_DEAD_KEY] ? keysym - FIRST_DEAD_KEY : undefined;
    if (this.#dead !== undefined) return undefined;

    // A program that types may have borrowed a spare key, and given it back before we could look.
    const character = keysym === 0 ? UNKNOWN : characterOf(keysym);
    if (character && modifiers.every((held) => held === "shift"))
      return { key: character.toLowerCase(), modifiers, text: withAccent(character, dead) };
    const name = nameOfKeysym(keysym) ?? nameOfKeysym(plain);
    if (name) return { key: name, modifiers };
    // Under a layout of another script, shortcuts go by the first layout's letters.
    const key = characterOf(plain < 0x100 ? plain : keysymAt(keymap, keycode, 0, 0));
    return key ? { key: key.toLowerCase(), modifiers } : undefined;
  }
}

function withAccent(character: string, dead: number | undefined): string {
  if (dead === undefined) return character;
  return character === " " ? SPACING_ACCENTS.charAt(dead) : (character + ACCENTS[dead]).normalize("NFC");
}
