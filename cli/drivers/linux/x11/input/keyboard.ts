import type { Chord } from "../../../../protocol/chords.ts";
import { DesktopError } from "../../../../protocol/errors.ts";
import { appCaughtUp, managerCaughtUp } from "../barriers.ts";
import type { Connection } from "../connection.ts";
import { focusedWindow, readStack } from "../stack.ts";
import type { Devices } from "./devices.ts";
import { EMPTY_KEY, type Key, keyWith } from "./keymap.ts";
import { keysymOf, LEVEL_THREE, MODIFIER_KEYS } from "./keysyms.ts";
import { Layout, SHIFT, type Stroke } from "./layout.ts";
import type { UndoRecord } from "./undo-record.ts";

/** The keyboard's state is read again after this many keys, in case someone else has changed it. */
const KEYS_PER_BURST = 256;
const LOCK_KEYS = ["capslock", "numlock", "scrolllock"];

type Press = Chord & { stroke: Stroke };

/** Keys that go out in one write, and the keycodes lent for those that the layout lacks. */
interface Burst {
  presses: Press[];
  lent: Map<number, Key>;
}

/** Presses each chord in turn; text is chords without modifiers. Calls `onSend` before any key leaves. */
export async function pressKeys(
  devices: Devices,
  undo: UndoRecord,
  chords: Chord[],
  onSend: () => void,
): Promise<void> {
  const { x } = devices;
  try {
    for (let done = 0; done < chords.length; ) {
      const [keymap, { lockedGroup }] = await Promise.all([devices.keymap(), devices.keyboardState()]);
      const layout = new Layout(keymap, lockedGroup, undo.current.lent);
      const { presses, lent } = planBurst(layout, chords.slice(done, done + KEYS_PER_BURST));
      const reader = lent.size > 0 ? await focusedWindow(x, await readStack(x)) : undefined;
      if (lent.size > 0) lend(devices, undo, layout, lent);
      // Chromium would read the first key by the old keymap.
      await caughtUp(x, reader);
      await sendBurst(devices, undo, layout, presses, onSend);
      // An app looks a keycode up when it reads the event, so a lent one keeps its meaning until then.
      await caughtUp(x, reader);
      done += presses.length;
    }
  } finally {
    if (undo.current.lent?.length) {
      await clearKeycodes(devices, undo.current.lent);
      undo.set({ lent: [] });
      await managerCaughtUp(x);
    }
  }
  await x.sync();
}

function lend(devices: Devices, undo: UndoRecord, layout: Layout, lent: Map<number, Key>): void {
  undo.set({ lent: [...new Set([...(undo.current.lent ?? []), ...lent.keys()])] });
  // Apps see the keymap of the keyboard that was used last. This makes it ours, and reaches no app.
  devices.key(Math.min(...lent.keys()), false);
  devices.changeKeys(layout.keymap, lent);
}

async function caughtUp(x: Connection, window: number | undefined): Promise<void> {
  if (window === undefined || (await appCaughtUp(x, window))) return;
  throw new DesktopError(
    "APP_UNRESPONSIVE",
    "The app is not reading its keys.",
    "Wait for it, then observe it.",
  );
}

async function sendBurst(
  devices: Devices,
  undo: UndoRecord,
  layout: Layout,
  presses: Press[],
  onSend: () => void,
): Promise<void> {
  const { client } = devices.x;
  const [{ lockedMods, lockedGroup, latchedMods }, held] = await Promise.all([
    devices.keyboardState(),
    devices.keysDown(),
  ]);
  const togglesLock = presses.some(({ key }) => LOCK_KEYS.includes(key));
  const unlocked = togglesLock ? 0 : lockedMods & ~layout.numLockMask;

  onSend();
  undo.set({ keys: { lockedMods, lockedGroup } });
  // No other client's keys can come between ours. The grab ends in this same tick, or with us.
  client.GrabServer();
  // Held keys are never pressed again: their owner may let go meanwhile, and they would stay down.
  for (const keycode of held) devices.key(keycode, false);
  if (latchedMods) devices.unlatchModifiers(latchedMods);
  if (unlocked) devices.lockModifiers(unlocked, 0);
  let group = lockedGroup;
  for (const press of presses) {
    if (press.stroke.group !== group) devices.lockGroup(press.stroke.group);
    group = press.stroke.group;
    strike(devices, layout, press);
  }
  if (group !== lockedGroup) devices.lockGroup(lockedGroup);
  if (unlocked) devices.lockModifiers(unlocked, unlocked);
  client.UngrabServer();
  undo.set({ keys: undefined });
}

export async function clearKeycodes(devices: Devices, keycodes: number[]): Promise<void> {
  devices.changeKeys(await devices.keymap(), new Map(keycodes.map((keycode) => [keycode, EMPTY_KEY])));
}

/** As many of the chords as the spare keycodes allow, each of which carries two keysyms. */
function planBurst(layout: Layout, chords: Chord[]): Burst {
  const burst: Burst = { presses: [], lent: new Map() };
  const slots = layout.spare.flatMap((keycode) =>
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
  if (burst.presses.length === 0) {
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      "The keyboard layout lacks one of the characters, and has no unused key to lend it.",
      "Switch to a layout that has it.",
    );
  }
  return burst;
}

function shiftedKeysym(key: string): number {
  const upper = key.toUpperCase();
  return keysymOf([...upper].length === 1 ? upper : key);
}

function strike(devices: Devices, layout: Layout, { modifiers, stroke }: Press): void {
  const wanted = modifiers.map((name) => MODIFIER_KEYS[name]);
  if (stroke.modifiers & SHIFT) wanted.push(MODIFIER_KEYS.shift);
  if (stroke.modifiers & ~SHIFT) wanted.push({ keysyms: [LEVEL_THREE], mask: stroke.modifiers & ~SHIFT });
  const pressed: number[] = [];
  let held = 0;
  let locked = 0;
  for (const { keysyms, mask } of new Set(wanted)) {
    const key = layout.modifierKey(keysyms, held, stroke.group);
    if (key) {
      devices.key(key.keycode, true);
      pressed.unshift(key.keycode);
    } else {
      locked |= mask;
    }
    held |= key?.mask ?? 0;
  }
  // Where no key would give a modifier, a lock does.
  if (locked) devices.lockModifiers(locked, locked);
  devices.key(stroke.keycode, true);
  devices.key(stroke.keycode, false);
  if (locked) devices.lockModifiers(locked, 0);
  for (const keycode of pressed) devices.key(keycode, false);
}
