import type { Ref, TreeNode, Visibility } from "../../protocol/model.ts";
import type { AppWindow } from "../core/app-window.ts";

const SMALL_PART_NODES = 50;

/** What one read found under `ref`. Reads are numbered in the order that they began. */
interface Reading {
  ref: Ref;
  nodes: TreeNode[];
  number: number;
}

/**
 * One window's tree, of which any part can be read again. A small part takes a few milliseconds where the whole
 * may take a second, so reads overlap. Where two cover the same node, the one that began later counts.
 */
export class LiveTree {
  nodes: TreeNode[] = [];
  private indexes = new Map<Ref, number>();
  private lastNumber = 0;
  private readonly underWay = new Set<number>();
  /** Those that began after a read that is still under way. */
  private recent: Reading[] = [];

  constructor(
    public window: AppWindow,
    private readonly reach: Visibility,
  ) {}

  /** Whether it is a part of this tree that is quick to read alone. */
  hasSmallPart(ref: Ref): boolean {
    const start = this.indexes.get(ref) ?? 0;
    return start > 0 && endOfSubtree(this.nodes, start) - start <= SMALL_PART_NODES;
  }

  /** False, with nothing changed, if the read was cut. */
  async read(ref = this.window.info.ref): Promise<boolean> {
    const { window, reach } = this;
    const number = ++this.lastNumber;
    this.underWay.add(number);
    try {
      const priority = ref === window.info.ref ? "background" : "urgent";
      const tree = await window.tree({ root: ref, reach, priority });
      if (tree.cut) return false;
      const nodes = await Promise.all(tree.nodes.map((node) => window.withWholeText(node)));
      this.recent = [...this.recent, { ref, nodes, number }].sort((a, b) => a.number - b.number);
      for (const reading of this.recent) if (reading.number >= number) this.apply(reading);
      this.indexes = new Map(this.nodes.map((node, index) => [node.ref, index]));
      return true;
    } finally {
      this.underWay.delete(number);
      const oldest = Math.min(...this.underWay);
      this.recent = this.recent.filter((reading) => reading.number > oldest);
    }
  }

  private apply({ ref, nodes }: Reading): void {
    if (ref === this.window.info.ref) {
      this.nodes = nodes;
      return;
    }
    // A read gives its root even where that is out of reach.
    const isInReach = ["showing", this.reach].includes(nodes[0]?.visibility ?? "hidden");
    this.nodes = withSubtree(this.nodes, ref, isInReach ? nodes : []);
  }
}

function endOfSubtree(nodes: TreeNode[], start: number): number {
  let end = start + 1;
  while ((nodes[end]?.parent ?? -1) >= start) end++;
  return end;
}

/** `nodes` with `subtree` in place of `ref` and all that it holds. */
function withSubtree(nodes: TreeNode[], ref: Ref, subtree: TreeNode[]): TreeNode[] {
  const start = nodes.findIndex((node) => node.ref === ref);
  const old = nodes[start];
  if (!old) return nodes;
  const end = endOfSubtree(nodes, start);
  const growth = subtree.length - (end - start);
  return [
    ...nodes.slice(0, start),
    // Some of what a node says comes from its neighbours, which only a read of its parent sees.
    ...subtree.map((node, index) =>
      index === 0
        ? { labelledBy: old.labelledBy, ...node, parent: old.parent }
        : { ...node, parent: node.parent + start },
    ),
    ...nodes.slice(end).map((node) => (node.parent < end ? node : { ...node, parent: node.parent + growth })),
  ];
}
