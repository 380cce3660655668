import type { Extensions, KeyboardState } from "x11";
import type { Point } from "../../../../protocol/results.ts";
import type { Connection } from "../server/connection.ts";
import { encodeKeyChanges, type Key, type Keymap, readKeymap } from "./keymap.ts";

const REPLACE = 0;
const SET_MAP = 9;
const CORE_KEYBOARD = 0x100;
const FAKE = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 } as const;

/** What must be put right if the host stops now. It never holds what is being typed. */
export interface Undo {
  /** Keys may be down, and these were the locks. */
  keys?: { lockedMods: number; lockedGroup: number };
  /** Keycodes that are remapped for now, each with its original meaning. */
  remapped?: [number, Key][];
  /** `from` is where it went down. */
  button?: { number: number; from: Point };
}

/** The server's synthetic keyboard and mouse. Input is buffered, and written at the end of the tick. */
export class Devices {
  undo: Undo = {};
  /** Set by every key that goes down, and by every button and move. */
  hasSent = false;

  static async open(x: Connection): Promise<Devices> {
    const [xtest, xkb, devices] = await Promise.all([
      x.extension("xtest"),
      x.extension("xkb"),
      x.inputDevices(),
    ]);
    // The XTEST keyboard has its own keymap, so remapping it leaves the real keyboard's alone.
    const keyboard = devices.find(({ name }) => name === "Virtual core XTEST keyboard");
    return new Devices(x, xtest, xkb, keyboard?.deviceId ?? CORE_KEYBOARD);
  }

  private constructor(
    readonly x: Connection,
    private readonly xtest: Extensions["xtest"],
    private readonly xkb: Extensions["xkb"],
    private readonly keyboard: number,
  ) {}

  get needsUndo(): boolean {
    return Boolean(this.undo.keys || this.undo.button || this.undo.remapped?.length);
  }

  /**
   * Also keeps `undo` on the root window. It is written on the same connection as the input, so it is accurate
   * whenever the host dies. We own a selection of the same name, so no owner means that the host is dead.
   */
  setUndo(change: Undo): void {
    const { client, root, window, atoms } = this.x;
    const atom = atoms._DESKTOP_CLI_UNDO;
    this.undo = { ...this.undo, ...change };
    if (this.needsUndo) {
      client.SetSelectionOwner(window, atom, 0);
      client.ChangeProperty(REPLACE, root, atom, atoms.STRING, 8, Buffer.from(JSON.stringify(this.undo)));
    } else client.DeleteProperty(root, atom);
  }

  key(keycode: number, down: boolean): void {
    this.hasSent ||= down;
    this.xtest.FakeInput(down ? FAKE.keyDown : FAKE.keyUp, keycode, 0, 0, 0, 0);
  }

  /** The server itself waits for `delayMs`, so a busy host cannot stretch it. */
  button(button: number, down: boolean, delayMs = 0): void {
    this.hasSent = true;
    this.xtest.FakeInput(down ? FAKE.buttonDown : FAKE.buttonUp, button, delayMs, 0, 0, 0);
  }

  move({ x, y }: Point): void {
    this.hasSent = true;
    this.xtest.FakeInput(FAKE.motion, 0, 0, this.x.root, Math.floor(x), Math.floor(y));
  }

  lockModifiers(affected: number, locked: number): void {
    this.xkb.LatchLockState(CORE_KEYBOARD, affected, locked & affected, false, 0, 0, 0, false, 0);
  }

  unlatchModifiers(latched: number): void {
    this.xkb.LatchLockState(CORE_KEYBOARD, 0, 0, false, 0, latched, 0, false, 0);
  }

  lockGroup(group: number): void {
    this.xkb.LatchLockState(CORE_KEYBOARD, 0, 0, true, group, 0, 0, false, 0);
  }

  changeKeys(keymap: Keymap, changes: Map<number, Key>): void {
    if (changes.size > 0) this.x.sendRaw(this.xkb.majorOpcode, SET_MAP, encodeKeyChanges(keymap, changes));
  }

  async restoreKeys(originals: [number, Key][]): Promise<void> {
    this.changeKeys(await this.keymap(), new Map(originals));
  }

  keymap(): Promise<Keymap> {
    return readKeymap(this.x, this.keyboard);
  }

  keyboardState(): Promise<KeyboardState> {
    return this.x.ask((_, done) => this.xkb.GetState(CORE_KEYBOARD, done));
  }

  /** The keys that are down on any keyboard, real or synthetic. */
  async keysDown(): Promise<number[]> {
    const bits = await this.x.query("QueryKeymap");
    return [...Array(256).keys()].filter((keycode) => bits.readUInt8(keycode >> 3) & (1 << (keycode & 7)));
  }
}
