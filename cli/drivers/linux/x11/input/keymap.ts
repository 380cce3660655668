import type { Connection } from "../server/connection.ts";

const GET_MAP = 8;
const KEY_TYPES = 1;
const KEY_SYMS = 2;
const MODIFIER_MAP = 4;
/** One of the four key types that every keymap has: Shift selects its second level. */
const TWO_LEVEL = 1;
const CLAMP_GROUP = 0x40;
const REDIRECT_GROUP = 0x80;

export interface Key {
  /** One type for each group. */
  types: number[];
  /** The number of groups, and what a group beyond them stands for. */
  groupInfo: number;
  width: number;
  keysyms: number[];
}

export interface KeyType {
  /** The modifiers that it looks at. */
  mask: number;
  /** Any other combination of them gives level 0. */
  levels: Map<number, number>;
}

/** An XKB keymap. The core protocol's view of it cannot tell groups from levels. */
export interface Keymap {
  device: number;
  types: KeyType[];
  /** By keycode, ascending and without gaps. */
  keys: Map<number, Key>;
  /** The modifier mask that each modifier key sets. */
  modifiers: Map<number, number>;
}

export function keyWith(plain: number, shifted: number): Key {
  return { types: [TWO_LEVEL, 0, 0, 0], groupInfo: 1, width: 2, keysyms: [plain, shifted] };
}

export function groupCount(key: Key): number {
  return key.groupInfo & 0x0f;
}

export function keysymAt(keymap: Keymap, keycode: number, group: number, modifiers: number): number {
  const key = keymap.keys.get(keycode);
  if (!key || groupCount(key) === 0) return 0;
  const own = ownGroup(key, group);
  const type = keymap.types[key.types[own] ?? 0];
  return key.keysyms[own * key.width + (type?.levels.get(modifiers & type.mask) ?? 0)] ?? 0;
}

function ownGroup(key: Key, group: number): number {
  const count = groupCount(key);
  if (group < count) return group;
  if (key.groupInfo & CLAMP_GROUP) return count - 1;
  if (!(key.groupInfo & REDIRECT_GROUP)) return group % count;
  const target = (key.groupInfo >> 4) & 3;
  return target < count ? target : 0;
}

export async function readKeymap(x: Connection, device: number): Promise<Keymap> {
  const { majorOpcode } = await x.extension("xkb");
  const request = Buffer.alloc(24);
  request.writeUInt16LE(device, 0);
  request.writeUInt16LE(KEY_TYPES | KEY_SYMS | MODIFIER_MAP, 2);
  const reply = await x.ask<Buffer>((_, done) => x.sendRaw(majorOpcode, GET_MAP, request, done));
  // Offsets count from the end of the reply's first eight bytes.
  const byte = (offset: number) => reply.readUInt8(offset);
  const keymap: Keymap = { device, types: [], keys: new Map(), modifiers: new Map() };
  let at = 32;
  for (let count = byte(7); count > 0; count--) {
    const type: KeyType = { mask: byte(at), levels: new Map() };
    const entries = byte(at + 5);
    const preserves = byte(at + 6) !== 0;
    at += 8;
    for (let index = 0; index < entries; index++, at += 8) {
      if (byte(at) && !type.levels.has(byte(at + 1))) type.levels.set(byte(at + 1), byte(at + 2));
    }
    if (preserves) at += 4 * entries;
    keymap.types.push(type);
  }
  for (let index = 0; index < byte(12); index++) {
    const keysyms = Array.from({ length: reply.readUInt16LE(at + 6) }, (_, n) =>
      reply.readUInt32LE(at + 8 + 4 * n),
    );
    const types = [...reply.subarray(at, at + 4)];
    keymap.keys.set(byte(9) + index, { types, groupInfo: byte(at + 4), width: byte(at + 5), keysyms });
    at += 8 + 4 * keysyms.length;
  }
  for (let count = byte(25); count > 0; count--, at += 2) keymap.modifiers.set(byte(at), byte(at + 1));
  return keymap;
}

/** One request for all the changes, because every client reloads the whole keymap after each. */
export function encodeKeyChanges(keymap: Keymap, changes: Map<number, Key>): Buffer {
  const first = Math.min(...changes.keys());
  const last = Math.max(...changes.keys());
  const keys = [...keymap.keys]
    .filter(([keycode]) => keycode >= first && keycode <= last)
    .map(([keycode, key]) => changes.get(keycode) ?? key);
  const header = Buffer.alloc(32);
  header.writeUInt16LE(keymap.device, 0);
  header.writeUInt16LE(KEY_SYMS, 2);
  // The server never narrows its range of keycodes, but announces any other range as a new keyboard.
  // That is the only announcement on which Chromium reads the keymap again.
  header.writeUInt8(Math.min(...keymap.keys.keys()) + 1, 6);
  header.writeUInt8(Math.max(...keymap.keys.keys()), 7);
  header.writeUInt8(first, 10);
  header.writeUInt8(keys.length, 11);
  header.writeUInt16LE(keys.flatMap((key) => key.keysyms).length, 12);
  const rows = keys.flatMap(({ types, groupInfo, width, keysyms }) => [
    Buffer.from([...types, groupInfo, width, keysyms.length, 0]),
    Buffer.from(Uint32Array.from(keysyms).buffer),
  ]);
  return Buffer.concat([header, ...rows]);
}
