import { isUtf8 } from "node:buffer";
import {
  accessSync,
  closeSync,
  constants,
  openSync,
  readSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Input } from "../../framework/command.ts";
import { LIMITS, TEXT_LIMIT } from "../../protocol/limits.ts";
import type { Image } from "../../protocol/results.ts";
import { fileFault } from "../../system/failures.ts";
import { usageError } from "../../terminal/exit.ts";
import { isTerminal, STDIN, STDOUT, whenReady, write } from "../../terminal/streams.ts";
import type { TEXT_FILE_FLAGS } from "./flags.ts";

/** Turns a failure of `work` into a usage error. `attempt` finishes "Cannot …". */
export function tryTo<T>(attempt: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw usageError(`Cannot ${attempt}: ${fileFault(error)}.`, "Check the path.");
  }
}

/** Once the current folder has been removed, Bun's `resolve` would take the folder of the executable for it. */
export function fullPath(name: string): string {
  return resolve(isAbsolute(name) ? "/" : tryTo("use the current folder", () => process.cwd()), name);
}

export function isStdin(name: string | undefined): boolean {
  return name === "-" || name === "/dev/stdin" || name === "/dev/fd/0";
}

export function sourceName(name: string): string {
  return isStdin(name) ? "standard input" : JSON.stringify(name.slice(0, 200));
}

/** A file, or stdin for `-`. Returns undefined as soon as it is over the limit, so it may be endless. */
export function readAtMost(name: string, limit: number, source = sourceName(name)): Buffer | undefined {
  return tryTo(`read ${source}`, () => {
    const chunks: Buffer[] = [];
    const descriptor = isStdin(name) ? STDIN : openSync(name, "r");
    const buffer = Buffer.allocUnsafe(65_536);
    for (let total = 0; total <= limit; ) {
      const length = whenReady(() => readSync(descriptor, buffer));
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(buffer.subarray(0, length)));
      total += length;
    }
    return undefined;
  });
}

/**
 * Finds out now whether a file can be written, leaving it as it is. Returns the function that writes it.
 * `mode` is for a new file.
 */
export function writerFor(name: string, mode?: number): (bytes: Uint8Array) => string {
  const attempt = `write ${sourceName(name)}`;
  tryTo(attempt, () => {
    const existing = statSync(name, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw { code: "EISDIR" };
    if (existing) accessSync(name, constants.W_OK);
    else {
      closeSync(openSync(name, "wx"));
      unlinkSync(name);
    }
  });
  return (bytes) => {
    tryTo(attempt, () => writeFileSync(name, bytes, { mode }));
    return resolve(name);
  };
}

/** No UTF-16 unit takes more than three bytes. The rest is for a byte-order mark and a newline. */
const MOST_BYTES = LIMITS.textLength * 3 + 5;

/** TEXT, or the content of `--text-file`. */
export function textOf(
  given: string | undefined,
  { "text-file": file, raw }: Input<typeof TEXT_FILE_FLAGS>,
): string {
  if (!file) return given ?? "";
  // The name is not repeated: a password may have been given in its place.
  const source = isStdin(file) ? "standard input" : "the file of --text-file";
  const bytes = readAtMost(file, MOST_BYTES, source);
  const tooLong = (): Error =>
    usageError(
      `The text in ${source} is too long: it can have ${TEXT_LIMIT}.`,
      "Send it in parts with desktop insert.",
    );
  if (!bytes) throw tooLong();
  if (!isUtf8(bytes)) throw usageError(`The text in ${source} is not UTF-8.`, "Save it as UTF-8.");
  const content = new TextDecoder().decode(bytes);
  const text = raw ? content : content.replace(/\r?\n$/, "");
  if (text.length > LIMITS.textLength) throw tooLong();
  if (text) return text;
  throw usageError(
    `There is no text in ${source}.`,
    "Did the command that should have written it fail? To clear on purpose, give '' as TEXT.",
  );
}

interface ImageFile {
  format: "png" | "jpeg";
  save(image: Image): Omit<Image, "data"> & { path: string };
}

function savedBy(format: ImageFile["format"], store: (bytes: Uint8Array) => string): ImageFile {
  return { format, save: ({ data, ...image }) => ({ ...image, path: store(Buffer.from(data, "base64")) }) };
}

/** Call it before asking for the image: a path that cannot be written is a usage error. */
export function imageFile(name: string): ImageFile {
  const format = /\.png$/i.test(name) ? "png" : /\.jpe?g$/i.test(name) ? "jpeg" : undefined;
  if (format) return savedBy(format, writerFor(name));
  throw usageError(`${sourceName(name)} is not the name of an image file.`, "End it in .png, .jpg or .jpeg.");
}

/** The same, where `-` is a PNG on stdout. */
export function imageOutput(name: string, json: boolean): ImageFile {
  if (name !== "-") return imageFile(name);
  if (json) throw usageError("The image and --json cannot both go to stdout.", "Give -o a file name.");
  if (isTerminal(STDOUT))
    throw usageError("An image cannot be printed to a terminal.", "Redirect stdout, or give -o a file name.");
  return savedBy("png", (bytes) => {
    write(STDOUT, bytes);
    return name;
  });
}
