import { LIMITS } from "../../protocol/limits.ts";
import type { Element, Rect } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { RpcError } from "./errors.ts";
import type { AllowedApp, Exchange } from "./exchange.ts";
import type { KnownElement } from "./state.ts";

export interface Branch extends KnownElement {
  axRole: string;
  children: Branch[];
}

export interface WindowTree {
  branches: Branch[];
  truncated: boolean;
}

interface TreeOptions {
  /** The most elements of one window. */
  max?: number;
  /** With false, no id can be given to what is seen. */
  keep?: boolean;
}

export async function windowTree(
  exchange: Exchange,
  { pid }: { pid: number },
  window: number,
  { max = LIMITS.treeNodes, keep }: TreeOptions = {},
): Promise<WindowTree> {
  const options = { attributes: true, reusable: true, offscreen: true, timeout_ms: 0, max, keep };
  const snapshot = await exchange.read({ op: "observe", app: String(pid), window, ...options });
  const byId = new Map<string | undefined, Branch>();
  const branches: Branch[] = [];
  for (const element of snapshot.ui_elements) {
    const parent = byId.get(element.parent);
    const known = { pid, window, snapshot: snapshot.snapshot_id, element };
    const branch = { ...known, axRole: axRole(element, parent?.element), children: [] };
    byId.set(element.id, branch);
    (parent?.children ?? branches).push(branch);
  }
  return { branches, truncated: snapshot.truncated };
}

/** A tree for each window that can be read, front to back. */
export async function appTrees(
  exchange: Exchange,
  allowed: AllowedApp,
  options?: TreeOptions,
): Promise<WindowTree[]> {
  const trees: WindowTree[] = [];
  for (const { window_id } of allowed.windows.filter((row) => !row.observation_reason)) {
    try {
      trees.push(await windowTree(exchange, allowed, window_id, options));
    } catch (error) {
      const closedMeanwhile = error instanceof RpcError && error.reason === "WINDOW_NOT_FOUND";
      if (!closedMeanwhile) throw error;
    }
  }
  return trees;
}

/** In reading order. */
export function flatten(branches: Branch[]): Branch[] {
  return branches.flatMap((branch) => [branch, ...flatten(branch.children)]);
}

export const boundsOf = ({ x, y, width, height }: Rect): number[] => [x, y, width, height].map(Math.trunc);

/** The element as it is now. Throws `element_stale` if it is not the one that was described. */
export async function currentElement(exchange: Exchange, known: KnownElement): Promise<Element> {
  const { snapshot, element } = known;
  try {
    return (await exchange.read({ op: "read", snapshot, element: element.id })).element ?? element;
  } catch (error) {
    // The host gives these only after it has found the element unchanged.
    const isThere =
      error instanceof RpcError && (error.reason === "SECURE_FIELD" || error.reason === "RESULT_INCOMPLETE");
    if (!isThere) throw error;
    const { branches } = await windowTree(exchange, known, known.window, { keep: false });
    return branchOf(branches, element.id).element;
  }
}

export function branchOf(branches: Branch[], hostId: string): Branch {
  const branch = flatten(branches).find(({ element }) => element.id === hostId);
  if (!branch) throw new RpcError("element_stale", "That element has changed or gone. Call describe.");
  return branch;
}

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
function axRole(element: Element, parent?: Element): string {
  const native = element.attributes?.role;
  if (native?.startsWith("AX")) return native;
  return parent?.role === "menuBar" ? "AXMenuBarItem" : AX_ROLES[element.role];
}

export const HOST_ACTIONS = new Map([
  ["AXPress", "press"],
  ["AXConfirm", "confirm"],
  ["AXShowMenu", "showMenu"],
  ["AXIncrement", "increment"],
  ["AXDecrement", "decrement"],
  ["AXCancel", "cancel"],
]);
