import type { Ref } from "../../protocol/model.ts";
import { around } from "./attributes.ts";
import type { Branch } from "./branches.ts";

const PREFIX = "row:";

/** The cells of a made-up row; undefined for any other ref. */
export const cellsOf = (ref: Ref): Ref[] | undefined =>
  ref.startsWith(PREFIX) ? ref.slice(PREFIX.length).split(",") : undefined;

/** Some toolkits, such as Qt and Java, put cells straight into their table. Those on one line make a row. */
export function withRows(children: Branch[]): Branch[] {
  const runs: Branch[][] = [];
  for (const child of children) {
    const run = runs.at(-1);
    const first = run?.[0]?.node;
    const isSameRow =
      first?.role === "cell" && child.node.role === "cell" && first.bounds?.y === child.node.bounds?.y;
    if (run && isSameRow) run.push(child);
    else runs.push([child]);
  }
  return runs.flatMap((run) => (run[0]?.node.role === "cell" ? rowOf(run) : run));
}

export function rowOf(cells: Branch[]): Branch {
  const nodes = cells.map(({ node }) => node);
  const isAny = (visibility: string): boolean => nodes.some((node) => node.visibility === visibility);
  return {
    node: {
      ref: PREFIX + nodes.map(({ ref }) => ref).join(","),
      role: "row",
      nativeRole: "",
      name: "",
      bounds: around(nodes.flatMap(({ bounds }) => bounds ?? [])),
      visibility: isAny("showing") ? "showing" : isAny("scrolled") ? "scrolled" : "hidden",
      enabled: true,
    },
    children: cells,
  };
}
