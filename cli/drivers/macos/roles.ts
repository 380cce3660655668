import type { Role } from "../../protocol/vocabulary.ts";
import { textOf } from "./attributes.ts";
import type { Attributes, NativeNode } from "./runtime.ts";

// biome-ignore format: a table
const BY_ROLE = new Map<string, Role>([
  ["AXWindow", "window"], ["AXSheet", "dialog"], ["AXPopover", "dialog"], ["AXDrawer", "group"],
  ["AXButton", "button"], ["AXMenuButton", "button"], ["AXColorWell", "button"], ["AXDockItem", "button"],
  ["AXCheckBox", "checkbox"], ["AXRadioButton", "radioButton"], ["AXDisclosureTriangle", "button"],
  ["AXLink", "link"], ["AXPopUpButton", "comboBox"], ["AXComboBox", "comboBox"],
  ["AXTextField", "textField"], ["AXTextArea", "textField"], ["AXSecureTextField", "textField"],
  ["AXDateField", "textField"], ["AXTimeField", "textField"],
  ["AXSlider", "slider"], ["AXIncrementor", "spinButton"], ["AXScrollBar", "scrollBar"],
  ["AXMenuBar", "menuBar"], ["AXMenuBarItem", "menu"], ["AXMenu", "menu"], ["AXMenuItem", "menuItem"],
  ["AXTable", "table"], ["AXOutline", "tree"], ["AXList", "list"], ["AXGrid", "list"], ["AXBrowser", "group"],
  ["AXRow", "row"], ["AXCell", "cell"], ["AXTabGroup", "tabList"],
  ["AXGroup", "group"], ["AXRadioGroup", "group"], ["AXSplitGroup", "group"], ["AXOpaqueProviderGroup", "group"],
  ["AXScrollArea", "scrollArea"], ["AXToolbar", "toolbar"], ["AXWebArea", "document"], ["AXLayoutArea", "canvas"],
  ["AXHeading", "heading"], ["AXStaticText", "staticText"], ["AXImage", "image"], ["AXSplitter", "separator"],
  ["AXProgressIndicator", "progressBar"], ["AXBusyIndicator", "progressBar"], ["AXLevelIndicator", "progressBar"],
  ["AXHelpTag", "tooltip"],
]);

// biome-ignore format: a table
const BY_SUBROLE = new Map<string, Role>([
  ["AXDialog", "dialog"], ["AXSystemDialog", "dialog"],
  ["AXApplicationDialog", "dialog"], ["AXApplicationAlertDialog", "dialog"], ["AXApplicationAlert", "alert"],
  ["AXApplicationStatus", "statusBar"], ["AXUserInterfaceTooltip", "tooltip"],
  ["AXSwitch", "switch"], ["AXToggle", "button"], ["AXToggleButton", "button"],
  ["AXTabButton", "tab"], ["AXSortButton", "columnHeader"],
]);

export const FIELD_ROLES = ["AXTextField", "AXTextArea", "AXSecureTextField", "AXComboBox"];

export const isWeb = (attributes: Attributes): boolean => attributes.AXDOMIdentifier !== undefined;

export const isSecure = ({ AXRole, AXSubrole }: Attributes): boolean =>
  AXRole === "AXSecureTextField" || AXSubrole === "AXSecureTextField";

/** Goes by the element and its parent alone, so that reading it again by itself gives the same role. */
export function roleOf({ attributes, childCount }: NativeNode, parent: Attributes = {}): Role {
  const role =
    BY_SUBROLE.get(textOf(attributes.AXSubrole)) ?? BY_ROLE.get(textOf(attributes.AXRole)) ?? "other";
  const parentRole = parent.AXRole;
  if (role === "menuItem" && !isWeb(attributes)) {
    if (childCount > 0) return "menu";
    if (!attributes.AXTitle && !attributes.AXDescription && !attributes.AXEnabled) return "separator";
  }
  // A table's header is a group of its own.
  if (role === "group" && (parentRole === "AXTable" || parentRole === "AXOutline") && !isWeb(attributes))
    return "row";
  if ((role === "group" || role === "staticText") && parentRole === "AXList") return "listItem";
  if (role === "row" && parentRole === "AXOutline" && isWeb(attributes)) return "treeItem";
  return role;
}
