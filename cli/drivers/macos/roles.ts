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
  ["AXSwitch", "switch"], ["AXToggleButton", "button"],
  ["AXTabButton", "tab"], ["AXSortButton", "columnHeader"],
]);

export const FIELD_ROLES = ["AXTextField", "AXTextArea", "AXSecureTextField", "AXComboBox"];

export const isWeb = (attributes: Attributes): boolean => attributes.AXDOMIdentifier !== undefined;

export const isSecure = ({ AXRole, AXSubrole }: Attributes): boolean =>
  AXRole === "AXSecureTextField" || AXSubrole === "AXSecureTextField";

/** What an element's ancestors say about it. */
export interface Place {
  parent: Attributes;
  /** The role of the nearest table or outline above it. */
  collection?: string;
  isInLoadingPage?: boolean;
}

export const TOP: Place = { parent: {} };

/** The place of the children of an element that is at `place`. */
export function placeInside(parent: Attributes, place: Place): Place {
  const role = textOf(parent.AXRole);
  return {
    parent,
    collection: role === "AXTable" || role === "AXOutline" ? role : place.collection,
    isInLoadingPage: place.isInLoadingPage || isLoadingPage(parent),
  };
}

export const isLoadingPage = ({ AXRole, AXLoaded }: Attributes): boolean =>
  AXRole === "AXWebArea" && AXLoaded === 0;

/** Goes by the element and its place alone, so that reading it again by itself gives the same role. */
export function roleOf(native: NativeNode, place: Place): Role {
  const { AXRole, AXSubrole } = native.attributes;
  const role = BY_SUBROLE.get(textOf(AXSubrole)) ?? BY_ROLE.get(textOf(AXRole)) ?? "other";
  if ((role === "group" || role === "staticText") && place.parent.AXRole === "AXList") return "listItem";
  return (isWeb(native.attributes) ? roleInPage : roleInApp)(role, native, place);
}

function roleInApp(role: Role, { attributes, childCount, actions }: NativeNode, { parent }: Place): Role {
  const { AXRole, AXSubrole, AXTitle, AXDescription, AXEnabled } = attributes;
  if (role === "menuItem" && childCount > 0) return "menu";
  if (role === "menuItem" && !AXTitle && !AXDescription && !AXEnabled) return "separator";
  if (AXSubrole === "AXMenuExtra" && childCount === 0) return "button";
  // A table's header is a group of its own.
  if (role === "group" && (parent.AXRole === "AXTable" || parent.AXRole === "AXOutline")) return "row";
  // SwiftUI and Catalyst give these roles to any view, so only its actions tell what it is.
  if (AXRole === "AXGenericElement" || AXRole === "AXUnknown") {
    if (childCount > 0 || !(AXTitle || AXDescription || attributes.AXValue)) return "group";
    return actions?.includes("AXPress") ? "button" : "staticText";
  }
  return role;
}

function roleInPage(role: Role, { attributes, childCount }: NativeNode, { parent, collection }: Place): Role {
  const { AXRole, AXSubrole, AXValue, AXPopupValue = "false" } = attributes;
  // A button with aria-pressed.
  if (AXSubrole === "AXToggle") return "button";
  // A button with aria-haspopup. Unlike a <select>, it has no chosen option.
  if (AXRole === "AXPopUpButton" && AXPopupValue !== "false" && !AXValue && childCount === 0) return "button";
  if (role === "menuItem" && parent.AXRole === "AXList") return "listItem";
  return role === "row" && collection === "AXOutline" ? "treeItem" : role;
}
