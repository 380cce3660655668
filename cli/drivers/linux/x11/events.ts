import type { XEvent } from "x11";

export const EVENT_MASK = { none: 0, structure: 0x20000, substructure: 0x80000, property: 0x400000 } as const;

export interface SelectionRequest {
  kind: "selectionRequest";
  time: number;
  requestor: number;
  selection: number;
  target: number;
  property: number;
}

export type Event =
  | { kind: "property"; window: number; atom: number; time: number; deleted: boolean }
  | { kind: "selectionClear"; selection: number }
  | SelectionRequest
  | { kind: "selectionAnswer"; requestor: number; target: number; property: number }
  | { kind: "message"; type: number; data: number[] }
  | { kind: "other"; code: number };

export function decodeEvent({ type: code, rawData }: XEvent): Event {
  const word = (index: number) => rawData.readUInt32LE(4 * index);
  switch (code) {
    case 28:
      return { kind: "property", window: word(1), atom: word(2), time: word(3), deleted: rawData[16] === 1 };
    case 29:
      return { kind: "selectionClear", selection: word(3) };
    case 30:
      return {
        kind: "selectionRequest",
        time: word(1),
        requestor: word(3),
        selection: word(4),
        target: word(5),
        property: word(6),
      };
    case 31:
      return { kind: "selectionAnswer", requestor: word(2), target: word(4), property: word(5) };
    case 33:
      return { kind: "message", type: word(2), data: [3, 4, 5].map(word) };
    default:
      return { kind: "other", code };
  }
}

/** `property` is 0 for a refusal. */
export function encodeSelectionAnswer(request: SelectionRequest, property: number): Buffer {
  const { time, requestor, selection, target } = request;
  return Buffer.from(Uint32Array.of(31, time, requestor, selection, target, property, 0, 0).buffer);
}
