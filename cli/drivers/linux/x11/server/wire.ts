import type { XEvent } from "x11";

// biome-ignore format: a table
export const ATOM_NAMES = [
  "ATOM", "CARDINAL", "INTEGER", "STRING", "UTF8_STRING",
  "CLIPBOARD", "CLIPBOARD_MANAGER", "INCR", "MULTIPLE", "TARGETS", "TIMESTAMP", "x-kde-passwordManagerHint",
  "WM_CHANGE_STATE", "WM_CLASS", "WM_DELETE_WINDOW", "WM_NAME", "WM_PROTOCOLS", "WM_STATE", "WM_TRANSIENT_FOR",
  "_GTK_FRAME_EXTENTS",
  "_NET_ACTIVE_WINDOW", "_NET_CLIENT_LIST", "_NET_CLIENT_LIST_STACKING", "_NET_CURRENT_DESKTOP",
  "_NET_FRAME_EXTENTS", "_NET_MOVERESIZE_WINDOW", "_NET_REQUEST_FRAME_EXTENTS", "_NET_SUPPORTED",
  "_NET_SUPPORTING_WM_CHECK", "_NET_WM_DESKTOP", "_NET_WM_NAME", "_NET_WM_PID", "_NET_WM_PING",
  "_NET_WM_STATE", "_NET_WM_STATE_FULLSCREEN", "_NET_WM_STATE_HIDDEN", "_NET_WM_STATE_MAXIMIZED_HORZ",
  "_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MODAL",
  "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DESKTOP", "_NET_WM_WINDOW_TYPE_DIALOG",
  "_NET_WM_WINDOW_TYPE_DND", "_NET_WM_WINDOW_TYPE_DOCK", "_NET_WM_WINDOW_TYPE_NOTIFICATION",
  "_NET_WM_WINDOW_TYPE_SPLASH", "_NET_WM_WINDOW_TYPE_TOOLBAR", "_NET_WM_WINDOW_TYPE_TOOLTIP",
  "_NET_WM_WINDOW_TYPE_UTILITY",
  "_DESKTOP_CLI_CLOCK", "_DESKTOP_CLI_TRANSFER", "_DESKTOP_CLI_UNDO",
] as const;

export type AtomName = (typeof ATOM_NAMES)[number];

export const EVENT_MASK = { none: 0, structure: 0x20000, substructure: 0x80000, property: 0x400000 } as const;

/** The bits of the mouse buttons in a pointer's state. */
export const BUTTONS_DOWN = 0x1f00;

/** The `WM_STATE` of a minimized window. */
export const ICONIC = 3;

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
    case 30: {
      const [requestor, selection, target, property] = [word(3), word(4), word(5), word(6)];
      return { kind: "selectionRequest", time: word(1), requestor, selection, target, property };
    }
    case 31:
      return { kind: "selectionAnswer", requestor: word(2), target: word(4), property: word(5) };
    case 33:
      return { kind: "message", type: word(2), data: [3, 4, 5].map(word) };
    default:
      return { kind: "other", code };
  }
}
