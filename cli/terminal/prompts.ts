import { openSync } from "node:fs";
import { ReadStream } from "node:tty";
import * as clack from "@clack/prompts";
import { DesktopError } from "../protocol/errors.ts";
import { orElse } from "../system/failures.ts";
import { columnsOf, isFancy, isTerminal, STDERR, STDIN } from "./streams.ts";
import { clip, escapeControls, wrap } from "./text.ts";

/** Prompts are drawn on stderr, so that stdout can be redirected. */
export const ON_STDERR = { output: process.stderr };

/** The columns that clack draws before a message, and before a choice. */
const MARGIN = { message: 4, choice: 8 };

/** The person left a prompt, or declined a step that is needed. */
export class Cancelled extends DesktopError {
  constructor(message = "Cancelled.") {
    super("CANCELLED", message);
  }
}

export function unlessCancelled<T>(answer: T | symbol): T {
  if (typeof answer === "symbol") throw new Cancelled();
  return answer;
}

export function say(kind: "info" | "success" | "warn" | "error", ...paragraphs: string[]): void {
  const lines = paragraphs.flatMap((text) => wrap(escapeControls(text), columnsOf(STDERR) - MARGIN.message));
  clack.log[kind](lines.join("\n"), ON_STDERR);
}

export async function agrees(question: string, initialValue = true): Promise<boolean> {
  return unlessCancelled<boolean>(
    await clack.confirm({ message: escapeControls(question), initialValue, ...ON_STDERR }),
  );
}

export function choiceLabel(text: string): string {
  return clip(escapeControls(text), columnsOf(STDERR) - MARGIN.choice);
}

/** The terminal's keys, also when stdin is a pipe. Undefined where a prompt cannot be shown. */
export function openKeyboard(): ReadStream | undefined {
  if (!isFancy(STDERR)) return undefined;
  return isTerminal(STDIN)
    ? process.stdin
    : orElse(undefined, () => new ReadStream(openSync("/dev/tty", "r")));
}

/** A list to search and choose from. `choices` holds a label for each id. */
export async function pick(
  keyboard: ReadStream,
  question: string,
  choices: Map<string, string>,
  initial?: string,
): Promise<string> {
  // An id counts only when typed whole, or a search for 7 would find e17.
  const fits = (id: string, word: string): boolean =>
    word === id || Boolean(choices.get(id)?.replace(`${id} `, "").toLowerCase().includes(word));
  const picked = await clack.autocomplete({
    message: choiceLabel(question),
    options: [...choices].map(([value, label]) => ({ value, label: choiceLabel(label) })),
    initialValue: initial,
    maxItems: 12,
    filter: (search, { value }) =>
      search
        .toLowerCase()
        .split(" ")
        .every((word) => fits(value, word)),
    validate: (value) => (value ? undefined : "Nothing fits this search."),
    input: keyboard,
    ...ON_STDERR,
  });
  return unlessCancelled<string>(picked);
}
