import { LIMITS } from "../../protocol/limits.ts";
import type { Element, Rect } from "../../protocol/results.ts";
import { RpcError } from "./errors.ts";
import type { Exchange, Gated } from "./exchange.ts";
import type { Held } from "./ids.ts";
import { axRole } from "./roles.ts";

export interface Branch extends Held {
  axRole: string;
  children: Branch[];
}

export interface WindowTree {
  branches: Branch[];
  truncated: boolean;
}

export interface Look {
  /** The most elements of one window. */
  max?: number;
  /** With false, no id can be given to what is seen. */
  keep?: boolean;
}

export async function windowTree(
  exchange: Exchange,
  { pid }: { pid: number },
  window: number,
  { max = LIMITS.treeNodes, keep }: Look = {},
): Promise<WindowTree> {
  const options = { attributes: true, reusable: true, offscreen: true, timeout_ms: 0, max, keep };
  const snapshot = await exchange.read({ op: "observe", app: String(pid), window, ...options });
  const byId = new Map<string | undefined, Branch>();
  const branches: Branch[] = [];
  for (const element of snapshot.ui_elements) {
    const parent = byId.get(element.parent);
    const held = { pid, window, snapshot: snapshot.snapshot_id, element };
    const branch = { ...held, axRole: axRole(element, parent?.element), children: [] };
    byId.set(element.id, branch);
    (parent?.children ?? branches).push(branch);
  }
  return { branches, truncated: snapshot.truncated };
}

/** A tree for each window that can be read, front to back. */
export async function appTrees(exchange: Exchange, gated: Gated, look?: Look): Promise<WindowTree[]> {
  const trees: WindowTree[] = [];
  for (const { window_id } of gated.windows.filter((row) => !row.observation_reason)) {
    try {
      trees.push(await windowTree(exchange, gated, window_id, look));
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
export async function fresh(exchange: Exchange, held: Held): Promise<Element> {
  const { snapshot, element } = held;
  try {
    return (await exchange.read({ op: "read", snapshot, element: element.id })).element ?? element;
  } catch (error) {
    // The host has found a password field unchanged by the time that it declines to read it.
    if (!(error instanceof RpcError) || error.reason !== "SECURE_FIELD") throw error;
    const { branches } = await windowTree(exchange, held, held.window, { keep: false });
    return branchOf(branches, element.id).element;
  }
}

export function branchOf(branches: Branch[], hostId: string): Branch {
  const branch = flatten(branches).find(({ element }) => element.id === hostId);
  if (!branch) throw new RpcError("element_stale", "That element has changed or gone. Call describe.");
  return branch;
}
