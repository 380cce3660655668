import type { Process } from "../../../protocol/model.ts";
import type { Point } from "../../../protocol/results.ts";
import { DESKTOP_MODIFIERS, type Modifier } from "../../../protocol/vocabulary.ts";
import type { KeyPress, Listener, MouseButton, UserInput } from "../../driver.ts";
import { type Keymap, keysymAt, readKeymap } from "./input/keymap.ts";
import { characterOf, MODIFIER_KEYS, nameOfKeysym } from "./input/keysyms.ts";
import { Connection } from "./server/connection.ts";
import { readStack, toplevelOf } from "./server/stack.ts";

const EVENT = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6, message: 33, generic: 35 };
const EVENT_BYTES = 32;
const XKB = { coreKeyboard: 0x100, keymapChanges: 0b11, wholeMap: 0xff };
const RECORD = { enableContext: 5, fromServer: 0, startOfData: 4 };
const BUTTONS: Record<number, MouseButton> = { 1: "left", 2: "middle", 3: "right" };
const NOTCHES: Record<number, [dx: number, dy: number]> = { 4: [0, -1], 5: [0, 1], 6: [-1, 0], 7: [1, 0] };
/** A window manager may hold a click back while the next few arrive. */
const REMEMBERED_CLICKS = 16;

type DeviceState = KeyboardState & { time: number; at: Point };

/** A key or button, as an app got it. */
interface Delivery {
  kind: number;
  code: number;
  time: number;
  window: number;
}

/**
 * The RECORD extension copies what the server has already delivered, so nothing waits for us. Keys and
 * buttons are taken from what the followed apps got, so a change of focus cannot put another app's among them.
 * Those copies lack the position and the modifiers, which are taken from the devices' own events.
 */
export async function listen(display: string, hear: (input: UserInput) => void): Promise<Listener> {
  await using unlessStarted = new AsyncDisposableStack();
  const control = unlessStarted.adopt(await Connection.open(display), (x) => x.close());
  const stream = unlessStarted.adopt(await Connection.open(display), (x) => x.destroy());
  const listener = new RecordListener(control, stream, hear);
  await listener.start();
  unlessStarted.move();
  return listener;
}

class RecordListener implements Listener {
  readonly #context: number;
  /** By X client. */
  #pids = new Map<number, number>();
  #state: DeviceState = { time: 0, at: { x: 0, y: 0 }, mask: 0, group: 0 };
  #keymap: Promise<Keymap | undefined> = Promise.resolve(undefined);
  #clicks: DeviceState[] = [];
  #last: Delivery | undefined;
  /** Our clock minus the server's. */
  #clockOffset = Infinity;
  #inOrder: Promise<unknown> = Promise.resolve();
  readonly #keys = new TypedKeys();

  /** `stream` can do nothing else once it records. */
  constructor(
    private readonly x: Connection,
    private readonly stream: Connection,
    private readonly hear: (input: UserInput) => void,
  ) {
    this.#context = x.client.AllocID();
  }

  async start(): Promise<void> {
    const { x } = this;
    const [record, xkb, xinput] = await Promise.all([
      x.extension("record"),
      x.extension("xkb"),
      x.extension("xinput"),
    ]);
    const { keymapChanges, coreKeyboard, wholeMap } = XKB;
    xkb.SelectEvents(coreKeyboard, keymapChanges, 0, keymapChanges, wholeMap, wholeMap);
    x.listen((event) => event.type === xkb.firstEvent && this.#readKeymap());
    const devices = { deviceEvents: { first: EVENT.keyDown, last: EVENT.motion } };
    record.CreateContext(this.#context, 0, [x.window], [devices]);
    await this.#readKeymap();

    const body = Buffer.from(Uint32Array.of(this.#context).buffer);
    await this.stream.ask<void>((_, started) =>
      this.stream.sendForReplies(record.majorOpcode, RECORD.enableContext, body, (reply, category) => {
        if (category === RECORD.startOfData) started(null);
        if (category !== RECORD.fromServer) return;
        const client = reply.readUInt32LE(4);
        for (let at = 24; at + EVENT_BYTES <= reply.length; at += EVENT_BYTES) {
          const event = reply.subarray(at, at + EVENT_BYTES);
          if (client === 0) this.#takeState(event);
          else this.#takeDelivered(event, client, xinput.majorOpcode);
        }
      }),
    );
  }

  async follow(apps: Process[]): Promise<void> {
    const { x } = this;
    const record = await x.extension("record");
    const { managed, rootChildren, pidOf } = await readStack(x);
    const windows = [...managed, ...rootChildren];
    const owners = await Promise.all(windows.map(pidOf));
    const pids = new Map<number, number>();
    windows.forEach((window, index) => {
      const app = apps.find(({ pid }) => pid === owners[index]);
      if (app) pids.set(x.clientOf(window), app.pid);
    });
    // The X.Org server drops events from 32 up when it is given several ranges.
    const ranges = [{ deliveredEvents: { first: EVENT.keyDown, last: EVENT.generic } }];
    // One request for each, since a client that has just ended fails the whole request.
    for (const client of this.#pids.keys())
      if (!pids.has(client)) record.UnregisterClients(this.#context, [client]);
    for (const [client, pid] of pids)
      if (this.#pids.get(client) !== pid) record.RegisterClients(this.#context, 0, [client], ranges);
    this.#pids = pids;
    await x.sync();
  }

  async stop(): Promise<void> {
    // The server sends what it has recorded before it answers.
    await this.x.sync().catch(() => {});
    await this.#inOrder;
    await this.x.close();
    this.stream.destroy();
  }

  #readKeymap(): Promise<unknown> {
    this.#keymap = readKeymap(this.x, XKB.coreKeyboard).catch(() => undefined);
    return this.#keymap;
  }

  /** This may be any app's input, so its key is never looked at. */
  #takeState(event: Buffer): void {
    const [time, state] = [event.readUInt32LE(4), event.readUInt16LE(28)];
    const at = { x: event.readInt16LE(20), y: event.readInt16LE(22) };
    this.#state = { time, at, mask: state & 0xff, group: (state >> 13) & 3 };
    this.#localTime(time);
    if (event[0] === EVENT.buttonDown || event[0] === EVENT.buttonUp)
      this.#clicks = [...this.#clicks.slice(-REMEMBERED_CLICKS), this.#state];
  }

  #takeDelivered(event: Buffer, client: number, xinput: number): void {
    const pid = this.#pids.get(client);
    if (!pid) return;
    const word = (index: number): number => event.readUInt32LE(4 * index);
    // The top bit marks an event that another client sent.
    const kind = event.readUInt8(0) & 0x7f;
    if (kind === EVENT.message) {
      const { WM_PROTOCOLS, WM_DELETE_WINDOW } = this.x.atoms;
      const close = { type: "close", pid, time: performance.now(), windowId: word(1) } as const;
      if (word(2) === WM_PROTOCOLS && word(3) === WM_DELETE_WINDOW) this.#report(async () => close);
    } else if (kind !== EVENT.generic) {
      this.#takeInput(pid, { kind, code: event.readUInt8(1), time: word(1), window: word(3) });
    } else if (event[1] === xinput) {
      // XInput 2 numbers these events as the core protocol does.
      this.#takeInput(pid, { kind: event.readUInt16LE(8), time: word(3), code: word(4), window: word(6) });
    }
  }

  #takeInput(pid: number, delivery: Delivery): void {
    const { kind, code, time, window } = delivery;
    if (kind < EVENT.keyDown || kind > EVENT.buttonUp) return;
    // An app that listens in two ways gets each event twice.
    const last = this.#last;
    this.#last = delivery;
    if (last?.kind === kind && last.code === code && last.time === time) return;

    const base = { pid, time: this.#localTime(time) };
    const [keyboard, keymap] = [this.#state, this.#keymap];
    if (kind === EVENT.keyDown) {
      this.#report(async () => {
        const map = await keymap;
        const press = map && this.#keys.read(map, code, keyboard);
        return press && { ...base, type: "key", ...press, windowId: await this.#toplevelOf(window) };
      });
    }
    if (kind < EVENT.buttonDown) return;
    const { at, mask } = this.#clicks.findLast((click) => click.time === time) ?? this.#state;
    const [button, notch] = [BUTTONS[code], NOTCHES[code]];
    const down = kind === EVENT.buttonDown;
    const where = async () => ({
      ...base,
      at,
      modifiers: modifiersIn(mask),
      windowId: (await this.#toplevelOf(window)) ?? window,
    });
    if (button) this.#report(async () => ({ ...(await where()), type: "button", button, down }));
    else if (notch && down)
      this.#report(async () => ({ ...(await where()), type: "wheel", dx: notch[0], dy: notch[1] }));
  }

  async #toplevelOf(window: number): Promise<number | undefined> {
    return toplevelOf(this.x, await readStack(this.x), window);
  }

  /** Asks the server at once, and reports in order. */
  #report(read: () => Promise<UserInput | undefined>): void {
    const reading = read().catch(() => undefined);
    this.#inOrder = this.#inOrder.then(() => reading).then((input) => input && this.hear(input));
  }

  /** The event that reached us soonest tells best how the clocks differ. */
  #localTime(serverTime: number): number {
    this.#clockOffset = Math.min(this.#clockOffset, performance.now() - serverTime);
    return serverTime + this.#clockOffset;
  }
}

/** The accents of the dead keys, from `dead_grave` on. */
const FIRST_DEAD_KEY = 0xfe50;
const ACCENTS = [..."\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"];
const SPACING_ACCENTS = "`'^~¯˘˙\"°˝ˇ¸˛";
const UNKNOWN = "\ufffd";

interface KeyboardState {
  mask: number;
  group: number;
}

function modifiersIn(mask: number): Modifier[] {
  return DESKTOP_MODIFIERS.filter((modifier) => mask & MODIFIER_KEYS[modifier].mask);
}

/** Says what each key that a person presses means, as the app will read it. */
class TypedKeys {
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
