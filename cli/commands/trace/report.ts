import type { ErrorBody } from "../../protocol/errors.ts";
import type { Request } from "../../protocol/requests.ts";
import type { ActionResult, Element, Outcome, Rect } from "../../protocol/results.ts";

/** What a traced process tells `desktop trace`, on the socket that `DESKTOP_TRACE` names. */

/** A window at one moment. */
export interface View {
  app: string;
  title: string;
  pid: number;
  windowId?: number;
  elements: Element[];
  truncated: boolean;
  /** From `packPicture`, the part of the screen that it shows, and the parts that were erased from it. */
  picture?: { data: string; bounds: Rect; erased: Rect[] };
  whyNoPicture?: string;
}

/** Lossless WebP in base64, which for a window is about a third of its PNG. */
export const packPicture = (image: Bun.Image): Promise<string> => image.webp({ lossless: true }).toBase64();

/** A word of a command line. */
export interface Word {
  text: string;
  /** It stands where text for an app could, so it may be a password. */
  mayBeTyped?: boolean;
}

/** The fields that a trace uses of any reply. */
export type AnyReply = Partial<ActionResult> & { text?: string };

export interface Exchange {
  request: Request;
  reply?: AnyReply;
  before?: View;
  after?: View;
}

export interface Ending {
  /** Without the time that the views took. */
  ms: number;
  exitCode?: number;
  outcome?: Outcome;
  error?: ErrorBody;
}

/** Sent when a step starts, and again with its `ending`. */
export interface Report extends Partial<Exchange> {
  id: string;
  startedAt: number;
  /** Absent for a request of a program. */
  words?: Word[];
  ending?: Ending;
}
