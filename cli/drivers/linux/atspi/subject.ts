import type { Node, Visibility } from "../../../protocol/model.ts";
import type { Detail } from "./node.ts";

export interface Scope {
  reach: Visibility;
  detail: Detail;
  seeking?: string;
}

/** Something that is one node of a tree: an object of the app's, or a row that is made up. */
export interface Subject {
  ref: string;
  visibility: Visibility;
  node(detail: Detail): Promise<Node>;
  children(scope: Scope): Promise<Children>;
}

/** Finds a child when its turn comes. It gives "scrolled" for one left out for that reason. */
export type Pending = () => Promise<Subject | "scrolled" | undefined>;

export interface Children {
  count: number;
  at(index: number): ReturnType<Pending>;
  /** Some were left out because they are scrolled out of view. */
  clipped?: boolean;
  /** The toolkit's order may not be the one in which they are read. */
  unordered?: boolean;
}

export const NO_CHILDREN: Children = { count: 0, at: async () => undefined };

const RANKS: Record<Visibility, number> = { showing: 0, scrolled: 1, hidden: 2 };

export function isWithin(reach: Visibility, visibility: Visibility): boolean {
  return RANKS[visibility] <= RANKS[reach];
}
