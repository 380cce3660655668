import type { Rect, WindowKind } from "./results.ts";
import type { Role } from "./vocabulary.ts";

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
  /** Other names that people call it by: the one that it gives itself, its launcher's command. */
  aliases?: string[];
  /** For a helper process, such as a plug-in: the pid of the app that started it. */
  parentPid?: number;
  /** Undefined where the system does not say. */
  active?: boolean;
  hidden?: boolean;
}

export interface InstalledApp extends Pick<App, "name" | "bundleId" | "executable" | "aliases"> {
  /** Its desktop entry or bundle. */
  path: string;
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
  maximized?: boolean;
  /** A panel or overlay that floats above the app's windows. It is the default window only while it has the focus. */
  floating?: boolean;
  /** The path of the file that it shows. */
  document?: string;
  /** Why its tree cannot be read now, such as "it is on another Space". */
  unreadable?: string;
  /** Beside `unreadable`: no tree is going to come, so it is read from its pixels. */
  treeless?: boolean;
  /** The next step for `unreadable`, where the driver knows one. */
  remedy?: string;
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
  /** `current` is the exact number, however `value` writes it. */
  range?: { min: number; max: number; current?: number };
  /** The address of a link or a page. */
  url?: string;
  /** A row's depth in a tree, from 1. */
  level?: number;
  /** A merged cell is listed once, in its first row, with the rows and columns that it covers. */
  span?: { rows: number; columns: number };
  /** Its text runs on in one line with its inline neighbours, spaces included: a link or a run of text in a paragraph. */
  inline?: boolean;
  /** A dialog inside a page that keeps input from the rest of that page. */
  modal?: boolean;
  /** The other app that it stands for, as a Dock icon or a banner does. The host shows it only if that app is allowed. */
  represents?: Pick<App, "name" | "bundleId">;
  /** Why part of what it shows is not in the tree, such as "it draws its icons itself". */
  unread?: string;
  /** Set by the host on text that it has read from pixels. Nothing but its label and bounds is known. */
  ocr?: "sure" | "doubtful";
  /** Screen points. */
  bounds?: Rect;
  /** It cuts off what reaches beyond its bounds, as a scroll area does. */
  clips?: true;
  visibility: Visibility;
  enabled: boolean;
  /** Whether it holds its window's keyboard focus, as far as the toolkit says. */
  focused?: boolean;
  checked?: boolean;
  /** Partly checked. `checked` is false then. */
  mixed?: boolean;
  selected?: boolean;
  expanded?: boolean;
  editable?: boolean;
  secure?: boolean;
  /** It may change keys as they are typed, by autocorrection or by closing brackets. A paste is exact. */
  rewritesTyping?: boolean;
  /** It lists options as it is typed into, and its app may hear only of one that is chosen. */
  suggests?: boolean;
  /** Its app may take its text only when it loses the focus, which it can only in the front window. */
  commitsOnLeave?: boolean;
  /** A press opens a picker for a file or a colour, but only in the front window. */
  opensPicker?: boolean;
  /** It ignores a press for this long after its dialog has opened, so that nobody answers by accident. */
  guardMs?: number;
  /** False where it is known to take no focus, so that keys cannot reach it. */
  focusable?: boolean;
  /** How far its tree can lag behind the screen, as that of a page does. */
  lagMs?: number;
  /** It is part of a page that is still loading, so more may come. */
  loading?: boolean;
  /** A menu item's key equivalent, as a chord. */
  shortcut?: string;
  /** The Apple menu or the Services menu. */
  systemMenu?: boolean;
  /**
   * Its actions. `press` is only one that does what a left click does. Also translated: `confirm`
   * (Enter, or opening a row), `showMenu`, `increment`, `decrement`, `expand`, `collapse`, `cancel`. Others keep their names.
   */
  actions?: string[];
}

export interface TreeNode extends Node {
  /** The index of its parent; -1 for the root. */
  parent: number;
  /** Children of it were left out because they are scrolled out of view. */
  clipped?: boolean;
}
