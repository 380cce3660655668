import type { ReadStream } from "node:tty";
import { autocomplete } from "@clack/prompts";
import { DesktopError } from "../protocol/errors.ts";
import { columnsOf, STDERR } from "./streams.ts";
import { clip, inert } from "./text.ts";

interface Menu {
  question: string;
  choices: { value: string; label: string }[];
  initial?: string;
}

/** What the prompt draws before each line. */
const MARGIN = 8;

/** A list to search and choose from, on stderr. Throws `CANCELLED` on Escape or Ctrl-C. */
export async function pick(keyboard: ReadStream, { question, choices, initial }: Menu): Promise<string> {
  const fit = (text: string): string => clip(inert(text), columnsOf(STDERR) - MARGIN);
  // An id counts only when typed whole, or a search for 7 would find e17.
  const searched = new Map(
    choices.map(({ value, label }) => [value, label.replace(`${value} `, "").toLowerCase()]),
  );
  const picked = await autocomplete({
    message: fit(question),
    options: choices.map(({ value, label }) => ({ value, label: fit(label) })),
    initialValue: initial,
    maxItems: 12,
    filter: (search, { value }) =>
      search
        .toLowerCase()
        .split(" ")
        .every((word) => word === value || searched.get(value)?.includes(word)),
    validate: (value) => (value ? undefined : "Nothing fits this search."),
    input: keyboard,
    output: process.stderr,
  });
  if (typeof picked !== "string") throw new DesktopError("CANCELLED", "Cancelled before anything was sent.");
  return picked;
}
