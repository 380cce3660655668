import type { Role } from "../../../protocol/vocabulary.ts";
import type { Accessible } from "./accessible.ts";
import type { Placed } from "./place.ts";
import { fewChildren } from "./search.ts";
import { roleSet } from "./vocabulary.ts";

export interface Action {
  name: string;
  /** The object whose `DoAction` runs it, and its number there. */
  object: Accessible;
  index: number;
}

const MAX_ACTIONS = 16;

/** In ATK these have the Action interface, and only their first action matters. */
// biome-ignore format: a table
const ONE_ACTION = roleSet(
  "button", "checkbox", "radioButton", "switch", "link", "menu", "menuItem", "comboBox",
);
const RANGES = roleSet("slider", "spinButton", "scrollBar");
const OTHER_ACTORS = roleSet(
  "textField",
  "tab",
  "cell",
  "columnHeader",
  "rowHeader",
  "listItem",
  "treeItem",
  "image",
);
/** Chromium says "click" of a container that merely listens for its children's clicks. */
const WEB_BYSTANDERS = roleSet(
  "document",
  "table",
  "list",
  "tree",
  "tabList",
  "toolbar",
  "dialog",
  "separator",
);

// biome-ignore format: a table
const COMMON_NAMES = new Map([
  ["click", "press"], ["press", "press"], ["jump", "press"], ["check", "press"], ["uncheck", "press"],
  ["showmenu", "showMenu"], ["increment", "increment"], ["increase", "increment"], ["decrement", "decrement"],
  ["decrease", "decrement"], ["incrementline", "increment"], ["decrementline", "decrement"],
]);

/** These do nothing, act on an ancestor, or are a primitive of their own. Every web object has some. */
const IGNORED = /^(|dodefault|clickancestor|click ancestor|showcontextmenu|setfocus|scroll\w+)$/;

/** Our name for a native action. `press` is given only to one that does all that a click does. */
function translate(native: string, { object, web }: Placed, role: Role): string | undefined {
  const name = native.toLowerCase();
  // GTK4 lists every action in reach of a widget, such as a text view's "selection.delete".
  if (IGNORED.test(name) || (object.toolkit === "gtk4" && name.includes("."))) return undefined;
  if (object.toolkit === "chromium" || web) {
    // Here "activate" only focuses a field, and a select in a window without the focus ignores "open".
    if (name === "activate") return undefined;
    if (name === "open") return role === "comboBox" ? undefined : "press";
    if (name === "select") return "press";
  } else if (object.toolkit === "qt") {
    // "Toggle" changes the state but emits no `clicked`, on which most apps act.
    if (name === "toggle") return "toggle";
    if (name === "showmenu" && role === "menu") return "press";
  } else if (name === "toggle") return "press";
  else if (name === "activate") return ONE_ACTION.has(role) ? "press" : "confirm";
  return COMMON_NAMES.get(name) ?? native;
}

async function nativeNames(placed: Placed, role: Role): Promise<string[]> {
  const { object, web } = placed;
  const isRange = RANGES.has(role);
  const mayAct = ONE_ACTION.has(role) || isRange || OTHER_ACTORS.has(role);
  const nameAt = (index: number) => object.actionName(index);
  if (object.toolkit === "chromium" && !isRange) {
    return mayAct || (web && placed.role !== "static" && !WEB_BYSTANDERS.has(role)) ? [await nameAt(0)] : [];
  }
  if (!mayAct) return [];
  if (object.toolkit === "gtk4") return isRange || placed.states.has("multiLine") ? [] : [await nameAt(0)];
  if (object.toolkit === "gtk3" && ONE_ACTION.has(role)) return [await nameAt(0)];
  if (object.toolkit === "gtk3" && !(await object.implements("Action"))) return [];
  const count = Math.min((await object.get<number>("Action", "NActions")) ?? 0, MAX_ACTIONS);
  return Promise.all(Array.from({ length: count }, (_, index) => nameAt(index)));
}

export async function actionsOf(placed: Placed, role: Role): Promise<Action[]> {
  const { object } = placed;
  if (object.toolkit === "gtk3" && placed.role === "table cell" && !placed.web) return cellActions(placed);
  const actions: Action[] = [];
  (await nativeNames(placed, role)).forEach((native, index) => {
    const name = translate(native, placed, role);
    if (name && !actions.some((known) => known.name === name)) actions.push({ name, object, index });
  });
  if (actions.length > 0 || object.toolkit !== "gtk4" || (role !== "comboBox" && role !== "button"))
    return actions;
  const button = await innerButton(object);
  return button ? [{ name: "press", object: button, index: 0 }] : [];
}

/**
 * Every GTK3 tree cell lists "expand or contract", "edit" and "activate", whether or not they apply, and a
 * check box lists "toggle" before them. None selects the row, as a click would.
 */
async function cellActions({ object, states }: Placed): Promise<Action[]> {
  if (!states.has("transient") || states.has("multiselectable")) return [];
  const isToggle = await isToggleCell(object);
  const at = (name: string, index: number): Action => ({ name, object, index: index + Number(isToggle) });
  return [
    ...(isToggle ? [at("press", -1)] : []),
    ...(states.has("expandable") ? [at(states.has("expanded") ? "collapse" : "expand", 0)] : []),
    at("confirm", 2),
  ];
}

export async function isToggleCell(cell: Accessible): Promise<boolean> {
  if ((await cell.name()) !== "" || !(await cell.implements("Action"))) return false;
  return (await cell.actionName(0)) === "toggle";
}

/** A GTK4 drop-down or menu button leaves the work to a button inside it. */
async function innerButton(object: Accessible, depth = 2): Promise<Accessible | undefined> {
  for (const child of await fewChildren(object)) {
    const role = await child.role();
    if (role === "push button" || role === "toggle button") return child;
    const deeper = role === "panel" && depth > 1 ? await innerButton(child, depth - 1) : undefined;
    if (deeper) return deeper;
  }
  return undefined;
}

export function actionNames(actions: Action[], { object, visibility }: Placed, role: Role): string[] {
  const names = actions.map(({ name }) => name);
  // Qt runs an item of an open menu but leaves the menu open, holding the keyboard.
  const leavesMenuOpen = object.toolkit === "qt" && role === "menuItem" && visibility === "showing";
  return leavesMenuOpen ? names.filter((name) => name !== "press") : names;
}
