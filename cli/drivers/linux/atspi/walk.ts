import { LIMITS } from "../../../protocol/limits.ts";
import type { Node, TreeNode, Visibility } from "../../../protocol/model.ts";
import type { Tree, TreeQuery } from "../../driver.ts";
import { inReadingOrder } from "./reading-order.ts";

export type Detail = TreeQuery["detail"];
export type Scope = Pick<TreeQuery, "reach" | "detail" | "seeking" | "holding" | "slice">;

/** Something that is one node of a tree: an object of the app's, or a row that is made up. */
export interface Element {
  ref: string;
  visibility: Visibility;
  node(detail: Detail): Promise<Node>;
  children(scope: Scope): Promise<Children>;
}

export interface Children {
  count: number;
  /** Gives "scrolled" for a child that is left out for that reason. */
  at(index: number): Promise<Element | "scrolled" | undefined>;
  /** Some were left out because they are scrolled out of view. */
  clipped?: boolean;
  /** The toolkit's order may not be the one in which they are read. */
  unordered?: boolean;
}

export const childrenOf = (all: Element[]): Children => ({
  count: all.length,
  at: async (index) => all[index],
});

export const NO_CHILDREN = childrenOf([]);

/** An element whose node is known already, so that the app is not asked for it. */
export function elementFromNode(
  node: Node,
  children: Element["children"] = async () => NO_CHILDREN,
): Element {
  return { ref: node.ref, visibility: node.visibility, node: async () => node, children };
}

const RANKS: Record<Visibility, number> = { showing: 0, scrolled: 1, hidden: 2 };

export function isWithin(reach: Visibility, visibility: Visibility): boolean {
  return RANKS[visibility] <= RANKS[reach];
}

/** Enough nodes at once that the app never waits for us, and few enough that a cut comes promptly. */
const IN_FLIGHT = 96;
/** Nodes finish out of order, so some beyond `maxNodes` are read to leave no gap before the cut. */
const SPARE_NODES = 4 * IN_FLIGHT;

interface Visited {
  /** Absent for a container that is out of reach, and only searched. */
  node?: Node;
  element: Element;
  children: Visited[];
  clipped: boolean;
  unordered: boolean;
}

/** The children of one node that still have to be visited. */
interface Task {
  parent: Visited;
  children: Children;
  next: number;
  /** The position of each ancestor among its siblings, which orders the tasks depth first. */
  path: number[];
}

type WalkQuery = Scope & Pick<TreeQuery, "maxNodes" | "maxDepth" | "budgetMs">;

/** The names of all that shows. */
export const IN_VIEW: WalkQuery = {
  reach: "showing",
  detail: "names",
  maxNodes: LIMITS.treeNodes,
  maxDepth: LIMITS.treeDepth,
  budgetMs: LIMITS.walkMs,
};

export async function walk(root: Element, query: WalkQuery): Promise<Tree> {
  const deadline = performance.now() + query.budgetMs;
  const seen = new Set([root.ref]);
  /** Last in the array is first in the tree. */
  const tasks: Task[] = [];
  let cut: Tree["cut"];
  let childCount: number | undefined;

  /** What is sought is likely to be pressed next, so it is read in full now. */
  async function nodeOf(element: Element): Promise<Node> {
    const node = await element.node(query.detail);
    const isSought = query.detail === "names" && query.reach === "showing" && node.name === query.seeking;
    return isSought ? element.node("full") : node;
  }

  async function visit(element: Element, path: number[]): Promise<Visited> {
    const isWanted = path.length === 0 || isWithin(query.reach, element.visibility);
    const visited: Visited = { element, children: [], clipped: false, unordered: false };
    const queueChildren = async (): Promise<void> => {
      let children = await element.children(query);
      if (path.length === 0 && query.slice) {
        const [{ from, count }, all] = [query.slice, children];
        childCount = all.count;
        children = {
          ...all,
          count: Math.max(Math.min(count, all.count - from), 0),
          at: (index) => all.at(from + index),
        };
      }
      visited.clipped ||= Boolean(children.clipped);
      visited.unordered = Boolean(children.unordered);
      if (children.count === 0) return;
      if (path.length >= query.maxDepth) cut ??= "depth";
      else enqueue(tasks, { parent: visited, children, next: 0, path });
      fill();
    };
    [visited.node] = await Promise.all([isWanted ? nodeOf(element) : undefined, queueChildren()]);
    return visited;
  }

  async function visitNext(task: Task): Promise<void> {
    const index = task.next++;
    if (task.next === task.children.count) tasks.pop();
    const element = await task.children.at(index);
    if (element === "scrolled") task.parent.clipped = true;
    if (!element || element === "scrolled" || seen.has(element.ref)) return;
    seen.add(element.ref);
    task.parent.children[index] = await visit(element, [...task.path, index]);
  }

  const finished = Promise.withResolvers<void>();
  let running = 1;
  let hasFailed = false;
  const fail = (error: unknown): void => {
    hasFailed = true;
    finished.reject(error);
  };
  const done = (): void => {
    running--;
    fill();
    if (running === 0) finished.resolve();
  };
  function fill(): void {
    for (let task = tasks.at(-1); task && running < IN_FLIGHT && !hasFailed; task = tasks.at(-1)) {
      const isFull = seen.size > query.maxNodes + SPARE_NODES;
      if (isFull || performance.now() > deadline) {
        cut = isFull ? "nodes" : "time";
        return;
      }
      running++;
      visitNext(task).then(done, fail);
    }
  }

  const reading = visit(root, []);
  reading.then(done, fail);
  await finished.promise;
  const nodes = await flatten(await reading, query);
  if (nodes.length > query.maxNodes) return { nodes: nodes.slice(0, query.maxNodes), cut: "nodes" };
  return { nodes, ...(cut && { cut }), ...(childCount !== undefined && { childCount }) };
}

function enqueue(tasks: Task[], task: Task): void {
  let at = tasks.length;
  while (at > 0 && comesFirst(tasks[at - 1] as Task, task)) at--;
  tasks.splice(at, 0, task);
}

/** A node's children come before its later siblings, so a longer path wins over its own start. */
function comesFirst({ path: a }: Task, { path: b }: Task): boolean {
  const fork = a.findIndex((step, depth) => step !== b[depth]);
  return fork >= 0 && (a[fork] ?? 0) < (b[fork] ?? Number.POSITIVE_INFINITY);
}

async function flatten(root: Visited, { detail }: WalkQuery): Promise<TreeNode[]> {
  await keepOverflowing(root, detail);
  const nodes: TreeNode[] = [];
  const add = ({ node, children, clipped, unordered }: Visited, parent: number): void => {
    const index = nodes.push(Object.assign(node as Node, { parent }, clipped && { clipped })) - 1;
    for (const child of unordered ? ordered(children) : children) add(child, index);
  };
  add(root, -1);
  return nodes;
}

/** Where something that takes up room has no position, the toolkit's order is the better guess. */
function ordered(children: Visited[]): Visited[] {
  if (children.some(({ node }) => node?.visibility === "scrolled" && !node.bounds)) return children;
  return inReadingOrder(children, ({ node }) => node?.bounds);
}

/** Closes the gaps among children, and keeps a searched container only if something in it shows. */
function keepOverflowing(root: Visited, detail: WalkQuery["detail"]): Promise<unknown> {
  const reads: Promise<unknown>[] = [];
  const prune = (visited: Visited): boolean => {
    visited.children = visited.children.filter((child) => {
      const isKept = prune(child);
      visited.clipped ||= !isKept;
      return isKept;
    });
    if (visited.node || visited.children.length === 0) return visited.node !== undefined;
    reads.push(
      visited.element
        .node(detail)
        .then((node) => Object.assign(visited, { node: { ...node, visibility: "showing" } })),
    );
    return true;
  };
  prune(root);
  return Promise.all(reads);
}
