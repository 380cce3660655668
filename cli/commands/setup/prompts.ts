import * as clack from "@clack/prompts";
import type { Check } from "../../protocol/results.ts";
import { columnsOf, STDERR } from "../../terminal/streams.ts";
import { inert, wrap } from "../../terminal/text.ts";

/** Ends setup before it is done. The message says why. */
export class Unfinished extends Error {}

export const ON_STDERR = { output: process.stderr };

/** What a prompt draws before each line. */
const MARGIN = 4;

export function say(kind: "info" | "success" | "warn" | "error", ...paragraphs: string[]): void {
  const lines = paragraphs.flatMap((text) => wrap(inert(text), columnsOf(STDERR) - MARGIN));
  clack.log[kind](lines.join("\n"), ON_STDERR);
}

export function sayCheck({ name, ok, optional, detail, fix }: Check): void {
  say(ok ? "success" : optional ? "warn" : "error", `${name}: ${detail}`, ...(!ok && fix ? [fix] : []));
}

export function unlessCancelled<T>(answer: T | symbol): T {
  if (typeof answer === "symbol") throw new Unfinished("Cancelled.");
  return answer;
}

export async function agrees(message: string): Promise<boolean> {
  return unlessCancelled<boolean>(await clack.confirm({ message, ...ON_STDERR }));
}
