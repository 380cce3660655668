import type { Exchange, Gated, Method } from "./exchange.ts";
import { clamp } from "./params.ts";
import { appTrees, type Branch, branchOf, flatten, fresh, type WindowTree, windowTree } from "./tree.ts";

/** These count where their text has no element of its own. */
const LEAVES = ["AXCell", "AXLink", "AXRow"];
const FIELDS = ["AXTextField", "AXTextArea", "AXSearchField"];
const BRACKETED = ["AXButton", "AXMenuItem", "AXCheckBox", "AXRadioButton"];

export const getText: Method = async (exchange) => {
  const gated = await exchange.gate();
  const most = clamp(exchange.params.integer("max_chars") ?? 50_000, 1, 200_000);
  const trees = await scope(exchange, gated, exchange.params.string("element_id"));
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

async function scope(exchange: Exchange, gated: Gated, id?: string): Promise<WindowTree[]> {
  const held = id === undefined ? undefined : exchange.lookUp(gated, id);
  if (!held?.element) return appTrees(exchange, gated);
  const { id: hostId } = await fresh(exchange, held);
  const { branches, truncated } = await windowTree(exchange, gated, held.window);
  const branch = branchOf(branches, hostId);
  return [{ branches: [branch], truncated: truncated && branch.children.length > 0 }];
}

async function pieceOf(exchange: Exchange, branch: Branch): Promise<string | undefined> {
  const { axRole, element, snapshot, children } = branch;
  const { label, value } = element;
  if (axRole === "AXHeading") return (label ?? value) && `## ${label ?? value}`;
  if (BRACKETED.includes(axRole)) return label && `[${label}]`;
  const plain = axRole === "AXStaticText" || (LEAVES.includes(axRole) && children.length === 0);
  if (!plain && !FIELDS.includes(axRole)) return undefined;
  if (element.is_text_cut) return (await exchange.read({ op: "read", snapshot, element: element.id })).text;
  return plain ? (value ?? label) : value;
}
