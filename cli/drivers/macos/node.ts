import type { Node, Visibility } from "../../protocol/model.ts";
import { CONTROL_ROLES, ITEM_ROLES, type Role } from "../../protocol/vocabulary.ts";
import { rectOf, textOf, visible } from "./attributes.ts";
import {
  isLoadingPage,
  isSecure,
  isWeb,
  type Place,
  roleOf,
  shortcutOf,
  translateActions,
  usualActions,
} from "./roles.ts";
import type { Attributes, NativeNode } from "./runtime.ts";

export const VISIBILITIES: Visibility[] = ["showing", "scrolled", "hidden"];

/** All that is read of an element, in one call. */
// biome-ignore format: a table
export const NODE_ATTRIBUTES = [
  "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXPlaceholderValue", "AXIdentifier",
  "AXDOMIdentifier", "AXValue", "AXMinValue", "AXMaxValue", "AXEnabled", "AXFocused", "AXSelected", "AXExpanded",
  "AXDisclosing", "AXDisclosureLevel", "AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers",
  "AXMenuItemMarkChar", "AXLoaded", "AXURL", "AXPopupValue", "AXRowIndexRange", "AXColumnIndexRange",
];

/** Controls that may have no title, by subrole. */
const STANDARD_NAMES = new Map([
  ["AXCloseButton", "Close window"],
  ["AXMinimizeButton", "Minimize window"],
  ["AXZoomButton", "Zoom window"],
  ["AXFullScreenButton", "Full screen"],
  ["AXMenuExtra", "Status item"],
]);

/** A browser draws a page in another process, and updates its tree afterwards. */
const PAGE_LAG_MS = 100;
/** The `AXValue` of a checkbox that is partly checked. */
const MIXED = 2;

const CHECKABLE: Role[] = ["checkbox", "radioButton", "switch"];
const RANGED: Role[] = ["slider", "spinButton", "scrollBar", "progressBar"];
/** `AXValue` holds a heading's level, a tab's state and a splitter's position, which are no values of ours. */
const WITHOUT_VALUE: Role[] = ["heading", "tab", "separator", "menuItem"];
const SELECTABLE: readonly Role[] = ITEM_ROLES;

export const isControl = (role: Role): boolean => (CONTROL_ROLES as readonly Role[]).includes(role);

/** In a page, a menu item or tree item that can be checked has a number as its value. */
function isCheckable(role: Role, attributes: Attributes): boolean {
  const { AXRole, AXSubrole, AXValue } = attributes;
  if (role === "menuItem" || role === "treeItem") return isWeb(attributes) && typeof AXValue === "number";
  return CHECKABLE.includes(role) || AXRole === "AXCheckBox" || textOf(AXSubrole).startsWith("AXToggle");
}

export function translateNode(native: NativeNode, place: Place): Node {
  const { attributes, label } = native;
  const role = roleOf(native, place);
  const nativeRole = textOf(attributes.AXRole);
  const actions = actionsOf(role, native);
  const isRow = nativeRole === "AXRow" && place.collection === "AXOutline";
  return {
    ref: native.ref,
    role,
    nativeRole,
    ...textsOf(role, attributes),
    labelledBy: label && visible(textOf(label.AXValue) || textOf(label.AXTitle)),
    placeholder: textOf(attributes.AXPlaceholderValue) || undefined,
    identifier: identifierOf(attributes),
    range: RANGED.includes(role) ? rangeOf(role, attributes) : undefined,
    url: ((role === "link" || role === "document") && textOf(attributes.AXURL)) || undefined,
    level:
      isRow && typeof attributes.AXDisclosureLevel === "number"
        ? attributes.AXDisclosureLevel + 1
        : undefined,
    span: role === "cell" ? spanOf(attributes) : undefined,
    bounds: attributes.frame && rectOf(attributes.frame),
    visibility: VISIBILITIES[native.visibility] ?? "hidden",
    // AppKit calls text and containers disabled for no reason that a person could see.
    enabled: attributes.AXEnabled !== 0 || !(isControl(role) || SELECTABLE.includes(role)),
    ...statesOf(role, attributes, place),
    editable: native.editable,
    secure: isSecure(attributes) || undefined,
    // Text views capitalise, correct spelling and curl quotes as keys arrive.
    rewritesTyping: nativeRole === "AXTextArea" || undefined,
    lagMs: isWeb(attributes) ? PAGE_LAG_MS : undefined,
    loading: place.isInLoadingPage || isLoadingPage(attributes) || undefined,
    shortcut: nativeRole === "AXMenuItem" ? shortcutOf(attributes) : undefined,
    actions: actions.length > 0 ? actions : undefined,
  };
}

function textsOf(role: Role, attributes: Attributes): Pick<Node, "name" | "description" | "value"> {
  const { AXRole, AXSubrole, AXValue, AXHelp } = attributes;
  const title = visible(textOf(attributes.AXTitle));
  const description = visible(textOf(attributes.AXDescription));
  const value = valueIn(role, attributes);
  // A label, and an option of a <select>, have their name as their value.
  const isText = AXRole === "AXStaticText" || AXRole === "AXMenuItem";
  const name =
    title ||
    description ||
    STANDARD_NAMES.get(textOf(AXSubrole)) ||
    (isText ? visible(textOf(AXValue)) || value : "");
  return {
    name: name ?? "",
    description: (title && description) || textOf(AXHelp) || undefined,
    value: isText && (!value || value === name) ? undefined : value,
  };
}

function valueIn(role: Role, attributes: Attributes): string | undefined {
  const { AXRole, AXValue = attributes.AXStatusLabel } = attributes;
  const isState = isCheckable(role, attributes) || AXRole === "AXDisclosureTriangle";
  if (isState || isSecure(attributes) || WITHOUT_VALUE.includes(role)) return undefined;
  if (typeof AXValue === "number") return String(AXValue);
  return role === "textField" || role === "comboBox"
    ? textOf(AXValue)
    : visible(textOf(AXValue)) || undefined;
}

/** Apple's apps append their state to an identifier, as in `BrowserView?IsPageLoaded=true`. */
export const withoutState = (identifier: string): string =>
  identifier.replace(/^([\w.]+)[?;]\w+[=:].*/s, "$1");

function identifierOf({ AXDOMIdentifier, AXIdentifier }: Attributes): string | undefined {
  const identifier = textOf(AXDOMIdentifier) || withoutState(textOf(AXIdentifier));
  // Interface Builder numbers what has no identifier, differently in each build.
  return identifier && !identifier.startsWith("_NS:") ? identifier : undefined;
}

function actionsOf(role: Role, { actions, attributes }: NativeNode): string[] {
  // A status item without a menu may accept a press and do nothing, so a click goes by the pointer.
  if (attributes.AXSubrole === "AXMenuExtra" && role === "button") return ["showMenu"];
  return actions ? translateActions(actions) : usualActions(role, textOf(attributes.AXRole));
}

function rangeOf(role: Role, { AXMinValue: min, AXMaxValue: max, AXValue }: Attributes): Node["range"] {
  const current = typeof AXValue === "number" ? AXValue : undefined;
  if (typeof min === "number" && typeof max === "number") return { min, max, current };
  return { min: 0, max: role === "scrollBar" ? 1 : 0, current };
}

function spanOf({ AXRowIndexRange, AXColumnIndexRange }: Attributes): Node["span"] {
  const [rows = 1, columns = 1] = [AXRowIndexRange, AXColumnIndexRange].map((range) =>
    typeof range === "object" && "length" in range ? Math.max(1, range.length) : 1,
  );
  return rows * columns > 1 ? { rows, columns } : undefined;
}

type States = Pick<Node, "focused" | "checked" | "mixed" | "selected" | "expanded">;

function statesOf(role: Role, attributes: Attributes, { parent }: Place): States {
  const { AXRole, AXValue, AXFocused, AXExpanded, AXDisclosing, AXMenuItemMarkChar: mark } = attributes;
  // A table selects rows, and their cells may not say so.
  const selected = role === "cell" && parent.AXSelected === 1 ? 1 : attributes.AXSelected;
  const isOn = Number(AXValue) === 1;
  const focused = AXFocused === undefined || role === "window" ? undefined : AXFocused === 1;
  if (AXRole === "AXDisclosureTriangle") return { focused, expanded: isOn };
  if (role === "tab") return { focused, selected: isOn || selected === 1 };
  const checkable = isCheckable(role, attributes);
  const mixed = (checkable ? Number(AXValue) === MIXED : mark === "-") || undefined;
  // Browsers and outlines say "collapsed" of everything that cannot expand.
  const canExpand = role === "comboBox" || role === "treeItem" || AXRole === "AXPopUpButton";
  return {
    focused,
    // A menu item without a mark does not say whether it can have one.
    checked: checkable ? isOn : mixed ? false : mark === "✓" || undefined,
    mixed,
    selected: SELECTABLE.includes(role) && selected !== undefined ? selected === 1 : undefined,
    expanded: AXExpanded === 1 || AXDisclosing === 1 || (canExpand && AXExpanded === 0 ? false : undefined),
  };
}
