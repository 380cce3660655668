import { isManagementOp, type ManagementOp } from "./contract.ts";
import { type ActionOp, isActionOp, type Request } from "./requests.ts";
import type { Outcome } from "./results.ts";
import type * as vocabulary from "./vocabulary.ts";

export type { ErrorCode as DesktopErrorCode } from "./errors.ts";
export type { Op as DesktopOp, Request as DesktopRequest } from "./requests.ts";
export type {
  AppTarget as DesktopAppTarget,
  Change as DesktopChange,
  Element as DesktopElement,
  Outcome as DesktopOutcome,
  Point as DesktopPoint,
  WindowTarget as DesktopWindowTarget,
} from "./results.ts";
export {
  DESKTOP_BUTTONS,
  DESKTOP_CLICKS,
  DESKTOP_DIRECTIONS,
  DESKTOP_KEYS,
  DESKTOP_MODIFIERS,
  DESKTOP_SELECTIONS,
  type Modifier as DesktopModifier,
} from "./vocabulary.ts";

export type DesktopAction = Request<ActionOp>;
export type DesktopManagement = Request<ManagementOp>;
export type DesktopLaunch = Request<"launch">;
export type DesktopOpen = Request<"open">;
export type DesktopApplication = NonNullable<DesktopLaunch["application"]>;
export type DesktopClick = (typeof vocabulary.DESKTOP_CLICKS)[number];
export type DesktopDirection = (typeof vocabulary.DESKTOP_DIRECTIONS)[number];
export type DesktopButton = (typeof vocabulary.DESKTOP_BUTTONS)[number];
export type DesktopKey = (typeof vocabulary.DESKTOP_KEYS)[number];
export type DesktopSelection = (typeof vocabulary.DESKTOP_SELECTIONS)[number];

export interface DesktopImage {
  mimeType: string;
  /** Base64. */
  data: string;
}

export interface DesktopResult {
  /** Compact JSON. */
  text: string;
  image?: DesktopImage;
  /** Set for every action. */
  outcome?: Outcome;
  /** Set for every action, and for an `inspect` that failed. */
  isError?: boolean;
}

export function isDesktopAction(request: Request): request is DesktopAction {
  return isActionOp(request.op);
}

export function isDesktopManagement(request: Request): request is DesktopManagement {
  return isManagementOp(request.op);
}
