import type { Chord } from "../../../../protocol/chords.ts";
import { DesktopError } from "../../../../protocol/errors.ts";
import type { Process } from "../../../../protocol/model.ts";
import { inputState } from "../input-state.ts";
import { appCaughtUp, managerCaughtUp } from "../server/barriers.ts";
import type { Connection } from "../server/connection.ts";
import { focusedWindow, readOwners, readStack } from "../server/stack.ts";
import type { Devices } from "./devices.ts";
import type { Key } from "./keymap.ts";
import { LEVEL_THREE, MODIFIER_KEYS } from "./keysyms.ts";
import { Layout, type Press, planBurst, SHIFT } from "./layout.ts";

/** The keyboard's state is read again after this many keys, in case someone else has changed it. */
const KEYS_PER_BURST = 256;
const LOCK_KEYS = ["capslock", "numlock", "scrolllock"];

/** Presses each chord in turn; text is chords without modifiers.  */
export async function pressKeys(devices: Devices, chords: Chord[], app?: Process): Promise<void> {
  const { x } = devices;
  const receiver = await receiverOfKeys(x, app);
  try {
    for (let done = 0; done < chords.length; ) {
      const [keymap, { lockedGroup }] = await Promise.all([devices.keymap(), devices.keyboardState()]);
      const originals = new Map(devices.undo.remapped);
      const keys = new Map([...keymap.keys, ...originals]);
      const layout = new Layout({ ...keymap, keys }, lockedGroup);
      const { presses, remapped } = planBurst(layout, chords.slice(done, done + KEYS_PER_BURST));
      // With no spare keycode, an earlier burst may have borrowed a key that this one needs as it was.
      for (const [keycode, original] of originals)
        if (presses.some(({ stroke }) => stroke.keycode === keycode)) remapped.getOrInsert(keycode, original);
      const reader = remapped.size > 0 ? await focusedWindow(x, await readStack(x)) : undefined;
      if (remapped.size > 0) remapKeys(devices, layout, remapped);
      // Without this wait, Chromium reads the first key by the old keymap.
      await waitForApp(x, reader);
      // The grab keeps the focus from changing after we have read it, and other clients' keys from mixing with ours.
      x.client.GrabServer();
      try {
        await sendBurst(devices, layout, presses, receiver);
      } finally {
        x.client.UngrabServer();
      }
      // An app looks a keycode up when it reads the event, so the remapping must last until then.
      await waitForApp(x, reader);
      done += presses.length;
    }
  } finally {
    if (devices.undo.remapped?.length) {
      await devices.restoreKeys(devices.undo.remapped);
      devices.setUndo({ remapped: [] });
      await managerCaughtUp(x);
    }
  }
  await x.sync();
}

/** The X client that has the focus. Throws if keys would not reach `app`. */
async function receiverOfKeys(x: Connection, app?: Process): Promise<number> {
  const [{ focus }, pidOf] = await Promise.all([x.query("GetInputFocus"), readOwners(x)]);
  // An open menu gets the keys wherever the focus is.
  if (app && (await pidOf(focus)) !== app.pid && (await inputState(x, { app }, false)).focus?.pid !== app.pid)
    throw lostFocus();
  return x.clientOf(focus);
}

function lostFocus(): DesktopError {
  return new DesktopError(
    "TARGET_CHANGED",
    "The window lost the focus.",
    "Observe the app to see what it shows now.",
  );
}

function remapKeys(devices: Devices, layout: Layout, remapped: Map<number, Key>): void {
  const earlier = new Map(devices.undo.remapped);
  devices.setUndo({
    remapped: [...layout.keymap.keys].filter(([keycode]) => remapped.has(keycode) || earlier.has(keycode)),
  });
  // Apps see the keymap of the keyboard that was used last. This event makes that our keyboard, and no app receives it.
  devices.key(Math.min(...remapped.keys()), false);
  devices.changeKeys(layout.keymap, remapped);
}

async function waitForApp(x: Connection, window: number | undefined): Promise<void> {
  if (window === undefined || (await appCaughtUp(x, window))) return;
  throw new DesktopError(
    "APP_UNRESPONSIVE",
    "The app is not reading its keys.",
    "Wait for it, then observe it.",
  );
}

async function sendBurst(
  devices: Devices,
  layout: Layout,
  presses: Press[],
  receiver: number,
): Promise<void> {
  const { x } = devices;
  const [{ lockedMods, lockedGroup, latchedMods }, held, { focus }] = await Promise.all([
    devices.keyboardState(),
    devices.keysDown(),
    x.query("GetInputFocus"),
  ]);
  if (x.clientOf(focus) !== receiver) throw lostFocus();
  const togglesLock = presses.some(({ key }) => LOCK_KEYS.includes(key));
  const unlocked = togglesLock ? 0 : lockedMods & ~layout.numLockMask;

  devices.setUndo({ keys: { lockedMods, lockedGroup } });
  // Held keys are never pressed again: their owner may let go meanwhile, and they would stay down.
  for (const keycode of held) devices.key(keycode, false);
  if (latchedMods) devices.unlatchModifiers(latchedMods);
  if (unlocked) devices.lockModifiers(unlocked, 0);
  let group = lockedGroup;
  for (const press of presses) {
    if (press.stroke.group !== group) devices.lockGroup(press.stroke.group);
    group = press.stroke.group;
    pressKey(devices, layout, press);
  }
  if (group !== lockedGroup) devices.lockGroup(lockedGroup);
  if (unlocked) devices.lockModifiers(unlocked, unlocked);
  devices.setUndo({ keys: undefined });
}

function pressKey(devices: Devices, layout: Layout, { modifiers, stroke }: Press): void {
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
  // A modifier that has no key on this keymap is locked instead.
  if (locked) devices.lockModifiers(locked, locked);
  devices.key(stroke.keycode, true);
  devices.key(stroke.keycode, false);
  if (locked) devices.lockModifiers(locked, 0);
  for (const keycode of pressed) devices.key(keycode, false);
}
