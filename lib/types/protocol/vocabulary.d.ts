export declare const DESKTOP_CLICKS: readonly ["single", "double", "right", "middle", "triple"];
export declare const DESKTOP_DIRECTIONS: readonly ["up", "down", "left", "right"];
export declare const DESKTOP_BUTTONS: readonly ["left", "right"];
export declare const DESKTOP_MODIFIERS: readonly ["command", "control", "option", "shift"];
export declare const DESKTOP_SELECTIONS: readonly ["text", "cursor_before", "cursor_after"];
export declare const DESKTOP_KEYS: readonly ["enter", "tab", "escape", "backspace", "delete", "up", "down", "left", "right", "space", "home", "end", "pageup", "pagedown", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"];
export declare const CLIPBOARD_FORMATS: readonly ["text", "image", "files"];
export declare const PERMISSIONS: readonly ["accessibility", "screenRecording", "eventSynthesizing"];
/** Roles that a person operates. */
export declare const CONTROL_ROLES: readonly ["button", "checkbox", "radioButton", "switch", "link", "textField", "comboBox", "slider", "spinButton", "scrollBar", "menu", "menuItem", "tab"];
/** Roles of the entries in a collection, which can be chosen but often just hold controls. */
export declare const ITEM_ROLES: readonly ["row", "cell", "columnHeader", "rowHeader", "listItem", "treeItem"];
export declare const ROLES: readonly ["button", "checkbox", "radioButton", "switch", "link", "textField", "comboBox", "slider", "spinButton", "scrollBar", "menu", "menuItem", "tab", "row", "cell", "columnHeader", "rowHeader", "listItem", "treeItem", "window", "dialog", "alert", "document", "group", "scrollArea", "toolbar", "menuBar", "statusBar", "tabList", "table", "list", "tree", "heading", "staticText", "image", "progressBar", "separator", "tooltip", "terminal", "canvas", "other"];
export type Role = (typeof ROLES)[number];
export type Permission = (typeof PERMISSIONS)[number];
export type Modifier = (typeof DESKTOP_MODIFIERS)[number];
export type ClipboardFormat = (typeof CLIPBOARD_FORMATS)[number];
export type Platform = "linux" | "macos";
