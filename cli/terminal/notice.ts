import { isFancy } from "./paint.ts";
import { note, print, STDERR, STDOUT } from "./streams.ts";
import { inert } from "./text.ts";

export interface Notice {
  /** A warning goes to stderr. */
  kind: "success" | "info" | "warn";
  text: string;
}

const EVERY_KIND = 3;

/** Marked and coloured for a person, and plain lines for anything else. */
export async function printNotices(notices: readonly Notice[]): Promise<void> {
  if (isFancy(STDOUT) && isFancy(STDERR)) {
    const { createConsola } = await import("consola");
    const consola = createConsola({ level: EVERY_KIND, formatOptions: { date: false } });
    for (const { kind, text } of notices) consola[kind]({ message: inert(text), badge: false });
    return;
  }
  for (const { kind, text } of notices) {
    if (kind === "warn") note(`warning: ${inert(text)}`);
    else print(inert(text));
  }
}
