import { LIMITS } from "../../protocol/limits.ts";
import type { Process, Ref } from "../../protocol/model.ts";
import type { TreeQuery } from "../driver.ts";
import { VAGUE_ROLES } from "./actions.ts";
import { CONTENT_NODES, LEAD_ROLES, WHOLE_ROLES } from "./branches.ts";
import { NODE_ATTRIBUTES, VISIBILITIES } from "./node.ts";
import { FIELD_ROLES } from "./roles.ts";
import type { Call, NativeTree, WalkRequest } from "./runtime.ts";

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
  return call("walk", { ...walkRequest(app, roots, extent), ...more });
}

export function walkRequest(app: Process, roots: Ref[], extent: Extent): WalkRequest {
  return {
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
  };
}
