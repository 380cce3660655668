import type { Role } from "../../protocol/vocabulary.ts";
import { textOf } from "./attributes.ts";
import { KEY_NAMES } from "./events.ts";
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
  const { AXRole, AXSubrole, AXValue, AXPopupValue = AXValue === undefined ? "menu" : "false" } = attributes;
  // A button with aria-pressed.
  if (AXSubrole === "AXToggle") return "button";
  // A button with aria-haspopup. Unlike a <select>, it has no chosen option.
  if (AXRole === "AXPopUpButton" && AXPopupValue !== "false" && !AXValue && childCount === 0) return "button";
  if (role === "menuItem" && parent.AXRole === "AXList") return "listItem";
  return role === "row" && collection === "AXOutline" ? "treeItem" : role;
}

/** Finder takes `AXConfirm` on a file and does nothing, so `AXOpen` comes first. */
const NATIVE_NAMES = new Map([
  ["press", ["AXPress"]],
  ["confirm", ["AXOpen", "AXConfirm"]],
  ["showMenu", ["AXShowMenu"]],
  ["increment", ["AXIncrement"]],
  ["decrement", ["AXDecrement"]],
  ["cancel", ["AXCancel"]],
]);
const OUR_NAMES = new Map([...NATIVE_NAMES].flatMap(([ours, names]) => names.map((name) => [name, ours])));

/** These are primitives of their own, or say the same as `press`. */
const UNLISTED = ["AXScrollToVisible", "AXRaise", "AXPick"];

// biome-ignore format: a table
const PRESSABLE = [
  "AXButton", "AXMenuButton", "AXCheckBox", "AXRadioButton", "AXDisclosureTriangle", "AXLink", "AXPopUpButton",
  "AXMenuBarItem", "AXMenuItem", "AXDockItem",
];

/** Roles that say nothing of whether the element can be pressed. */
export const VAGUE_ROLES = ["AXGroup", "AXImage", "AXUnknown", "AXGenericElement"];

/** Which of the actions that an element offers is meant. An app's own is "Name:Archive" and two more lines. */
export function nativeAction(action: string, offered: string[]): string | undefined {
  const names = NATIVE_NAMES.get(action) ?? [action];
  return (
    names.find((name) => offered.includes(name)) ??
    offered.find((name) => name.startsWith(`Name:${action}\n`))
  );
}

export function translateActions(names: string[]): string[] {
  const listed = names.filter((name) => !UNLISTED.includes(name));
  return [...new Set(listed.map((name) => OUR_NAMES.get(name) ?? /^Name:(.*)\n/.exec(name)?.[1] ?? name))];
}

/** What every control of a role has. Asking each one would double the calls of a walk. */
export function usualActions(role: Role, nativeRole: string): string[] {
  if (role === "slider" || role === "spinButton") return ["increment", "decrement"];
  return role !== "separator" && PRESSABLE.includes(nativeRole) ? ["press"] : [];
}

/** The title of the Services menu in the languages of macOS. */
// biome-ignore format: a table
const SERVICES = new Set([
  "Services", "Dienste", "Servicios", "Servizi", "Serviços", "Serveis", "Servicii", "Servisler", "Voorzieningen",
  "Tjänster", "Tjenester", "Palvelut", "Usługi", "Usluge", "Služby", "Storitve", "Szolgáltatások", "Υπηρεσίες",
  "Службы", "Служби", "Сервіси", "Layanan", "Perkhidmatan", "Dịch vụ", "บริการ", "सेवाएँ", "الخدمات", "שירותים",
  "サービス", "服务", "服務", "서비스",
]);

/** For a menu's title, in the menu bar or in another menu. */
export function isSystemMenu({ AXRole, AXTitle }: Attributes): boolean {
  return AXRole === "AXMenuBarItem"
    ? AXTitle === "Apple"
    : AXRole === "AXMenuItem" && SERVICES.has(textOf(AXTitle));
}

/** Bits of `AXMenuItemCmdModifiers`. Command is held unless its bit is set. */
const [SHIFT, OPTION, CONTROL, NO_COMMAND] = [1, 2, 4, 8];

export function shortcutOf(item: Attributes): string | undefined {
  const code = item.AXMenuItemCmdVirtualKey;
  const character = textOf(item.AXMenuItemCmdChar).toLowerCase();
  const key = (typeof code === "number" && KEY_NAMES.get(code)) || (/^\P{C}$/u.test(character) && character);
  if (!key) return undefined;
  const bits = Number(item.AXMenuItemCmdModifiers ?? 0);
  const held = { cmd: ~bits & NO_COMMAND, ctrl: bits & CONTROL, alt: bits & OPTION, shift: bits & SHIFT };
  return [...Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? [name] : [])), key].join("+");
}
