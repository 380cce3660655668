import { DESKTOP_MODIFIERS } from "../../protocol/vocabulary.ts";
import type { KeyPress, Listener, MouseButton, UserInput } from "../driver.ts";
import { KEY_NAMES, LINES_PER_NOTCH, MODIFIER_KEYS } from "./events.ts";
import type { Call, HeardEvent, KeyboardLayout } from "./runtime.ts";

const PAUSE_MS = 15;
/** Values of `CGEventType`. */
const BUTTON_DOWN = [1, 3, 25];
const BUTTONS: MouseButton[] = ["left", "right", "middle"];
const KEYPAD_ENTER = 76;
const HIDDEN_KEYS: KeyPress = { key: "•", text: "•", modifiers: [], hidden: true };

export async function listen(call: Call, hear: (input: UserInput) => void): Promise<Listener> {
  let layout = await call("keyboardLayout", {});
  const id = await call("listen", {});
  let pids: number[] = [];
  let hiddenIn: number | undefined;
  let isListening = true;
  /** A trackpad scrolls by a line or less at a time. */
  const lines = { dx: 0, dy: 0 };

  function notches(axis: "dx" | "dy", more: number): number {
    // A positive wheel event scrolls up and left.
    lines[axis] -= more;
    const whole = Math.trunc(lines[axis] / LINES_PER_NOTCH);
    lines[axis] -= whole * LINES_PER_NOTCH;
    return whole || 0;
  }

  function translate(event: HeardEvent, time: number): UserInput | undefined {
    const { type, pid, flags, at, code, text, button, dx, dy } = event;
    const modifiers = DESKTOP_MODIFIERS.filter((modifier) => flags & MODIFIER_KEYS[modifier].flag);
    if (code !== undefined) {
      const press = keyPress(code, text ?? "", modifiers, layout);
      return press && { type: "key", pid, time, ...press };
    }
    if (button !== undefined) {
      const name = BUTTONS[button];
      return (
        name && { type: "button", pid, time, at, modifiers, button: name, down: BUTTON_DOWN.includes(type) }
      );
    }
    const turned = { dx: notches("dx", dx ?? 0), dy: notches("dy", dy ?? 0) };
    return turned.dx || turned.dy ? { type: "wheel", pid, time, at, modifiers, ...turned } : undefined;
  }

  async function take(): Promise<void> {
    const { events, now, keysHiddenIn } = await call("heard", { id });
    const offset = performance.now() - now;
    for (const event of events) {
      const input = translate(event, event.time + offset);
      if (input) hear(input);
    }
    // macOS gives a tap no keys while a password field has the focus.
    if (keysHiddenIn !== hiddenIn && keysHiddenIn !== undefined && pids.includes(keysHiddenIn))
      hear({ type: "key", pid: keysHiddenIn, time: now + offset, ...HIDDEN_KEYS });
    hiddenIn = keysHiddenIn;
  }

  const taking = (async () => {
    for (; isListening; await Bun.sleep(PAUSE_MS)) await take();
    await take();
  })();
  // It fails only with the runtime, and then `follow` says so.
  const taken = taking.catch(() => {});

  return {
    async follow(apps) {
      pids = apps.map(({ pid }) => pid);
      // The user can switch layouts at any time.
      [layout] = await Promise.all([call("keyboardLayout", {}), call("follow", { id, pids })]);
    },
    async stop() {
      isListening = false;
      await taken;
      await call("stopListening", { id }).catch(() => {});
    },
  };
}

function keyPress(
  code: number,
  text: string,
  modifiers: KeyPress["modifiers"],
  layout: KeyboardLayout,
): KeyPress | undefined {
  const named = code === KEYPAD_ENTER ? "enter" : KEY_NAMES.get(code);
  const isShortcut = modifiers.includes("command") || modifiers.includes("control");
  if (named && (named !== "space" || isShortcut)) return { key: named, modifiers };
  // Option picks a character, and a dead key types none yet.
  if (!isShortcut) return /^\P{C}+$/u.test(text) ? { key: text.toLowerCase(), modifiers, text } : undefined;
  const key = (modifiers.includes("command") ? layout.command : layout.latin)[code];
  return key ? { key: key.toLowerCase(), modifiers } : undefined;
}
