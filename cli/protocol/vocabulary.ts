export const DESKTOP_CLICKS = ["single", "double", "right", "middle", "triple"] as const;
export const DESKTOP_DIRECTIONS = ["up", "down", "left", "right"] as const;
export const DESKTOP_BUTTONS = ["left", "right"] as const;
export const DESKTOP_MODIFIERS = ["command", "control", "option", "shift"] as const;
export const DESKTOP_SELECTIONS = ["text", "cursor_before", "cursor_after"] as const;

// biome-ignore format: a table
export const DESKTOP_KEYS = [
  "enter", "tab", "escape", "backspace", "delete", "up", "down", "left", "right", "space",
  "home", "end", "pageup", "pagedown",
  "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
  "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
  "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
  "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
] as const;

export const CLIPBOARD_FORMATS = ["text", "image", "files"] as const;
export const PERMISSIONS = ["accessibility", "screenRecording", "eventSynthesizing"] as const;

/** Roles that a person operates. */
// biome-ignore format: a table
export const CONTROL_ROLES = [
  "button", "checkbox", "radioButton", "switch", "link", "textField", "comboBox",
  "slider", "spinButton", "scrollBar", "menu", "menuItem", "tab",
] as const;

/** Roles of the entries in a collection, which can be chosen but often just hold controls. */
export const ITEM_ROLES = ["row", "cell", "columnHeader", "rowHeader", "listItem", "treeItem"] as const;

// biome-ignore format: a table
export const ROLES = [
  ...CONTROL_ROLES, ...ITEM_ROLES,
  "window", "dialog", "alert", "document", "group", "scrollArea", "toolbar", "menuBar", "statusBar",
  "tabList", "table", "list", "tree", "heading", "staticText", "image", "progressBar", "separator",
  "tooltip", "terminal", "canvas", "other",
] as const;

export type Role = (typeof ROLES)[number];
export type Permission = (typeof PERMISSIONS)[number];
export type Modifier = (typeof DESKTOP_MODIFIERS)[number];
export type ClipboardFormat = (typeof CLIPBOARD_FORMATS)[number];
export type Platform = "linux" | "macos";
