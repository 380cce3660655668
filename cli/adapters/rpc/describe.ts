import { LIMITS } from "../../protocol/limits.ts";
import type { Method } from "./exchange.ts";
import { appTrees, type Branch, boundsOf } from "./tree.ts";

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

export const describe: Method = async (exchange) => {
  const gated = await exchange.gate();
  const { ids } = exchange.helper;
  const maxDepth = exchange.params.integer("max_depth") ?? 25;
  const trees = await appTrees(exchange, gated, { max: LIMITS.defaultElements });
  let count = 0;
  let truncated = trees.some((tree) => tree.truncated);

  const walk = (branches: Branch[], depth: number): TreeNode[] =>
    (depth > maxDepth ? [] : branches).flatMap(({ axRole: role, children: below, ...held }) => {
      if (count >= MOST_ELEMENTS) {
        truncated = true;
        return [];
      }
      const children = walk(below, depth + 1);
      const { label, value, bounds, is_enabled: enabled } = held.element;
      const earnsId =
        FIELDS.has(role) ||
        (CONTENT.has(role) && (label || value)) ||
        (CONTROLS.has(role) && (label || children.length > 0));
      if (!earnsId) return grouped(children);
      count++;
      const texts = { label: shortened(label), value: value === label ? undefined : shortened(value) };
      return [{ id: ids.add(held), role, enabled, ...texts, bounds: boundsOf(bounds), ...holding(children) }];
    });

  // The app is at depth 0 and its windows are at 1.
  const children = trees.flatMap((tree) => grouped(walk(tree.branches, 2)));
  const root = { id: ids.add({ pid: gated.pid }), role: "AXApplication", enabled: true, label: gated.name };
  return { pid: gated.pid, tree: { ...root, ...holding(children) }, element_count: count + 1, truncated };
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
