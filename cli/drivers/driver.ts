import type { Chord } from "../protocol/chords.ts";
import { DesktopError } from "../protocol/errors.ts";
import type {
  App,
  InstalledApp,
  Node,
  Process,
  Ref,
  TreeNode,
  Visibility,
  Window,
} from "../protocol/model.ts";
import type { Check, Point, Rect, Size, TextRange } from "../protocol/results.ts";
import type { ClipboardFormat, Modifier, Permission, Platform, Role } from "../protocol/vocabulary.ts";

export interface Listing<T> {
  items: T[];
  /** Each says why something may be missing. */
  warnings: string[];
}

export interface InWindow {
  app: Process;
  window: Window;
}

export interface OnNode extends InWindow {
  ref: Ref;
}

/** For a call that the app may leave unanswered while a dialog that it opened is up. */
export interface MayBlock {
  /** Called as the call leaves for the app. A window that opens before that is not its effect. */
  onSent?: () => void;
}

/** The parts of an Open or Save dialog. */
export interface FileDialog {
  /** Undefined where the dialog does not tell. */
  mode?: "open" | "save";
  /** Undefined where Enter in the field for a path accepts the dialog. */
  accept?: Ref;
  nameField?: Ref;
  /** Opens a field for a path, where `nameField` takes none. */
  pathChord?: string;
  /** How long after its path has changed the dialog still ignores Enter. */
  lagMs?: number;
}

/** An element with one of these roles, whose name mentions the label. */
export interface Sought {
  roles: readonly Role[];
  label?: string;
}

export interface TreeQuery extends InWindow {
  root: Ref;
  /** The least visible nodes to include. The root is always included. */
  reach: Visibility;
  /** With `names` a driver may leave out `bounds`, `actions`, `value` and `range`; nodes and order stay. */
  detail: "names" | "full";
  /** Only elements with this label are sought. A spreadsheet then lists just the cell of that name, wherever it lies. */
  seeking?: string;
  /** A driver may leave out the rows of a long table that hold nothing of this kind. */
  holding?: Sought;
  /** Only these children of the root, and only for their text. A driver that honours it gives `childCount`. */
  slice?: { from: number; count: number };
  maxNodes: number;
  maxDepth: number;
  budgetMs: number;
  /** An `urgent` read is small and comes again and again. One in the `background` should not hold it up. */
  priority?: "urgent" | "background";
}

export interface Tree {
  /**
   * Depth first and in reading order, each object once; empty if the root is gone. A table's cells sit
   * in `row` nodes, which a driver makes up, with refs that can be read again, where a toolkit has none.
   */
  nodes: TreeNode[];
  cut?: "nodes" | "depth" | "time";
  /** With `slice`: how many children the root has in all. */
  childCount?: number;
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
  | { type: "click"; at: Point; button: MouseButton; count: number; modifiers?: Modifier[] }
  | { type: "button"; at: Point; button: MouseButton; down: boolean }
  /** Wheel notches; positive is right and down. */
  | { type: "wheel"; at: Point; dx: number; dy: number }
  | ({ type: "chord" } & Chord)
  /** Exactly these characters under any layout, lock or held modifier; newline and tab as their keys. */
  | { type: "text"; text: string };

/** `text` is what it types, if it is no shortcut: U+FFFD where that could not be told. */
export type KeyPress = Chord & {
  text?: string;
  /** It stands for all keys from now on, which the system hides until the focus leaves a password field. */
  hidden?: true;
};

type Pointed = { at: Point; modifiers: Modifier[]; windowId?: number };

/** What the user gave to an app. `time` is on the clock of `performance.now`. */
export type UserInput = { pid: number; time: number } & (
  | ({ type: "button"; button: MouseButton; down: boolean } & Pointed)
  | ({ type: "wheel"; dx: number; dy: number } & Pointed)
  | ({ type: "key"; windowId?: number } & KeyPress)
  /** The window manager asked the window to close. */
  | { type: "close"; windowId: number }
);

export interface Listener {
  /** From now on it reports the input of exactly these apps. At first it reports none. */
  follow(apps: Process[]): Promise<void>;
  /** Reports what is on its way, and then no more. */
  stop(): Promise<void>;
}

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
  /** With `at`: where the pointer is now. */
  pointer?: Point;
  /** With `at`: a button is down that we did not press, or another app has grabbed the pointer. */
  pointerHeld?: boolean;
  /** Another app has grabbed the keyboard, so keys would go there whatever `focus` says. */
  keyboardHeld?: boolean;
}

export type WindowCommand =
  | { verb: "focus" | "minimize" | "restore" | "close" }
  /** `hide` concerns all of the app's windows. `restore` also undoes `maximize`. */
  | { verb: "maximize" | "hide" }
  | { verb: "move"; position: Point }
  | { verb: "resize"; size: Size };

export interface Capture extends Size {
  /** A file that `Bun.Image` decodes. Its size is in pixels. */
  image: Uint8Array;
  /** The screen points that it shows. */
  bounds: Rect;
}

/** One byte a pixel, row by row; 0 is black. */
export interface GreyImage extends Size {
  pixels: Uint8Array;
}

/** What an engine made of one line. The text is empty where it found none. */
export interface Reading {
  text: string;
  /** From 0 to 1. Below 0.6 it may well be misread. */
  confidence: number;
}

export interface Recognition {
  /** Each shows one line of text, black on white. */
  lines: GreyImage[];
  /** BCP 47 tags. With none the engine chooses. */
  languages: string[];
}

export type ClipboardContent =
  | { format: "text"; text: string }
  /** `data` is base64. */
  | { format: "image"; mimeType: string; data: string }
  | { format: "files"; paths: string[] }
  /** All that the clipboard held, under native type names and in base64, to be given back later. */
  | { format: "saved"; items: { type: string; data: string }[][] };

export type OpenItem = { path: string } | { url: string };

export interface Launch {
  app: InstalledApp;
  item?: OpenItem;
  /** Words for the app itself. They never choose the program. */
  args?: string[];
  activate: boolean;
  /** The caller's environment. Without it the app gets only what leads to this desktop. */
  env?: Record<string, string>;
}

/** How a window system differs from the others. The host asks these, never which platform it is on. */
export interface Capabilities {
  /** What `mod` stands for in a chord. */
  shortcutModifier: Modifier;
  /** An open menu holds the keyboard and the pointer, and a change of focus would close it. */
  menusGrabInput: boolean;
  /** An app has a menu bar even when it has no window. */
  menuBarWithoutWindow: boolean;
  /** An app may answer an accessibility action by taking the focus. */
  pressMayTakeFocus: boolean;
  /** A window in the background keeps its focused control, though it may name it only once in front. */
  focusSurvivesBackground?: boolean;
}

/** Thrown by a primitive that changes things when it is certain that it sent nothing. */
export class NotSent extends DesktopError {}

/** For a call that the toolkit or the platform has no sound way to make. */
export const unsupported = (message: string, hint?: string): NotSent =>
  new NotSent("ACTION_UNSUPPORTED", message, hint);

export const isUnsupported = (error: unknown): boolean =>
  error instanceof NotSent && error.code === "ACTION_UNSUPPORTED";

/** Awaits a change. False if it was `unsupported`, and so nothing was sent. */
export function ifOffered(change: Promise<unknown>): Promise<boolean> {
  return change.then(
    () => true,
    (error: unknown) => (isUnsupported(error) ? false : Promise.reject(error)),
  );
}

/**
 * What a platform can do. A driver translates and decides nothing: it does not check policy, wait for an
 * effect, choose between routes or try input again.
 *
 * A read rejects with `APP_UNRESPONSIVE` after `LIMITS.silenceMs` without an answer, and with
 * `APP_NOT_FOUND` once the process is gone. A primitive that changes things settles when the app answers
 * or ends; any rejection but `NotSent` means that it may have happened.
 */
export interface Driver {
  /** Only for `host status` to report. */
  readonly platform: Platform;
  readonly capabilities: Capabilities;
  /** Lock files that every host on this desktop shares. */
  readonly locks: { input: string; paste: string };
  /** Resolves when the desktop session is over. */
  readonly ended: Promise<void>;

  checks(): Promise<Check[]>;
  requestPermission(permission: Permission): Promise<void>;
  close(): Promise<void>;
  /**
   * This driver for one look at an app's front window, whose reads may share their answers and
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
  launch(request: Launch): Promise<void>;
  /** Asks, as the user would; the app may decline. */
  quit(app: Process): Promise<void>;

  /** Front to back, with a popup or sheet before the window that it belongs to. */
  windows(app: Process): Promise<Listing<Window>>;
  /** `focus` also restores the window and activates its app. */
  commandWindow(request: InWindow & WindowCommand): Promise<void>;
  /** That window alone, even when covered. */
  capture(request: InWindow): Promise<Capture>;
  /** Each line, read on this machine. Rejects with `MISSING_PROGRAM` for an engine or language that is not installed. */
  recognize(request: Recognition): Promise<Reading[]>;
  /** Resolves once the engine has loaded. The wait counts against no timeout. */
  prepareRecognition?(): Promise<void>;

  tree(query: TreeQuery): Promise<Tree>;
  /** Each object read afresh in full, or null where it is gone. */
  describe(request: InWindow & { refs: Ref[] }): Promise<(Node | null)[]>;
  /** The control that keys sent to this window would reach. `inView` spares the search of what is scrolled away. */
  focusedNode(request: InWindow & { inView?: boolean }): Promise<Node | null>;
  /** How many controls below it have exactly this label. Undefined where only a walk could tell. */
  countControls?(request: OnNode & { label: string }): Promise<number | undefined>;
  /**
   * What the app's own hit test finds at a screen point: the innermost object, then its ancestors, with
   * refs as `tree` gives them. Empty where the toolkit has no answer that can be trusted. `target` is what the
   * caller hopes to hit, and tells the driver which part of the window to ask.
   */
  hitTest?(request: InWindow & { at: Point; target?: Ref }): Promise<Node[]>;
  /** Where the text is drawn in an element of a page that holds nothing else. */
  textBounds?(request: OnNode): Promise<Rect | undefined>;
  /** The modal dialog inside a page that keeps input from this node. */
  blockingDialog?(request: OnNode): Promise<Node | null>;
  /** Null where the window is no Open or Save dialog. */
  fileDialog?(request: InWindow): Promise<FileDialog | null>;
  /** What the toolkit says about an app, untranslated, for a bug report. Its text is masked unless `showText`. */
  report?(request: { app: App; showText: boolean }): Promise<object>;
  menuBar(request: InWindow): Promise<Ref | null>;
  /** Null where it has no text of its own. A password gives a bullet for each character, or null. Embedded objects show as U+FFFC. */
  text(request: OnNode & { maxLength: number }): Promise<TextContent | null>;
  /** What is selected in a page, where `text` cannot tell. */
  selectedText?(request: OnNode): Promise<string | null>;
  /**
   * Calls `onChange` for each change that the app tells of, with the object that changed or whose children did.
   * Gives the function that ends this, or undefined where the app sends no events.
   */
  subscribe?(app: Process, onChange: (ref?: Ref) => void): Promise<(() => void) | undefined>;

  /** Runs one of the node's `actions`. It may not settle while a dialog that it opened is up. */
  perform(request: OnNode & MayBlock & { action: string }): Promise<void>;
  /** These reject with `NotSent("ACTION_UNSUPPORTED")` where the toolkit has no sound way. */
  setText(request: OnNode & { text: string }): Promise<void>;
  /** Puts text in place of the selection, and leaves the caret behind it. */
  insertText?(request: OnNode & { text: string }): Promise<void>;
  /**
   * Makes the app take a field's text as it does when a person leaves the field, without submitting
   * anything, and leaves the focus in the field or where it was. Does nothing where a field needs no such step.
   */
  commitEdit?(request: OnNode): Promise<void>;
  setNumber(request: OnNode & { value: number }): Promise<void>;
  setSelection(request: OnNode & { range: TextRange }): Promise<void>;
  /** Makes `item`, a descendant, the one chosen entry of this combo box, list, table or tab list. */
  choose(request: OnNode & MayBlock & { item: Ref }): Promise<void>;
  /** Adds `item`, a descendant, to what is selected in this list or table, or takes it out. */
  setSelected?(request: OnNode & { item: Ref; selected: boolean }): Promise<void>;
  focusNode(request: OnNode): Promise<void>;
  /** `align` also moves what is in view already, to get it out from under a banner. */
  scrollIntoView(request: OnNode & { align?: "top" | "bottom" }): Promise<void>;

  /** Rejects, naming the cause, where synthetic input cannot reach this app at all. */
  inputState(request: { app?: Process; at?: Point }): Promise<InputState>;
  /** Where apps tell a double click by its timing: for how long a press here, or anywhere, may join our last one. */
  doubleClickLeftMs?(at?: Point): number;
  /**
   * Posts to the desktop, as a keyboard and mouse would. Settles once the window system has them.
   * Where a driver can check the focus in one step with posting, it gives no key to an app but `keysFor`.
   */
  post(events: InputEvent[], keysFor?: Process): Promise<void>;

  /** Only listens: the user's input neither waits for it nor passes through it. */
  listen?(hear: (input: UserInput) => void): Promise<Listener>;

  /** Changes with each new clipboard content. */
  clipboardChangeCount(): Promise<number>;
  /** Whether this app has fetched what `writeClipboard` last put there. */
  clipboardWasReadBy?(app: Process): Promise<boolean>;
  readClipboard(format: ClipboardFormat | "saved"): Promise<ClipboardContent | null>;
  /** `transient` asks clipboard managers not to keep it. Gives the new change count. */
  writeClipboard(request: { content: ClipboardContent; transient?: boolean }): Promise<number>;
}
