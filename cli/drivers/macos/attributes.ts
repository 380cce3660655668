import { LIMITS } from "../../protocol/limits.ts";
import type { Process, Ref } from "../../protocol/model.ts";
import type { Rect } from "../../protocol/results.ts";
import { union } from "../../tree/geometry.ts";
import type { Attributes, Call } from "./runtime.ts";

type Value = Attributes["AXValue"];

export const textOf = (value: Value): string => (typeof value === "string" ? value : "");

/** Apple's apps put invisible direction marks around names and numbers, which nobody would type. */
export const visible = (text: string): string =>
  text.replace(/[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, "");

export const refOf = (value: Value): Ref | undefined =>
  typeof value === "object" && "ref" in value ? value.ref : undefined;

/** Swift writes keys in any order, and what we print should not vary. */
export const rectOf = ({ x, y, width, height }: Rect): Rect => ({ x, y, width, height });

/** The smallest area that holds all of these. */
export const around = (areas: Rect[]): Rect | undefined => (areas.length > 0 ? union(areas) : undefined);

/** Empty where the element is gone. */
export async function readAttributes(
  call: Call,
  { app, ref }: { app: Process; ref: Ref },
  ...attributes: string[]
): Promise<Attributes> {
  return (await call("read", { app, ref, attributes, maxLength: LIMITS.valueLength })) ?? {};
}
