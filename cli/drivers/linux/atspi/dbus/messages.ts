import DBusBuffer from "dbus-native/lib/dbus-buffer.js";
import { marshall } from "dbus-native/lib/message.js";

/**
 * The library encodes and decodes all values. It spends as long on a message's header as the app spends on
 * its answer, so headers are copied from a template and read only as far as we need them.
 */

export interface Call {
  destination?: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

export interface Message {
  kind: "return" | "error" | "signal" | undefined;
  replySerial: number;
  /** An error's name, or a signal's. */
  name: string;
  /** For a signal: its sender's name and its object's path, in one. */
  source?: string;
  body: unknown[];
}

const FIXED_HEADER_BYTES = 16;
const SERIAL_AT = 8;
const MOST_TEMPLATES = 2_048;
const KINDS = [undefined, undefined, "return", "error", "signal"] as const;
const FIELDS = { path: 1, member: 3, errorName: 4, sender: 7, signature: 8, replySerial: 5, descriptors: 9 };
const LITTLE_ENDIAN = "l".charCodeAt(0);
const UINT32 = "u".charCodeAt(0);
const SIGNATURE = "g".charCodeAt(0);

const templates = new Map<string, { bytes: Buffer; pathAt: number }>();

export function encode(call: Call, serial: number): Buffer {
  const { path, member, signature = "", body = [] } = call;
  const isNumbers = /^[iu]*$/.test(signature);
  // Any other text is a user's, and is not kept.
  if (!isNumbers && !["Get", "GetAll", "GetMatches"].includes(member)) return marshall({ ...call, serial });
  const key = `${call.destination} ${call.interface} ${member} ${path.length} ${isNumbers ? signature : body}`;
  let template = templates.get(key);
  if (!template) {
    if (templates.size === MOST_TEMPLATES) templates.clear();
    const bytes = marshall({ ...call, serial });
    template = { bytes, pathAt: bytes.indexOf(path, FIXED_HEADER_BYTES + 8) };
    templates.set(key, template);
  }
  const bytes = Buffer.from(template.bytes);
  bytes.writeUInt32LE(serial, SERIAL_AT);
  bytes.write(path, template.pathAt, "latin1");
  for (let index = 0; isNumbers && index < body.length; index++) {
    bytes.writeInt32LE((body[index] as number) | 0, bytes.length - 4 * (body.length - index));
  }
  return bytes;
}

const aligned = (offset: number): number => (offset + 7) & ~7;

const numberAt = (bytes: Buffer, start: number, offset: number): number =>
  bytes[start] === LITTLE_ENDIAN ? bytes.readUInt32LE(start + offset) : bytes.readUInt32BE(start + offset);

const bodyOffset = (bytes: Buffer, start: number): number =>
  aligned(FIXED_HEADER_BYTES + numberAt(bytes, start, 12));

/** The message, with a last field in its header which says that one file descriptor comes with it. */
export function announcingDescriptor(message: Buffer): Buffer {
  const bodyAt = bodyOffset(message, 0);
  const field = Buffer.from([FIELDS.descriptors, 1, UINT32, 0, 1, 0, 0, 0]);
  const bytes = Buffer.concat([message.subarray(0, bodyAt), field, message.subarray(bodyAt)]);
  bytes.writeUInt32LE(bodyAt + field.length - FIXED_HEADER_BYTES, 12);
  return bytes;
}

/** The length of the message that begins at `start`, or of as much as it takes to tell. */
export function lengthAt(bytes: Buffer, start: number): number {
  if (bytes.length - start < FIXED_HEADER_BYTES) return FIXED_HEADER_BYTES;
  return bodyOffset(bytes, start) + numberAt(bytes, start, 4);
}

/** Throws if it is malformed. */
export function decode(bytes: Buffer, start: number, length: number): Message {
  const message: Message = { kind: KINDS[bytes[start + 1] ?? 0], replySerial: 0, name: "", body: [] };
  const bodyAt = bodyOffset(bytes, start);
  // Each field is its code, its one-letter type in three bytes, and a number or a string.
  for (let at = FIXED_HEADER_BYTES; at < bodyAt; at = aligned(at)) {
    const [field, type] = [bytes[start + at], bytes[start + at + 2]];
    const number = type === SIGNATURE ? bytes.readUInt8(start + at + 4) : numberAt(bytes, start, at + 4);
    at += type === SIGNATURE ? 5 : 8;
    if (field === FIELDS.replySerial) message.replySerial = number;
    if (type === UINT32) continue;
    if (field === FIELDS.signature && length > bodyAt) {
      const reader = new DBusBuffer(
        bytes.subarray(start + bodyAt, start + length),
        0,
        undefined,
        bytes[start],
      );
      message.body = reader.read(bytes.toString("latin1", start + at, start + at + number));
    } else if (field === FIELDS.member || field === FIELDS.errorName) {
      message.name = bytes.toString("latin1", start + at, start + at + number);
    } else if (message.kind === "signal" && (field === FIELDS.sender || field === FIELDS.path)) {
      const [text, other = ""] = [bytes.toString("latin1", start + at, start + at + number), message.source];
      message.source = field === FIELDS.sender ? text + other : other + text;
    }
    at += number + 1;
    if (at > bodyAt) throw new Error("a message's header runs past its end");
  }
  return message;
}
