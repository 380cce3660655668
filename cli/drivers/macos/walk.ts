import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { App, Process, Ref, Window } from "../../protocol/model.ts";
import type { Listing, TreeQuery } from "../driver.ts";
import { keyOf } from "./apps.ts";
import { NODE_ATTRIBUTES, VISIBILITIES } from "./node.ts";
import { FIELD_ROLES, VAGUE_ROLES } from "./roles.ts";
import {
  type Call,
  FRONT,
  type NativeTree,
  type NativeWindows,
  type ReadOfApp,
  type WalkRequest,
} from "./runtime.ts";
import { CONTENT_NODES, LEAD_ROLES, WHOLE_ROLES } from "./tree.ts";
import { translateWindows } from "./windows.ts";

type Extent = Pick<TreeQuery, "reach" | "maxNodes" | "maxDepth" | "budgetMs">;

/** What is needed of an element to translate those below it. */
const ANCESTOR_ATTRIBUTES = ["AXRole", "AXSubrole", "AXTitle", "AXSelected", "AXLoaded"];

/** An element with as much of its content as its name depends on. */
export const ALONE: Extent = {
  reach: "hidden",
  maxNodes: CONTENT_NODES + 2,
  maxDepth: 0,
  budgetMs: LIMITS.walkMs,
};

/** All that a window shows. */
export const SHOWING: Extent = {
  reach: "showing",
  maxNodes: LIMITS.treeNodes,
  maxDepth: LIMITS.treeDepth,
  budgetMs: LIMITS.walkMs,
};

/** One round trip, however many roots. Without an extent it reads just the roots, in full. */
export function walk(
  call: Call,
  app: Process,
  roots: Ref[],
  extent = ALONE,
  more: Partial<WalkRequest> = {},
): Promise<NativeTree[]> {
  return call("walk", {
    app,
    roots,
    attributes: NODE_ATTRIBUTES,
    ancestorAttributes: ANCESTOR_ATTRIBUTES,
    reach: VISIBILITIES.indexOf(extent.reach),
    maxNodes: extent.maxNodes,
    maxDepth: extent.maxDepth,
    budgetMs: extent.budgetMs,
    maxLength: LIMITS.valueLength + 1,
    wholeRoles: WHOLE_ROLES,
    leadRoles: LEAD_ROLES,
    leafRoles: ["AXScrollBar", "AXSlider"],
    fieldRoles: FIELD_ROLES,
    rootActions: extent === ALONE,
    actionRoles: VAGUE_ROLES,
    ...more,
  });
}

interface Reads {
  app: Process;
  windows: Promise<NativeWindows>;
  trees: Promise<NativeTree[]>;
}

/**
 * Asks for an app's windows and its front window's tree without waiting in between. The host still chooses
 * the app and the window: an answer is used once, and only if it is the one that the host goes on to ask for.
 */
export class ReadAhead {
  private guessed?: Reads;
  private trees?: Reads["trees"];

  constructor(
    private readonly call: Call,
    likely: App | undefined,
  ) {
    this.guessed = likely && this.begin({ app: likely, onlyIfBundleId: likely.bundleId });
  }

  async windows(app: Process): Promise<Listing<Window>> {
    const guessed = this.guessed && keyOf(this.guessed.app) === keyOf(app) ? this.guessed : undefined;
    this.guessed = undefined;
    const { windows, trees } = guessed ?? this.begin({ app });
    this.trees = trees;
    try {
      return translateWindows(await windows);
    } catch (error) {
      // It is the same process, but the runtime knows it by another id than the one guessed.
      if (guessed && error instanceof DesktopError && error.code === "APP_NOT_FOUND")
        return this.windows(app);
      throw error;
    }
  }

  /** Undefined unless this query's tree was read ahead. It may hold more nodes than the query wants. */
  async tree({ root, reach }: TreeQuery): Promise<NativeTree | undefined> {
    const { trees } = this;
    this.trees = undefined;
    const tree = reach === SHOWING.reach ? (await trees)?.[0] : undefined;
    return tree?.nodes[0]?.ref === root ? tree : undefined;
  }

  private begin(target: ReadOfApp): Reads {
    const windows = this.call("windows", target);
    const trees = walk(this.call, target.app, [FRONT], SHOWING, target);
    // Either may go unused, and then has nobody to hear of its failure.
    for (const read of [windows, trees]) read.catch(() => {});
    return { app: target.app, windows, trees };
  }
}
