import type { Role } from "../../../protocol/vocabulary.ts";

export const ROOT_PATH = "/org/a11y/atspi/accessible/root";
export const NULL_PATH = "/org/a11y/atspi/null";

/** AtspiRole, in the order of its numbers. */
// biome-ignore format: a table
const NATIVE_ROLES = [
  "invalid", "accelerator label", "alert", "animation", "arrow", "calendar", "canvas", "check box",
  "check menu item", "color chooser", "column header", "combo box", "date editor", "desktop icon",
  "desktop frame", "dial", "dialog", "directory pane", "drawing area", "file chooser", "filler",
  "focus traversable", "font chooser", "frame", "glass pane", "html container", "icon", "image",
  "internal frame", "label", "layered pane", "list", "list item", "menu", "menu bar", "menu item",
  "option pane", "page tab", "page tab list", "panel", "password text", "popup menu", "progress bar",
  "push button", "radio button", "radio menu item", "root pane", "row header", "scroll bar", "scroll pane",
  "separator", "slider", "spin button", "split pane", "status bar", "table", "table cell",
  "table column header", "table row header", "tearoff menu item", "terminal", "text", "toggle button",
  "tool bar", "tool tip", "tree", "tree table", "unknown", "viewport", "window", "extended", "header",
  "footer", "paragraph", "ruler", "application", "autocomplete", "editbar", "embedded", "entry", "chart",
  "caption", "document frame", "heading", "page", "section", "redundant object", "form", "link",
  "input method window", "table row", "tree item", "document spreadsheet", "document presentation",
  "document text", "document web", "document email", "comment", "list box", "grouping", "image map",
  "notification", "info bar", "level bar", "title bar", "block quote", "audio", "video", "definition",
  "article", "landmark", "log", "marquee", "math", "rating", "timer", "static", "math fraction", "math root",
  "subscript", "superscript", "description list", "description term", "description value", "footnote",
  "content deletion", "content insertion", "mark", "suggestion", "push button menu", "switch",
] as const;

export type NativeRole = (typeof NATIVE_ROLES)[number];

export function nativeRoleOf(number: number): NativeRole {
  return NATIVE_ROLES[number] ?? "unknown";
}

/** Any other is a `group`. */
const NATIVE_ROLES_OF: Partial<Record<Role, NativeRole[]>> = {
  button: ["push button", "push button menu", "toggle button"],
  checkbox: ["check box"],
  radioButton: ["radio button"],
  switch: ["switch"],
  link: ["link"],
  textField: ["text", "entry", "password text", "editbar", "date editor"],
  comboBox: ["combo box"],
  slider: ["slider", "dial"],
  spinButton: ["spin button"],
  scrollBar: ["scroll bar"],
  menu: ["menu", "popup menu"],
  menuItem: ["menu item", "check menu item", "radio menu item", "tearoff menu item"],
  tab: ["page tab"],
  row: ["table row"],
  cell: ["table cell"],
  columnHeader: ["column header", "table column header"],
  rowHeader: ["row header", "table row header"],
  listItem: ["list item"],
  treeItem: ["tree item"],
  window: ["frame", "window", "internal frame"],
  dialog: ["dialog", "file chooser"],
  alert: ["alert", "notification", "info bar"],
  // biome-ignore format: a table
  document: [
    "document frame", "document spreadsheet", "document presentation", "document text", "document web",
    "document email",
  ],
  scrollArea: ["scroll pane"],
  toolbar: ["tool bar"],
  menuBar: ["menu bar"],
  statusBar: ["status bar"],
  tabList: ["page tab list"],
  table: ["table", "tree table"],
  list: ["list", "list box", "description list"],
  tree: ["tree"],
  heading: ["heading"],
  staticText: ["label", "static", "accelerator label", "caption"],
  image: ["image", "icon", "animation", "arrow", "desktop icon", "image map", "chart"],
  progressBar: ["progress bar", "level bar", "rating"],
  separator: ["separator"],
  tooltip: ["tool tip"],
  terminal: ["terminal"],
  canvas: ["canvas", "drawing area"],
  other: ["invalid", "unknown", "extended", "calendar", "ruler", "audio", "video"],
};

const ROLES = new Map(
  Object.entries(NATIVE_ROLES_OF).flatMap(([role, natives]) =>
    natives.map((native) => [native, role as Role]),
  ),
);

export function commonRoleOf(native: NativeRole): Role {
  return ROLES.get(native) ?? "group";
}

/** The native roles that stand for these, as the set of bits that `Collection` takes. */
export function roleBits(roles: readonly Role[]): number[] {
  const words = Array.from({ length: Math.ceil(NATIVE_ROLES.length / 32) }, () => 0);
  NATIVE_ROLES.forEach((native, bit) => {
    if (roles.includes(commonRoleOf(native))) words[bit >> 5] = (words[bit >> 5] ?? 0) | (1 << (bit & 31));
  });
  return words;
}

export const roleSet = (...roles: Role[]): ReadonlySet<Role> => new Set(roles);
export const nativeRoleSet = (...roles: NativeRole[]): ReadonlySet<NativeRole> => new Set(roles);

/** The bits of AtspiStateType that are used here. */
// biome-ignore format: a table
const STATE_BITS = {
  active: 1, busy: 3, checked: 4, defunct: 6, editable: 7, enabled: 8, expandable: 9, expanded: 10, focusable: 11,
  focused: 12, horizontal: 14, iconified: 15, modal: 16, multiLine: 17, multiselectable: 18, pressed: 20,
  selectable: 22, selected: 23, sensitive: 24, showing: 25, transient: 28, vertical: 29, visible: 30,
  managesDescendants: 31, indeterminate: 32, checkable: 41, readOnly: 43,
} as const;

export class States {
  private constructor(private readonly words: number[]) {}

  static ofLiving(words: number[]): States | undefined {
    const states = new States(words);
    return states.has("defunct") ? undefined : states;
  }

  get isEmpty(): boolean {
    return this.words.every((word) => word === 0);
  }

  has(state: keyof typeof STATE_BITS): boolean {
    const bit = STATE_BITS[state];
    return (((this.words[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
  }
}

/** AtspiRelationType. */
export const RELATIONS = { labelledBy: 2, controllerFor: 3, flowsTo: 10, flowsFrom: 11 } as const;
