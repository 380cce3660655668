import type { Chord } from "../protocol/chords.ts";
import { DesktopError } from "../protocol/errors.ts";
import type { Check, Point, Rect, Size, TextRange, WindowKind } from "../protocol/results.ts";
import type { ClipboardFormat, Permission, Platform, Role } from "../protocol/vocabulary.ts";

/** One generation of one process. No primitive reaches a later process with the same pid. */
export interface Process {
  pid: number;
  /** Its start time, as a nonzero decimal. */
  started: string;
}

export interface App extends Process {
  name: string;
  bundleId: string;
  /** The file name of its executable or script, which also counts as a name. */
  executable: string;
  /** Undefined where the system does not say. */
  active?: boolean;
  hidden?: boolean;
}

export interface InstalledApp {
  name: string;
  bundleId: string;
  executable: string;
  /** Its desktop entry or bundle. */
  path: string;
}

export interface Listing<T> {
  items: T[];
  /** Each says why something may be missing. */
  warnings: string[];
}

/** Names one accessibility object for as long as it lives. Opaque outside its driver. */
export type Ref = string;

export interface Window {
  id: number;
  /** The root of its tree. */
  ref: Ref;
  title: string;
  /** A `popup` is an open menu or drop-down list, never a tooltip. */
  kind: WindowKind;
  /** Screen points: exactly the area that `capture` shows. */
  bounds: Rect;
  modal: boolean;
  /** For a modal window that blocks one window and not the whole app: that window. */
  blocks?: number;
  /** Whether keys go to it now. */
  focused: boolean;
  minimized: boolean;
  onScreen: boolean;
  /** Why its tree cannot be read now, such as "it is on another Space". */
  unreadable?: string;
}

export interface InWindow {
  app: Process;
  window: Window;
}

export interface OnNode extends InWindow {
  ref: Ref;
}

/** `scrolled` can be brought into view by scrolling; `hidden` cannot: a closed menu, another tab. */
export type Visibility = "showing" | "scrolled" | "hidden";

/** An accessibility object in common terms. A state that does not apply to it is undefined. */
export interface Node {
  ref: Ref;
  role: Role;
  /** The platform's own role name. */
  nativeRole: string;
  /** Its own name or title; for static text, cells and headings without one, their text. */
  name: string;
  /** The name of the element that labels it. Needed only where `name` is empty. */
  labelledBy?: string;
  placeholder?: string;
  description?: string;
  identifier?: string;
  /** Text, chosen option or number. Never a password. May be cut just past `LIMITS.valueLength`. */
  value?: string;
  range?: { min: number; max: number };
  /** Screen points. */
  bounds?: Rect;
  visibility: Visibility;
  enabled: boolean;
  /** Whether it holds its window's keyboard focus, as far as the toolkit says. */
  focused?: boolean;
  checked?: boolean;
  selected?: boolean;
  expanded?: boolean;
  editable?: boolean;
  secure?: boolean;
  /** It is part of a page that is still loading, so more may come. */
  loading?: boolean;
  /** A menu item's key equivalent, as a chord. */
  shortcut?: string;
  /** The Apple menu or the Services menu. */
  systemMenu?: boolean;
  /**
   * Its actions. `press` is only one that does what a left click does. Also translated: `confirm`
   * (Enter, or opening a row), `showMenu`, `increment`, `decrement`, `cancel`. Others keep their names.
   */
  actions?: string[];
}

export interface TreeNode extends Node {
  /** The index of its parent; -1 for the root. */
  parent: number;
  /** Children of it were left out because they are scrolled out of view. */
  clipped?: boolean;
}

export interface TreeQuery extends InWindow {
  root: Ref;
  /** The least visible nodes to include. The root is always included. */
  reach: Visibility;
  /** With `names` a driver may leave out `bounds`, `actions`, `value` and `range`; nodes and order stay. */
  detail: "names" | "full";
  /** Only elements with this label are sought. A spreadsheet then lists just the cell of that name, wherever it lies. */
  seeking?: string;
  maxNodes: number;
  maxDepth: number;
  budgetMs: number;
}

export interface Tree {
  /**
   * Depth first and in reading order, each object once; empty if the root is gone. A table's cells sit
   * in `row` nodes, which a driver makes up, with refs that can be read again, where a toolkit has none.
   */
  nodes: TreeNode[];
  cut?: "nodes" | "depth" | "time";
}

export interface TextContent {
  text: string;
  /** In UTF-16 units; of length 0 for a caret. */
  selection?: TextRange;
  cut?: boolean;
}

export type MouseButton = "left" | "right" | "middle";

/** Only `button` leaves anything held, and a driver lets go of that if the host dies. */
export type InputEvent =
  | { type: "move"; at: Point }
  | { type: "click"; at: Point; button: MouseButton; count: number }
  | { type: "button"; at: Point; button: MouseButton; down: boolean }
  /** Wheel notches; positive is right and down. */
  | { type: "wheel"; at: Point; dx: number; dy: number }
  | ({ type: "chord" } & Chord)
  /** Exactly these characters under any layout, lock or held modifier; newline and tab as their keys. */
  | { type: "text"; text: string };

/** Whose window something is. A popup, tooltip or system file panel counts as its app's. */
export interface Owner {
  pid: number;
  windowId?: number;
}

export interface InputState {
  /** Where a key would go now. */
  focus?: Owner;
  /** Where a click at the given point would go now; absent on the bare desktop or a window's frame. */
  under?: Owner;
  screenLocked: boolean;
  /** The app that holds secure input, which blocks synthetic keys. */
  secureInputHolder?: string;
}

export type WindowCommand =
  | { verb: "focus" | "minimize" | "restore" | "close" }
  | { verb: "move"; position: Point }
  | { verb: "resize"; size: Size };

export interface Capture extends Size {
  /** A file that `Bun.Image` decodes. Its size is in pixels. */
  image: Uint8Array;
  /** The screen points that it shows. */
  bounds: Rect;
}

export type ClipboardContent =
  | { format: "text"; text: string }
  /** `data` is base64. */
  | { format: "image"; mimeType: string; data: string }
  | { format: "files"; paths: string[] }
  /** All that the clipboard held, under native type names and in base64, to be given back later. */
  | { format: "saved"; items: { type: string; data: string }[][] };

export type OpenItem = { path: string } | { url: string };

/** Thrown by a primitive that changes things when it is certain that it sent nothing. */
export class NotSent extends DesktopError {}

/**
 * What a platform can do. A driver translates and decides nothing: it does not check policy, wait for an
 * effect, choose between routes or try input again.
 *
 * A read rejects with `APP_UNRESPONSIVE` after `LIMITS.silenceMs` without an answer, and with
 * `APP_NOT_FOUND` once the process is gone. A primitive that changes things settles when the app answers
 * or ends; any rejection but `NotSent` means that it may have happened.
 */
export interface Driver {
  readonly platform: Platform;
  /** Lock files that every host on this desktop shares. */
  readonly locks: { input: string; paste: string };
  /** Resolves when the desktop session is over. */
  readonly ended: Promise<void>;

  checks(): Promise<Check[]>;
  requestPermission(permission: Permission): Promise<void>;
  close(): Promise<void>;
  /**
   * This driver for one observation of an app's front window, whose reads may share their answers and
   * start now. `likely` is given the apps as last listed, and picks one that may be read, if any.
   */
  readingAhead?(likely: (apps: App[]) => App | undefined): Driver;

  /** Asks the apps themselves nothing, so one that hangs cannot hold it up. */
  apps(): Promise<Listing<App>>;
  isRunning(app: Process): Promise<boolean>;
  installedApps(): Promise<InstalledApp[]>;
  /** The app in a bundle or desktop entry, wherever that lies. */
  installedAppAt(path: string): Promise<InstalledApp | undefined>;
  /** The app that would open this by default. */
  handlerFor(item: OpenItem): Promise<InstalledApp | undefined>;
  /** Starts exactly this app, or hands `item` to its running copy. Does not wait for a window. */
  launch(request: { app: InstalledApp; item?: OpenItem; activate: boolean }): Promise<void>;
  /** Asks, as the user would; the app may decline. */
  quit(app: Process): Promise<void>;

  /** Front to back, with a popup or sheet before the window that it belongs to. */
  windows(app: Process): Promise<Listing<Window>>;
  /** `focus` also restores the window and activates its app. */
  commandWindow(request: InWindow & WindowCommand): Promise<void>;
  /** That window alone, even when covered. */
  capture(request: InWindow): Promise<Capture>;

  tree(query: TreeQuery): Promise<Tree>;
  /** Each object read afresh in full, or null where it is gone. */
  describe(request: InWindow & { refs: Ref[] }): Promise<(Node | null)[]>;
  /** The control that keys sent to this window would reach. */
  focusedNode(request: InWindow): Promise<Node | null>;
  /** How many controls below it have exactly this label. Undefined where only a walk could tell. */
  countControls?(request: OnNode & { label: string }): Promise<number | undefined>;
  menuBar(request: InWindow): Promise<Ref | null>;
  /** Null where it has no text of its own, or is a password. Embedded objects show as U+FFFC. */
  text(request: OnNode & { maxLength: number }): Promise<TextContent | null>;

  /** Runs one of the node's `actions`. It may not settle while a dialog that it opened is up. */
  perform(request: OnNode & { action: string }): Promise<void>;
  /** These reject with `NotSent("ACTION_UNSUPPORTED")` where the toolkit has no sound way. */
  setText(request: OnNode & { text: string }): Promise<void>;
  setNumber(request: OnNode & { value: number }): Promise<void>;
  setSelection(request: OnNode & { range: TextRange }): Promise<void>;
  /** Makes `item`, a descendant, the one chosen entry of this combo box, list, table or tab list. */
  choose(request: OnNode & { item: Ref }): Promise<void>;
  focusNode(request: OnNode): Promise<void>;
  scrollIntoView(request: OnNode): Promise<void>;

  /** Rejects, naming the cause, where synthetic input cannot reach this app at all. */
  inputState(request: { app?: Process; at?: Point }): Promise<InputState>;
  /** Posts to the desktop, as a keyboard and mouse would. Settles once the window system has them. */
  post(events: InputEvent[]): Promise<void>;

  /** Changes with each new clipboard content. */
  clipboardChangeCount(): Promise<number>;
  readClipboard(format: ClipboardFormat | "saved"): Promise<ClipboardContent | null>;
  /** `transient` asks clipboard managers not to keep it. Gives the new change count. */
  writeClipboard(request: { content: ClipboardContent; transient?: boolean }): Promise<number>;
}
