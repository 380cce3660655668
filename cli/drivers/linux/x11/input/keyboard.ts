import type { Chord } from "../../../../protocol/chords.ts";
import { DesktopError } from "../../../../protocol/errors.ts";
import { appCaughtUp, managerCaughtUp } from "../barriers.ts";
import type { Connection } from "../connection.ts";
import { focusedWindow, readStack } from "../stack.ts";
import { type Press, planBurst } from "./burst.ts";
import type { Devices } from "./devices.ts";
import type { Key } from "./keymap.ts";
import { LEVEL_THREE, MODIFIER_KEYS } from "./keysyms.ts";
import { Layout, SHIFT } from "./layout.ts";
import type { UndoRecord } from "./undo-record.ts";

/** The keyboard's state is read again after this many keys, in case someone else has changed it. */
const KEYS_PER_BURST = 256;
const LOCK_KEYS = ["capslock", "numlock", "scrolllock"];

/** Presses each chord in turn; text is chords without modifiers. Calls `onSend` before any key leaves. */
export async function pressKeys(
  devices: Devices,
  undo: UndoRecord,
  chords: Chord[],
  onSend: () => void,
): Promise<void> {
  const { x } = devices;
  let firstReceiver: number | undefined;
  try {
    for (let done = 0; done < chords.length; ) {
      const [keymap, { lockedGroup }, receiver] = await Promise.all([
        devices.keymap(),
        devices.keyboardState(),
        focusedClient(x),
      ]);
      firstReceiver ??= receiver;
      const keys = new Map([...keymap.keys, ...(undo.current.lent ?? [])]);
      const layout = new Layout({ ...keymap, keys }, lockedGroup);
      const { presses, lent } = planBurst(layout, chords.slice(done, done + KEYS_PER_BURST));
      const reader = lent.size > 0 ? await focusedWindow(x, await readStack(x)) : undefined;
      if (lent.size > 0) lend(devices, undo, layout, lent);
      // Chromium would read the first key by the old keymap.
      await caughtUp(x, reader);
      await sendBurst(devices, undo, layout, presses, firstReceiver, onSend);
      // An app looks a keycode up when it reads the event, so a lent one keeps its meaning until then.
      await caughtUp(x, reader);
      done += presses.length;
    }
  } finally {
    if (undo.current.lent?.length) {
      await restoreKeys(devices, undo.current.lent);
      undo.set({ lent: [] });
      await managerCaughtUp(x);
    }
  }
  await x.sync();
}

async function focusedClient(x: Connection): Promise<number> {
  const { focus } = await x.ask<{ focus: number }>((client, done) => client.GetInputFocus(done));
  return x.clientOf(focus);
}

function lend(devices: Devices, undo: UndoRecord, layout: Layout, lent: Map<number, Key>): void {
  const earlier = new Map(undo.current.lent);
  undo.set({
    lent: [...layout.keymap.keys].filter(([keycode]) => lent.has(keycode) || earlier.has(keycode)),
  });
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
  receiver: number,
  onSend: () => void,
): Promise<void> {
  const { client } = devices.x;
  const [{ lockedMods, lockedGroup, latchedMods }, held, focused] = await Promise.all([
    devices.keyboardState(),
    devices.keysDown(),
    focusedClient(devices.x),
  ]);
  // Lending keycodes and waiting for the app take long enough for another app to come forward.
  if (focused !== receiver) {
    throw new DesktopError(
      "TARGET_CHANGED",
      "The window lost the focus.",
      "Observe the app to see what it shows now.",
    );
  }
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

export async function restoreKeys(devices: Devices, originals: [number, Key][]): Promise<void> {
  devices.changeKeys(await devices.keymap(), new Map(originals));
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
