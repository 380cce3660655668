import picocolors from "picocolors";
import { isTerminal, type Output } from "./streams.ts";

export type Colours = ReturnType<typeof picocolors.createColors>;

export function isFancy(stream: Output): boolean {
  return isTerminal(stream) && process.env.TERM !== "dumb";
}

/** Each is the identity where the stream takes no colour. */
export function coloursFor(stream: Output): Colours {
  return picocolors.createColors(isFancy(stream) && !process.env.NO_COLOR);
}
