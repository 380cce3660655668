import { LIMITS } from "../../../protocol/limits.ts";
import type { Node } from "../../../protocol/model.ts";
import { CONTROL_ROLES, ITEM_ROLES } from "../../../protocol/vocabulary.ts";
import { hasArea, type Placed } from "./place.ts";
import { isSheet } from "./sheet.ts";
import { wholeText } from "./text.ts";
import type { Identity } from "./toolkits/toolkit.ts";
import { commonRoleOf, roleSet } from "./vocabulary.ts";
import type { Detail } from "./walk.ts";

const CONTROLS = roleSet(...CONTROL_ROLES);
const SELECTABLE = roleSet(...ITEM_ROLES, "tab");
const CHECKABLE = roleSet("checkbox", "radioButton", "switch");
const TOGGLES = ["toggle button", "check menu item", "radio menu item"];
const RANGED = roleSet("slider", "spinButton", "scrollBar", "progressBar");
const TYPED = roleSet("textField", "spinButton", "terminal");
const EDITABLE = roleSet("textField", "spinButton", "comboBox", "cell", "group", "staticText");
const LABELLED = roleSet(...CONTROL_ROLES, "table", "list", "tree", "progressBar");

export const identify = (placed: Placed): Promise<Identity> =>
  placed.toolkit.identify(placed, commonRoleOf(placed.role));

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
  // A sheet has the focus together with one of its cells.
  if (states.has("focused") && !isSheet(placed)) node.focused = true;
  if (SELECTABLE.has(role) && (states.has("selectable") || states.has("selected")))
    node.selected = states.has("selected");
  const isCheckable = CHECKABLE.has(role) || TOGGLES.includes(placed.role) || states.has("checkable");
  if (isCheckable || states.has("checked")) node.checked = states.has("checked") || states.has("pressed");
  if (node.checked !== undefined && states.has("indeterminate"))
    Object.assign(node, { checked: false, mixed: true });
  if (placed.loading) node.loading = true;
  if (states.has("expandable")) node.expanded = states.has("expanded");
  const isEditable = states.has("editable") && !states.has("readOnly") && EDITABLE.has(role);
  // All that lies in a rich text field is editable, but only the field itself takes the focus.
  if (isEditable && (!placed.web || states.has("focusable"))) node.editable = true;
  else if (role === "textField") node.editable = false;

  const isFull = detail === "full";
  await Promise.all([
    addContent(node, placed, isFull).then(() => addLabels(node, placed)),
    isFull && addActions(node, placed),
    isFull && addCommitting(node, placed),
    role === "menuItem" && addShortcut(node, placed),
  ]);
  await placed.toolkit.refine?.(node, placed, isFull);
  return node;
}

async function addContent(node: Node, placed: Placed, isFull: boolean): Promise<void> {
  const { object } = placed;
  const { role } = node;
  if (role === "comboBox") {
    const option = await (placed.states.has("editable")
      ? object.text()
      : placed.toolkit.chosenOption(placed));
    if (option !== undefined) node.value = option;
    // GTK3 and Qt name a combo box after its option, which would change its label as it is used.
    if (!placed.web && node.name === option) node.name = "";
  } else if (role === "textField" && (await object.toolkit.isPassword(object))) {
    node.secure = true;
  } else if (isFull && (TYPED.has(role) || RANGED.has(role))) {
    const [whole] = await Promise.all([
      TYPED.has(role) ? wholeText(object, LIMITS.valueLength + 1) : undefined,
      RANGED.has(role) && addNumber(node, placed),
    ]);
    const text = whole?.pieces.length ? whole.text : undefined;
    // Single precision holds only seven digits of what a field shows.
    if (
      node.range &&
      object.toolkit.hasFloats &&
      Math.fround(Number(text)) === Math.fround(node.range.current ?? 0)
    )
      node.range.current = Number(text);
    if (text !== undefined && (text !== "" || node.value === undefined)) node.value = text;
  }
}

async function addNumber(node: Node, { object }: Placed): Promise<void> {
  const [value, min, max] = await object.numbers();
  if (value === undefined || min === undefined || max === undefined) return;
  const tidy = (number: number): number => Number(number.toPrecision(object.toolkit.hasFloats ? 7 : 15));
  node.value = String(tidy(value));
  // A control with no limits gives equal ends, or the greatest numbers that there are.
  if (max > min && max - min < 1e38) node.range = { min: tidy(min), max: tidy(max), current: tidy(value) };
}

/** Only what has no name needs the other things that could label it. */
async function addLabels(node: Node, { object, web, toolkit }: Placed): Promise<void> {
  const isUnnamed = node.name === "" && LABELLED.has(node.role) && node.role !== "scrollBar";
  const [labels, attributes, description] = await Promise.all([
    isUnnamed ? toolkit.labelsOf(object) : [],
    node.role === "textField" && (isUnnamed || web) ? object.attributes() : undefined,
    object.toolkit.answersGetAll || (isUnnamed && CONTROLS.has(node.role))
      ? object.property("Description")
      : undefined,
  ]);
  const names = await Promise.all(labels.map((label) => label.name()));
  const labelledBy = names.join(" ").trim();
  const placeholder = attributes?.["placeholder-text"] ?? attributes?.placeholder;
  if (labelledBy) node.labelledBy = labelledBy;
  if (placeholder) node.placeholder = placeholder;
  // A GTK3 slider describes itself by its value.
  if (description && !(RANGED.has(node.role) && /^[\s\u200e\d.,%-]+$/.test(description)))
    node.description = description;
}

async function addActions(node: Node, placed: Placed): Promise<void> {
  const names = (await placed.toolkit.actionsOf(placed, node.role)).map(({ name }) => name);
  if (names.length > 0) node.actions = names;
}

async function addShortcut(node: Node, { object, toolkit }: Placed): Promise<void> {
  const shortcut = await toolkit.shortcutOf(object);
  if (shortcut) node.shortcut = shortcut;
}

async function addCommitting(node: Node, placed: Placed): Promise<void> {
  const isOneLine = node.editable && node.role !== "cell" && !placed.states.has("multiLine");
  if (isOneLine && (await placed.toolkit.commitsOnLeave(placed))) node.commitsOnLeave = true;
}
