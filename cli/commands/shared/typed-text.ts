import type { Input } from "../../framework/command.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { usageError } from "../../terminal/exit.ts";
import { readAtMost, sourceName } from "./files.ts";
import type { TEXT_FILE_FLAGS } from "./flags.ts";

/** No UTF-16 unit takes more than three bytes. The rest is for a byte-order mark and a newline. */
const MOST_BYTES = LIMITS.textLength * 3 + 5;

/** TEXT, or the content of `--text-file`. */
export function textOf(
  given: string | undefined,
  { "text-file": file, raw }: Input<unknown, typeof TEXT_FILE_FLAGS>,
): string {
  if (!file) return given ?? "";
  const bytes = readAtMost(file, MOST_BYTES);
  if (!bytes) {
    throw usageError(
      `The text in ${sourceName(file)} has more than ${LIMITS.textLength} characters.`,
      "Send it in parts with desktop insert.",
    );
  }
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return raw ? text : text.replace(/\r?\n$/, "");
  } catch {
    throw usageError(`The text in ${sourceName(file)} is not UTF-8.`, "Save it as UTF-8.");
  }
}
