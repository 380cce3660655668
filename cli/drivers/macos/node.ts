import type { Node, Visibility } from "../../protocol/model.ts";
import { CONTROL_ROLES, ITEM_ROLES, type Role } from "../../protocol/vocabulary.ts";
import { translateActions, usualActions } from "./actions.ts";
import { rectOf, textOf } from "./attributes.ts";
import { shortcutOf } from "./menus.ts";
import { isSecure, roleOf } from "./roles.ts";
import type { Attributes, NativeNode } from "./runtime.ts";

export const VISIBILITIES: Visibility[] = ["showing", "scrolled", "hidden"];

/** All that is read of an element, in one call. */
// biome-ignore format: a table
export const NODE_ATTRIBUTES = [
  "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXPlaceholderValue", "AXIdentifier",
  "AXDOMIdentifier", "AXValue", "AXMinValue", "AXMaxValue", "AXEnabled", "AXFocused", "AXSelected", "AXExpanded",
  "AXDisclosing", "AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers", "AXMenuItemMarkChar",
  "AXLoaded",
];

/** Controls that have no title. */
const STANDARD_NAMES = new Map([
  ["AXCloseButton", "Close window"],
  ["AXMinimizeButton", "Minimize window"],
  ["AXZoomButton", "Zoom window"],
  ["AXFullScreenButton", "Full screen"],
]);

const CHECKABLE: Role[] = ["checkbox", "radioButton", "switch"];
const RANGED: Role[] = ["slider", "spinButton", "scrollBar", "progressBar"];
const SELECTABLE: readonly Role[] = ITEM_ROLES;

export const isControl = (role: Role): boolean => (CONTROL_ROLES as readonly Role[]).includes(role);

/** A toggle button is a checkbox to macOS, and a button to us. */
const isCheckable = (role: Role, { AXRole, AXSubrole }: Attributes): boolean =>
  CHECKABLE.includes(role) || AXRole === "AXCheckBox" || textOf(AXSubrole).startsWith("AXToggle");

export function translateNode(native: NativeNode, parent?: Attributes): Node {
  const { attributes, label } = native;
  const role = roleOf(native, parent);
  const nativeRole = textOf(attributes.AXRole);
  const [title, description] = [textOf(attributes.AXTitle), textOf(attributes.AXDescription)];
  const ownName = title || description || STANDARD_NAMES.get(textOf(attributes.AXSubrole));
  const value = valueOfNode(role, attributes);
  const name = ownName || (nativeRole === "AXStaticText" && value) || "";
  const identifier = textOf(attributes.AXDOMIdentifier) || textOf(attributes.AXIdentifier);
  const actions = native.actions ? translateActions(native.actions) : usualActions(role, nativeRole);
  return {
    ref: native.ref,
    role,
    nativeRole,
    name,
    labelledBy: label && (textOf(label.AXValue) || textOf(label.AXTitle)),
    placeholder: textOf(attributes.AXPlaceholderValue) || undefined,
    description: (title && description) || textOf(attributes.AXHelp) || undefined,
    // Interface Builder numbers what has no identifier, differently in each build.
    identifier: identifier && !identifier.startsWith("_NS:") ? identifier : undefined,
    value: nativeRole === "AXStaticText" && (!value || value === name) ? undefined : value,
    range: RANGED.includes(role) ? rangeOf(role, attributes) : undefined,
    bounds: attributes.frame && rectOf(attributes.frame),
    visibility: VISIBILITIES[native.visibility] ?? "hidden",
    // AppKit calls text and containers disabled for no reason that a person could see.
    enabled: attributes.AXEnabled !== 0 || !(isControl(role) || SELECTABLE.includes(role)),
    // A table selects rows, and their cells may not say so.
    ...statesOf(
      role,
      role === "cell" && parent?.AXSelected === 1 ? { ...attributes, AXSelected: 1 } : attributes,
    ),
    editable: native.editable,
    secure: isSecure(attributes) || undefined,
    shortcut: nativeRole === "AXMenuItem" ? shortcutOf(attributes) : undefined,
    actions: actions.length > 0 ? actions : undefined,
  };
}

/** `AXValue` also holds a checkbox's state and a heading's level, which are no values of ours. */
function valueOfNode(role: Role, attributes: Attributes): string | undefined {
  const value = attributes.AXValue;
  if (isSecure(attributes) || isCheckable(role, attributes) || role === "heading" || role === "tab")
    return undefined;
  if (typeof value === "number") return String(value);
  return textOf(value) || (role === "textField" || role === "comboBox" ? "" : undefined);
}

function rangeOf(role: Role, { AXMinValue: min, AXMaxValue: max }: Attributes): Node["range"] {
  if (typeof min === "number" && typeof max === "number") return { min, max };
  return { min: 0, max: role === "scrollBar" ? 1 : 0 };
}

function statesOf(
  role: Role,
  attributes: Attributes,
): Pick<Node, "focused" | "checked" | "selected" | "expanded"> {
  const { AXRole, AXValue, AXFocused, AXSelected, AXExpanded, AXDisclosing, AXMenuItemMarkChar } = attributes;
  const isOn = Number(AXValue) === 1;
  const focused = AXFocused === undefined || role === "window" ? undefined : AXFocused === 1;
  if (AXRole === "AXDisclosureTriangle") return { focused, expanded: isOn };
  if (role === "tab") return { focused, selected: isOn || AXSelected === 1 };
  return {
    focused,
    // An item without a mark does not say whether it can have one.
    checked: isCheckable(role, attributes) ? isOn : AXMenuItemMarkChar === "✓" || undefined,
    selected: SELECTABLE.includes(role) && AXSelected !== undefined ? AXSelected === 1 : undefined,
    // Browsers and outlines say "collapsed" of everything that cannot expand.
    expanded:
      AXExpanded === 1 || AXDisclosing === 1 || (role === "comboBox" && AXExpanded === 0 ? false : undefined),
  };
}
