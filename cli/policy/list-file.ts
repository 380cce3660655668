import { isRecord } from "../protocol/schema.ts";
import { readGroupText } from "./group-file.ts";

/** The entries of a file of the form `{"allow": […]}`. Throws with what is wrong with it. */
export function readListFile(file: string): string[] {
  const text = readGroupText(file);
  if (!text.trim()) throw new Error("it is empty");
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch {
    throw new Error("it is not valid JSON, which has no comments and no comma after a last item");
  }
  const entries = isRecord(content) ? content.allow : undefined;
  if (Array.isArray(entries) && entries.every((entry) => typeof entry === "string")) return entries;
  throw new Error('it is not of the form {"allow": ["…"]}');
}
