import type { Element } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";

// biome-ignore format: a table
const AX_ROLES: Record<Role, string> = {
  button: "AXButton", checkbox: "AXCheckBox", switch: "AXCheckBox",
  radioButton: "AXRadioButton", link: "AXLink", textField: "AXTextField", terminal: "AXTextArea",
  comboBox: "AXComboBox", slider: "AXSlider", spinButton: "AXTextField", scrollBar: "AXScrollBar",
  menuBar: "AXMenuBar", menu: "AXMenuItem", menuItem: "AXMenuItem", tab: "AXTab", tabList: "AXTabGroup",
  row: "AXRow", listItem: "AXRow", treeItem: "AXRow", cell: "AXCell", columnHeader: "AXCell", rowHeader: "AXCell",
  table: "AXTable", list: "AXList", tree: "AXOutline", toolbar: "AXToolbar",
  window: "AXWindow", dialog: "AXSheet", alert: "AXSheet", document: "AXWebArea", scrollArea: "AXScrollArea",
  group: "AXGroup", statusBar: "AXGroup", canvas: "AXGroup", tooltip: "AXHelpTag", other: "AXUnknown",
  heading: "AXHeading", staticText: "AXStaticText", image: "AXImage",
  progressBar: "AXProgressIndicator", separator: "AXSplitter",
};

/** Callers know only the names of macOS, so other platforms' roles are given as the nearest of those. */
export function axRole(element: Element, parent?: Element): string {
  const native = element.attributes?.role;
  if (native?.startsWith("AX")) return native;
  return parent?.role === "menuBar" ? "AXMenuBarItem" : AX_ROLES[element.role];
}

const ACTIONS = new Map([
  ["AXPress", "press"],
  ["AXConfirm", "confirm"],
  ["AXShowMenu", "showMenu"],
  ["AXIncrement", "increment"],
  ["AXDecrement", "decrement"],
  ["AXCancel", "cancel"],
]);

export function hostAction(axAction: string): string {
  return ACTIONS.get(axAction) ?? axAction;
}
