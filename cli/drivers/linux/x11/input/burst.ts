import type { Chord } from "../../../../protocol/chords.ts";
import { type Key, keyWith } from "./keymap.ts";
import { keysymOf } from "./keysyms.ts";
import { type Layout, SHIFT, type Stroke } from "./layout.ts";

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

/** Keys that go out together, and the meanings lent to keycodes for those that the layout lacks. */
export interface Burst {
  presses: Press[];
  lent: Map<number, Key>;
}

/** As many of the chords as the free keycodes allow, each of which carries two keysyms. */
export function planBurst(layout: Layout, chords: Chord[]): Burst {
  const burst: Burst = { presses: [], lent: new Map() };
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
      const plain = burst.lent.get(stroke.keycode)?.keysyms[0];
      burst.lent.set(
        stroke.keycode,
        plain ? keyWith(plain, keysym) : keyWith(keysym, shiftedKeysym(chord.key)),
      );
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
