import type { Node } from "../protocol/model.ts";
import type { Point } from "../protocol/results.ts";
import { contains } from "./geometry.ts";
import { ancestorsOf, type Item, insideOf, isControl, isEntry, isInteractive } from "./items.ts";

const areaOf = ({ node: { bounds } }: Item): number => (bounds ? bounds.width * bounds.height : 0);

/**
 * What a person means who points there: the smallest item, or the control or entry that it is a part of.
 * `hit` is the app's own answer, innermost first. It tells what lies on top, but is often only a container.
 */
export function itemAt(items: Item[], at: Point, hit: Node[] = []): Item | undefined {
  const isThere = ({ node }: Item): boolean =>
    node.visibility === "showing" && node.bounds !== undefined && contains(node.bounds, at);
  const there = items.filter((item) => !item.silent && isThere(item));
  const top =
    hit.flatMap(({ ref }) => there.find(({ node }) => node.ref === ref) ?? [])[0] ??
    there.findLast(({ node, parent }) => parent && node.modal);
  const inside = new Set(top ? [top, ...insideOf(items, [top])] : there);
  // Of two with the same size the later is inside the other, or on top of it.
  const [smallest = items[0]] = there
    .filter((item) => inside.has(item))
    .reverse()
    .sort((a, b) => areaOf(a) - areaOf(b));
  if (!smallest) return undefined;
  const chain = [smallest, ...ancestorsOf(smallest)];
  // A tab may hold its whole page, and a menu its items.
  const whole = chain.find((item) => isThere(item) && (isControl(item.node) || isEntry(item.node)));
  return isInteractive(smallest.node) && smallest.label ? smallest : (whole ?? smallest);
}
