import { LIMITS } from "../../protocol/limits.ts";
import type { Element, Rect } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { RpcError } from "./errors.ts";
import type { AllowedApp, AppMethod, Exchange } from "./exchange.ts";
import { clamp } from "./params.ts";
import type { KnownElement } from "./state.ts";

export interface Branch extends KnownElement {
  axRole: string;
  children: Branch[];
}

interface WindowTree {
  branches: Branch[];
  truncated: boolean;
}

interface TreeOptions {
  /** The most elements of one window. */
  max?: number;
  /** With false, no id can be given to what is seen. */
  keep?: boolean;
}

async function windowTree(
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

function branchOf(branches: Branch[], hostId: string): Branch {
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

interface TreeNode {
  id?: string;
  role: string;
  enabled?: boolean;
  label?: string;
  value?: string;
  bounds?: number[];
  children?: TreeNode[];
}

const MOST_ELEMENTS = 500;
const TEXT_LENGTH = 200;

const named = (names: string): Set<string> => new Set(names.split(" ").map((name) => `AX${name}`));
const FIELDS = named("TextField TextArea SearchField");
const CONTENT = named("StaticText Image Heading");
const CONTROLS = named(
  "Button CheckBox RadioButton PopUpButton ComboBox Link MenuItem MenuBarItem Tab Slider Stepper " +
    "DisclosureTriangle ScrollBar Outline Row Cell List Table TabGroup Toolbar Group",
);
/** `get_text` counts these where their text has no element of its own. */
const LEAVES = named("Cell Link Row");
const BRACKETED = named("Button MenuItem CheckBox RadioButton");

export const describe: AppMethod = async (exchange, allowed) => {
  const { ids } = exchange.state;
  const maxDepth = exchange.params.integer("max_depth") ?? 25;
  const trees = await appTrees(exchange, allowed, { max: LIMITS.defaultElements });
  let count = 0;
  let truncated = trees.some((tree) => tree.truncated);

  const walk = (branches: Branch[], depth: number): TreeNode[] =>
    (depth > maxDepth ? [] : branches).flatMap(({ axRole: role, children: below, ...known }) => {
      if (count >= MOST_ELEMENTS) {
        truncated = true;
        return [];
      }
      const children = walk(below, depth + 1);
      const { label, value, bounds, is_enabled: enabled } = known.element;
      const earnsId =
        FIELDS.has(role) ||
        (CONTENT.has(role) && (label || value)) ||
        (CONTROLS.has(role) && (label || children.length > 0));
      if (!earnsId) return grouped(children);
      count++;
      const texts = { label: shortened(label), value: value === label ? undefined : shortened(value) };
      return [
        { id: ids.add(known), role, enabled, ...texts, bounds: boundsOf(bounds), ...holding(children) },
      ];
    });

  // The app is at depth 0 and its windows are at 1.
  const children = trees.flatMap((tree) => grouped(walk(tree.branches, 2)));
  const { pid, name: label } = allowed;
  const root = { id: ids.add({ pid }), role: "AXApplication", enabled: true, label };
  return { pid, tree: { ...root, ...holding(children) }, element_count: count + 1, truncated };
};

const holding = (children: TreeNode[]): { children?: TreeNode[] } =>
  children.length > 0 ? { children } : {};

const grouped = (children: TreeNode[]): TreeNode[] =>
  children.length > 1 ? [{ role: "AXGroup", children }] : children;

function shortened(text = ""): string | undefined {
  const characters = [...text];
  return characters.length > TEXT_LENGTH
    ? `${characters.slice(0, TEXT_LENGTH).join("")}…`
    : text || undefined;
}

export const getText: AppMethod = async (exchange, allowed) => {
  const most = clamp(exchange.params.integer("max_chars") ?? 50_000, 1, 200_000);
  const trees = await scope(exchange, allowed, exchange.params.string("element_id"));
  const pieces: string[] = [];
  let length = 0;
  for (const branch of flatten(trees.flatMap((tree) => tree.branches))) {
    if (length > most) break;
    const piece = await pieceOf(exchange, branch);
    if (!piece) continue;
    length += [...piece].length + Math.sign(pieces.length);
    pieces.push(piece);
  }
  const kept = [...pieces.join("\n").slice(0, most * 2)].slice(0, most).join("");
  const cut = length > most || trees.some((tree) => tree.truncated);
  const text = cut ? `${kept}\n\n... (content truncated)` : kept;
  return { text, char_count: [...text].length };
};

async function scope(exchange: Exchange, allowed: AllowedApp, id?: string): Promise<WindowTree[]> {
  const known = id === undefined ? undefined : exchange.lookUp(allowed, id);
  if (!known?.element) return appTrees(exchange, allowed);
  const { id: hostId } = await currentElement(exchange, known);
  const { branches, truncated } = await windowTree(exchange, allowed, known.window);
  const branch = branchOf(branches, hostId);
  return [{ branches: [branch], truncated: truncated && branch.children.length > 0 }];
}

async function pieceOf(exchange: Exchange, branch: Branch): Promise<string | undefined> {
  const { axRole, element, snapshot, children } = branch;
  const { label, value } = element;
  if (axRole === "AXHeading") return (label ?? value) && `## ${label ?? value}`;
  if (BRACKETED.has(axRole)) return label && `[${label}]`;
  const plain = axRole === "AXStaticText" || (LEAVES.has(axRole) && children.length === 0);
  if (!plain && !FIELDS.has(axRole)) return undefined;
  if (element.is_text_cut) return (await exchange.read({ op: "read", snapshot, element: element.id })).text;
  return plain ? (value ?? label) : value;
}
