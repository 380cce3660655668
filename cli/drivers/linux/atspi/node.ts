import { LIMITS } from "../../../protocol/limits.ts";
import type { Node } from "../../../protocol/model.ts";
import { CONTROL_ROLES, ITEM_ROLES, type Role } from "../../../protocol/vocabulary.ts";
import type { TreeQuery } from "../../driver.ts";
import { actionNames, actionsOf, isToggleCell } from "./actions.ts";
import { chosenOption, type Identity } from "./identity.ts";
import { hasArea, type Placed } from "./place.ts";
import { isSheet } from "./sheet.ts";
import { shortcutOf } from "./shortcuts.ts";
import { isPassword, startOfText } from "./text.ts";
import { roleSet } from "./vocabulary.ts";

export type Detail = TreeQuery["detail"];

const CONTROLS = roleSet(...CONTROL_ROLES);
const SELECTABLE = roleSet(...ITEM_ROLES, "tab");
const CHECKABLE = roleSet("checkbox", "radioButton", "switch");
const TOGGLES = ["toggle button", "check menu item", "radio menu item"];
const RANGED = roleSet("slider", "spinButton", "scrollBar", "progressBar");
const TYPED = roleSet("textField", "spinButton", "terminal");
const EDITABLE = roleSet("textField", "spinButton", "comboBox", "cell", "group", "staticText");
const LABELLED = roleSet(...CONTROL_ROLES, "table", "list", "tree", "progressBar");
/** Asking a web table or its parts for attributes costs as much as reading them. */
const WITHOUT_WEB_ID = roleSet("row", "cell", "columnHeader", "rowHeader");

export async function nodeOf(placed: Placed, identity: Identity, detail: Detail): Promise<Node> {
  const { object, states, bounds } = placed;
  const { role } = identity;
  const node: Node = {
    ref: object.ref,
    role,
    nativeRole: placed.role,
    name: identity.name,
    visibility: placed.visibility,
    enabled: placed.enabled,
  };
  if (identity.text !== undefined) node.value = identity.text;
  if (hasArea(bounds) && placed.visibility !== "hidden") node.bounds = bounds;
  // Qt calls the current tab focused, wherever the focus is.
  const isQtTab = object.toolkit === "qt" && role === "tab";
  // A sheet has the focus together with one of its cells.
  if (states.has("focused") && !isQtTab && !isSheet(placed)) node.focused = true;
  if (isQtTab) node.selected = states.has("focused") || states.has("selected");
  else if (SELECTABLE.has(role) && (states.has("selectable") || states.has("selected")))
    node.selected = states.has("selected");
  if (isCheckable(placed, role)) node.checked = states.has("checked") || states.has("pressed");
  if (placed.loading) node.loading = true;
  if (states.has("expandable")) node.expanded = states.has("expanded");
  const isEditable = states.has("editable") && !states.has("readOnly") && EDITABLE.has(role);
  // All that lies in a rich text field is editable, but only the field itself takes the focus.
  if (isEditable && (!placed.web || states.has("focusable"))) node.editable = true;
  else if (role === "textField") node.editable = false;

  const isFull = detail === "full";
  await Promise.all([
    addContent(node, placed, isFull).then(() => addLabels(node, placed)),
    addIdentifier(node, placed),
    isFull && addActions(node, placed),
    role === "menuItem" && addShortcut(node, placed),
  ]);
  return node;
}

function isCheckable({ role: native, states, object }: Placed, role: Role): boolean {
  if (CHECKABLE.has(role) || TOGGLES.includes(native)) return true;
  if (states.has("checkable") || states.has("checked")) return true;
  // A GTK4 toggle button passes for a plain one until it is on.
  return object.toolkit === "gtk4" && role === "button" && states.has("pressed");
}

async function addContent(node: Node, placed: Placed, isFull: boolean): Promise<void> {
  const { object } = placed;
  const { role } = node;
  if (role === "comboBox") {
    const option = await chosenOption(placed);
    if (option !== undefined) node.value = option;
    // GTK3 and Qt name a combo box after its option, which would change its label as it is used.
    if (!placed.web && node.name === option) node.name = "";
  } else if (role === "textField" && (await isPassword(object))) {
    node.secure = true;
  } else if (role === "cell" && object.toolkit === "gtk3" && !placed.web && (await isToggleCell(object))) {
    node.checked = placed.states.has("checked");
  } else if (isFull && (TYPED.has(role) || RANGED.has(role))) {
    const [text] = await Promise.all([
      TYPED.has(role) &&
      (object.toolkit !== "gtk3" || role !== "spinButton" || (await object.implements("Text")))
        ? startOfText(object, LIMITS.valueLength + 1)
        : undefined,
      RANGED.has(role) && addNumber(node, placed),
    ]);
    if (text !== undefined && (text !== "" || node.value === undefined)) node.value = text;
  }
}

async function addNumber(node: Node, { object }: Placed): Promise<void> {
  const [value, min, max] = await Promise.all(
    ["CurrentValue", "MinimumValue", "MaximumValue"].map((key) => object.get<number>("Value", key)),
  );
  if (value === undefined || min === undefined || max === undefined) return;
  // Chromium keeps numbers in single precision: 0.1 would read as 0.10000000149.
  const tidy = (number: number): number => Number(number.toPrecision(object.toolkit === "chromium" ? 7 : 15));
  node.value = String(tidy(value));
  if (max > min) node.range = { min: tidy(min), max: tidy(max) };
}

/** Only what has no name needs the other things that could label it. */
async function addLabels(node: Node, { object, web }: Placed): Promise<void> {
  const isFree = object.toolkit === "gtk3" || object.toolkit === "gtk4";
  const isUnnamed = node.name === "" && LABELLED.has(node.role) && node.role !== "scrollBar";
  const [labels, attributes, description] = await Promise.all([
    isUnnamed ? object.related("labelledBy") : [],
    node.role === "textField" && (isUnnamed || web) ? object.attributes() : undefined,
    isFree || (isUnnamed && CONTROLS.has(node.role)) ? object.property("Description") : undefined,
  ]);
  const names = await Promise.all(
    labels.map(async (label) =>
      object.toolkit !== "gtk4" || (await label.role()) === "label" ? label.name() : "",
    ),
  );
  const labelledBy = names.join(" ").trim();
  const placeholder = attributes?.["placeholder-text"] ?? attributes?.placeholder;
  if (labelledBy) node.labelledBy = labelledBy;
  if (placeholder) node.placeholder = placeholder;
  // A GTK3 slider describes itself by its value.
  if (description && !(RANGED.has(node.role) && /^[\s\u200e\d.,%-]+$/.test(description)))
    node.description = description;
}

async function addIdentifier(node: Node, { object, web, role }: Placed): Promise<void> {
  let identifier: string | undefined;
  if (web) {
    const isWorthIt = role !== "static" && role !== "table" && !WITHOUT_WEB_ID.has(node.role);
    identifier = isWorthIt ? (await object.attributes()).id : undefined;
  } else if (object.toolkit === "gtk3" || object.toolkit === "gtk4")
    identifier = await object.property("AccessibleId");
  if (identifier) node.identifier = identifier;
}

async function addActions(node: Node, placed: Placed): Promise<void> {
  const names = actionNames(await actionsOf(placed, node.role), placed, node.role);
  if (names.length > 0) node.actions = names;
}

async function addShortcut(node: Node, { object, web }: Placed): Promise<void> {
  const shortcut = web ? undefined : await shortcutOf(object);
  if (shortcut) node.shortcut = shortcut;
}
