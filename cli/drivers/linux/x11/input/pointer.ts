import type { Modifier } from "../../../../protocol/vocabulary.ts";
import { type InputEvent, NotSent, unsupported } from "../../../driver.ts";
import { managerCaughtUp } from "../server/barriers.ts";
import { BUTTONS_DOWN } from "../server/wire.ts";
import type { Devices } from "./devices.ts";
import { MODIFIER_KEYS } from "./keysyms.ts";
import { Layout } from "./layout.ts";

const BUTTONS = { left: 1, middle: 2, right: 3, wheelUp: 4, wheelDown: 5, wheelLeft: 6, wheelRight: 7 };

/** Chromium takes presses that share a timestamp for single clicks. */
const BETWEEN_CLICKS_MS = 20;

type PointerEvent = Extract<InputEvent, { at: unknown }>;

export async function usePointer(devices: Devices, event: PointerEvent): Promise<void> {
  const { x } = devices;
  const { at } = event;
  const [pointer, mapping, modifierKeys, held] = await Promise.all([
    x.query("QueryPointer", x.root),
    x.query("GetPointerMapping"),
    x.query("GetModifierMapping"),
    devices.keysDown(),
  ]);
  if (pointer.keyMask & BUTTONS_DOWN && !devices.undo.button) {
    throw new NotSent(
      "TARGET_OBSCURED",
      "A mouse button is held down, so the pointer belongs to the app where it was pressed.",
      "Let go of it, then try again.",
    );
  }
  // A left-handed mapping applies to our buttons too.
  const physical = (name: keyof typeof BUTTONS) => mapping.indexOf(BUTTONS[name]) + 1 || BUTTONS[name];
  const tap = (name: keyof typeof BUTTONS, times: number, pauseMs = 0) => {
    if (times === 0) return;
    const number = physical(name);
    devices.setUndo({ button: { number, from: at } });
    for (let count = 0; count < times; count++) {
      devices.button(number, true, count > 0 ? pauseMs : 0);
      devices.button(number, false);
    }
    devices.setUndo({ button: undefined });
  };

  const modifiers = event.type === "click" && event.modifiers && (await keysFor(devices, event.modifiers));

  // Even if it is there already: GTK 4 gives a press to what lay under the last move, which may have scrolled away.
  devices.move(at);
  if (event.type === "move") return x.sync();

  // A held Control would turn a click into another gesture, and the wheel into zoom.
  for (const keycode of held) if (modifierKeys.flat().includes(keycode)) devices.key(keycode, false);
  if (modifiers) {
    devices.setUndo({ keys: modifiers.locks });
    for (const keycode of modifiers.keycodes) devices.key(keycode, true);
  }
  if (event.type === "click") {
    tap(event.button, event.count, BETWEEN_CLICKS_MS);
  } else if (event.type === "wheel") {
    tap(event.dy < 0 ? "wheelUp" : "wheelDown", Math.abs(event.dy));
    tap(event.dx < 0 ? "wheelLeft" : "wheelRight", Math.abs(event.dx));
  } else {
    const number = physical(event.button);
    if (event.down) devices.setUndo({ button: { number, from: at } });
    devices.button(number, event.down);
    if (!event.down) devices.setUndo({ button: undefined });
  }
  try {
    // The window manager is handed each press of a double click only after the one before.
    for (let press = event.type === "click" ? event.count : 1; press > 0; press--) await managerCaughtUp(x);
  } finally {
    // Only now: a press that the window manager holds back gets the modifiers of the moment that it is passed on.
    if (modifiers) {
      for (const keycode of modifiers.keycodes.toReversed()) devices.key(keycode, false);
      devices.setUndo({ keys: undefined });
      await x.sync();
    }
  }
}

async function keysFor(devices: Devices, modifiers: Modifier[]) {
  const [keymap, { lockedMods, lockedGroup }] = await Promise.all([
    devices.keymap(),
    devices.keyboardState(),
  ]);
  const layout = new Layout(keymap, lockedGroup);
  let held = 0;
  const keycodes = modifiers.map((name) => {
    const key = layout.modifierKey(MODIFIER_KEYS[name].keysyms, held);
    if (!key) throw unsupported(`The keyboard layout has no ${name} key.`, "Use another modifier.");
    held |= key.mask;
    return key.keycode;
  });
  return { keycodes, locks: { lockedMods, lockedGroup } };
}
