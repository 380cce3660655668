import type { Chord } from "../../../../protocol/chords.ts";
import { groupCount, type Key, type Keymap, keysymAt, keyWith } from "./keymap.ts";
import { keysymOf, LEVEL_THREE, MODIFIER_KEYS, modernKeysym, NUM_LOCK } from "./keysyms.ts";

/** Codes below this belong to no physical key, and toolkits may drop them. */
const FIRST_REAL_KEYCODE = 9;

export const SHIFT = MODIFIER_KEYS.shift.mask;

export interface Stroke {
  keycode: number;
  group: number;
  /** The modifiers that select its level. */
  modifiers: number;
}

type ModifierKey = { keycode: number; mask: number };

/** How to type each keysym on one keymap. */
export class Layout {
  /** Keycodes with no meaning, which can be remapped to any keysym. */
  readonly spare: number[];
  readonly numLockMask: number;
  readonly #strokes = new Map<number, Stroke>();

  constructor(
    readonly keymap: Keymap,
    readonly group: number,
  ) {
    const keys = [...keymap.keys];
    const isSpare = ([keycode, { keysyms }]: [number, Key]): boolean =>
      keycode >= FIRST_REAL_KEYCODE && keysyms.length === 0 && !keymap.modifiers.has(keycode);
    this.spare = keys.filter(isSpare).map(([keycode]) => keycode);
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
  modifierKey(keysyms: number[], held: number, group = this.group): ModifierKey | undefined {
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
    // Keycodes from 128 up are media and keypad extras, some with characters that apps ignore there.
    if (keycode < 128 || keysym >= 0xfd00) this.#strokes.getOrInsert(modernKeysym(keysym), stroke);
  }
}

/** The first keycode of each row of a US keyboard, and the row. */
const US_ROWS: [number, string[]][] = [
  [10, [..."1234567890-="]],
  [24, [..."qwertyuiop[]"]],
  [38, [..."asdfghjkl;'`"]],
  [51, [..."\\zxcvbnm,./"]],
  [191, ["f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20"]],
];
const KEY_BESIDE_LEFT_SHIFT = 94;

export type Press = Chord & { stroke: Stroke };

/** Keys that go out together, and the keycodes to remap for the keysyms that the layout lacks. */
interface Burst {
  presses: Press[];
  remapped: Map<number, Key>;
}

/** As many of the chords as the free keycodes allow, each of which carries two keysyms. */
export function planBurst(layout: Layout, chords: Chord[]): Burst {
  const burst: Burst = { presses: [], remapped: new Map() };
  // Chromium takes text from any keycode, but a shortcut only from one that real keyboards have.
  const free = chords.length === 1 ? chords.map(({ key }) => usualKeycode(key)) : layout.spare;
  const slots = free.flatMap((keycode) =>
    [0, SHIFT].map((modifiers) => ({ keycode, modifiers, group: layout.group })),
  );
  const borrowed = new Map<number, Stroke>();
  for (const chord of chords) {
    const keysym = keysymOf(chord.key);
    let stroke = layout.strokeFor(keysym) ?? borrowed.get(keysym);
    if (!stroke) {
      stroke = slots.shift();
      if (!stroke) break;
      borrowed.set(keysym, stroke);
      const plain = burst.remapped.get(stroke.keycode)?.keysyms[0];
      const key = plain ? keyWith(plain, keysym) : keyWith(keysym, shiftedKeysym(chord.key));
      burst.remapped.set(stroke.keycode, key);
    }
    burst.presses.push({ ...chord, stroke });
  }
  // A keymap with no spare keycode still lets one key through at a time.
  return burst.presses.length > 0 ? burst : planBurst(layout, chords.slice(0, 1));
}

function usualKeycode(key: string): number {
  const row = US_ROWS.find(([, keys]) => keys.includes(key));
  return row ? row[0] + row[1].indexOf(key) : KEY_BESIDE_LEFT_SHIFT;
}

function shiftedKeysym(key: string): number {
  const upper = key.toUpperCase();
  return keysymOf([...upper].length === 1 ? upper : key);
}
