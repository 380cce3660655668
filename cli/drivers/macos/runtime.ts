import type { Node, Process, Ref } from "../../protocol/model.ts";
import type { Point, Rect, Size, TextRange } from "../../protocol/results.ts";
import type { Permission } from "../../protocol/vocabulary.ts";
import type { OpenItem, TreeQuery } from "../driver.ts";

/** The pipes to the Swift runtime. `call` rejects with `DesktopError` or `NotSent`. */
export interface Runtime {
  call(method: string, params: unknown): Promise<unknown>;
  ended: Promise<void>;
}

type Link = { ref: Ref };
/** Booleans arrive as 0 and 1. */
type Flag = number;

/** Those that an element lacks are absent. Apps can put any type in any of them but `frame`. */
export type Attributes = { frame?: Rect } & {
  [name: `AX${string}`]: string | number | Flag | TextRange | Link | undefined;
};

export interface NativeNode {
  ref: Ref;
  parent: number;
  attributes: Attributes;
  /** An index into `VISIBILITIES`. */
  visibility: number;
  childCount: number;
  clipped?: boolean;
  /** Absent where the app was not asked. */
  actions?: string[];
  editable?: boolean;
  /** Of the element that labels it. */
  label?: Attributes;
  /** Added by this half, for a Dock icon or a banner. */
  represents?: Node["represents"];
}

export interface NativeTree {
  nodes: NativeNode[];
  /** Of the root, outermost first, up to its window or app. */
  ancestors: { ref: Ref; attributes: Attributes }[];
  cut?: "nodes" | "depth" | "time";
  /** Rows were left out by `rowSearch`. */
  narrowed?: boolean;
}

/** An element with every attribute that it lists. */
export interface RawNode extends Pick<NativeNode, "ref" | "parent" | "attributes"> {
  actions: string[];
  settable: string[];
}

export interface ServerWindow {
  id: number;
  pid: number;
  layer: number;
  frame: Rect;
  hasTitle: boolean;
}

export interface NativeWindows {
  app: Attributes;
  windows: { ref: Ref; id?: number; parent?: Ref; attributes: Attributes }[];
  onThisSpace: Ref[];
  /** Front to back. */
  onScreen: ServerWindow[];
  offScreen: ServerWindow[];
  /** What the menu bar and the Dock leave free of each display. */
  workAreas: Rect[];
  /** The app's status items, each with its frame, or the icons of the Dock. */
  bar?: { ref: Ref; title: string; frames: Rect[] };
}

export interface NativeApp extends Process {
  name: string;
  bundleId: string;
  bundlePath: string;
  executablePath: string;
  active: boolean;
  hidden: boolean;
}

export interface NativeOwner extends Process {
  bundleId: string;
}

export type NativeValue =
  | { flag: { is: boolean } }
  | { number: { is: number } }
  | { text: { is: string } }
  | { range: TextRange }
  | { point: Point }
  | { size: Size }
  | { elements: { refs: Ref[] } };

export type NativeEvent =
  | { key: { code: number; down: boolean; flags: number; text?: string } }
  | { move: { at: Point } }
  | { button: { button: string; down: boolean; clicks: number; at: Point; flags?: number } }
  | { wheel: { dx: number; dy: number; at: Point } };

/** What each key code types. `latin` is the layout that shortcuts fall back on. */
export type KeyboardLayout = Record<"plain" | "shift" | "command" | "latin", string[]>;

/** An event of the user's. A key has `code` and `text`, a button `button`, and the wheel `dx` and `dy` in lines. */
export interface HeardEvent {
  type: number;
  pid: number;
  time: number;
  flags: number;
  at: Point;
  code?: number;
  text?: string;
  button?: number;
  dx?: number;
  dy?: number;
}

export type PasteboardItems = { type: string; data: string }[][];

export interface ReadOfApp {
  app: Process;
  /** Nothing is read of a process that has another. */
  onlyIfBundleId?: string;
}

export interface WalkRequest
  extends ReadOfApp,
    Pick<TreeQuery, "maxNodes" | "maxDepth" | "budgetMs" | "slice"> {
  roots: Ref[];
  /** The point for the root `HIT`. */
  at?: Point;
  attributes: string[];
  ancestorAttributes?: string[];
  reach: number;
  maxLength: number;
  wholeRoles: string[];
  leadRoles: string[];
  leafRoles: string[];
  fieldRoles: string[];
  rootActions: boolean;
  actionRoles: string[];
  /** Of a page's long tables, only the rows in which the page's own search finds this are read. */
  rowSearch?: { key: string; text?: string };
}

type None = Record<string, never>;
type OnRef = { app: Process; ref: Ref };

/** The methods of native/Sources/DesktopDriver/DesktopDriver.swift, as [params, result]. */
interface Primitives {
  permissions: [None, Record<Permission, boolean> & { clipboardRead: { policy: string } }];
  requestPermission: [{ permission: Permission }, null];
  apps: [None, NativeApp[]];
  isRunning: [{ app: Process }, boolean];
  bundles: [{ paths: string[] }, Partial<Record<string, string>>[]];
  /** Empty where there is none. */
  handler: [OpenItem, string];
  launch: [
    { path: string; item?: OpenItem; activate: boolean; args?: string[]; env?: Record<string, string> },
    null,
  ];
  quit: [{ app: Process }, null];
  windows: [ReadOfApp, NativeWindows];
  walk: [WalkRequest, NativeTree[]];
  read: [OnRef & { attributes: string[]; maxLength: number }, Attributes | null];
  rawTree: [
    { app: Process; roots: Ref[]; maxNodes: number; budgetMs: number; maxLength: number },
    { nodes: RawNode[]; cut: boolean },
  ];
  actions: [OnRef, string[] | null];
  isSettable: [OnRef & { attribute: string }, boolean | null];
  /** Null where the element cannot search. */
  search: [OnRef & { text: string; limit: number }, Ref[] | null];
  selectedText: [OnRef, string | null];
  subscribe: [{ app: Process; notifications: string[] }, number];
  /** Answers once there are some. Null once the subscription has ended. */
  notifications: [{ id: number }, { name: string; ref: Ref }[] | null];
  unsubscribe: [{ id: number }, null];
  perform: [OnRef & { action: string }, null];
  set: [OnRef & { attribute: string; value: NativeValue; unchecked?: boolean }, null];
  capture: [{ app: Process; window: number }, Size & { png: string; frame: Rect }];
  recognizeText: [
    { png: string; languages: string[] },
    { text: string; confidence: number; box: [x: number, y: number, width: number, height: number] }[],
  ];
  recognitionLanguages: [None, string[]];
  session: [
    { at?: Point; meansToPost: boolean },
    {
      screenLocked: boolean;
      secureInputHolder?: string;
      keyboard?: NativeOwner;
      front?: NativeOwner;
      under?: { owner: NativeOwner; window: ServerWindow };
      pointer?: Point;
      pointerHeld?: boolean;
    },
  ];
  keyboardLayout: [None, KeyboardLayout];
  post: [{ events: NativeEvent[]; keysFor?: Process }, null];
  listen: [None, number];
  follow: [{ id: number; pids: number[] }, null];
  /** `now` is on the clock of the events. `keysHiddenIn` is the app in front while secure input is on. */
  heard: [{ id: number }, { events: HeardEvent[]; now: number; keysHiddenIn?: number }];
  stopListening: [{ id: number }, null];
  pasteboardCount: [None, number];
  readPasteboard: [{ types?: string[]; maxBytes: number }, PasteboardItems];
  writePasteboard: [{ items: PasteboardItems }, number];
}

export type Call = <M extends keyof Primitives>(
  method: M,
  params: Primitives[M][0],
) => Promise<Primitives[M][1]>;

/** The ref of an app's own element. */
export const APP: Ref = "app";
/** As the root of a walk: the window that was in front at the last `windows`. */
export const FRONT: Ref = "front";
/** As the root of a walk: the app's focused element. */
export const FOCUS: Ref = "focus";
/** As the root of a walk: what the app's hit test finds. */
export const HIT: Ref = "hit";
