import { groupCount, type Keymap, keysymAt } from "./keymap.ts";
import { LEVEL_THREE, MODIFIER_KEYS, modernKeysym, NUM_LOCK } from "./keysyms.ts";

/** Codes below this belong to no physical key, and toolkits may drop them. */
const FIRST_REAL_KEYCODE = 9;

export const SHIFT = MODIFIER_KEYS.shift.mask;

export interface Stroke {
  keycode: number;
  group: number;
  /** The modifiers that select its level. */
  modifiers: number;
}

/** How to type each keysym on one keymap. */
export class Layout {
  /** Keycodes with no meaning, free to be lent one. */
  readonly spare: number[];
  readonly numLockMask: number;
  readonly #strokes = new Map<number, Stroke>();

  constructor(
    readonly keymap: Keymap,
    readonly group: number,
  ) {
    const keys = [...keymap.keys];
    this.spare = keys
      .filter(
        ([keycode, key]) =>
          keycode >= FIRST_REAL_KEYCODE && key.keysyms.length === 0 && !keymap.modifiers.has(keycode),
      )
      .map(([keycode]) => keycode);
    this.numLockMask = this.modifierKey([NUM_LOCK], 0)?.mask ?? 0;

    const third = this.modifierKey([LEVEL_THREE], 0)?.mask ?? 0;
    const groups = Math.max(...keys.map(([, key]) => groupCount(key)));
    // The first stroke found is kept: the user's group before others, fewer modifiers before more.
    for (const candidate of new Set([group, ...Array(groups).keys()])) {
      for (const modifiers of new Set([0, SHIFT, third, third | SHIFT])) {
        for (const [keycode] of keys) this.#offer({ keycode, group: candidate, modifiers });
      }
    }
  }

  strokeFor(keysym: number): Stroke | undefined {
    return this.#strokes.get(keysym);
  }

  /** A key that is this modifier even while `held` are down: Alt then Shift often switches the layout. */
  modifierKey(
    keysyms: number[],
    held: number,
    group = this.group,
  ): { keycode: number; mask: number } | undefined {
    for (const [keycode, mask] of this.keymap.modifiers) {
      if (keysyms.includes(keysymAt(this.keymap, keycode, group, held))) return { keycode, mask };
    }
    return undefined;
  }

  #offer(stroke: Stroke): void {
    const { keycode, group, modifiers } = stroke;
    const keysym = keysymAt(this.keymap, keycode, group, modifiers);
    // Num Lock stays as the user has it, so a key that depends on it is of no use.
    if (!keysym || keysym !== keysymAt(this.keymap, keycode, group, modifiers | this.numLockMask)) return;
    const modern = modernKeysym(keysym);
    if (!this.#strokes.has(modern) && !this.#isExotic(stroke)) this.#strokes.set(modern, stroke);
  }

  /** Keycodes from 128 up are media and keypad extras, some with characters that apps ignore there. */
  #isExotic({ keycode, group, modifiers }: Stroke): boolean {
    return keycode >= 128 && keysymAt(this.keymap, keycode, group, modifiers) < 0xfd00;
  }
}
