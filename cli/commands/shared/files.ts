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
import { resolve } from "node:path";
import { fileFault } from "../../system/file-fault.ts";
import { usageError } from "../../terminal/exit.ts";
import { STDIN } from "../../terminal/streams.ts";

function fileError(verb: string, name: string, error: unknown): Error {
  return usageError(`Cannot ${verb} ${sourceName(name)}: ${fileFault(error)}.`, "Check the path.");
}

export function isStdin(name: string | undefined): boolean {
  return name === "-" || name === "/dev/stdin" || name === "/dev/fd/0";
}

export function sourceName(name: string): string {
  return isStdin(name) ? "standard input" : JSON.stringify(name.slice(0, 200));
}

/** A file, or stdin for `-`. Returns undefined as soon as it is over the limit, so it may be endless. */
export function readAtMost(name: string, limit: number): Buffer | undefined {
  const chunks: Buffer[] = [];
  try {
    const descriptor = isStdin(name) ? STDIN : openSync(name, "r");
    const buffer = Buffer.allocUnsafe(65_536);
    for (let total = 0; total <= limit; ) {
      const length = readWhenReady(descriptor, buffer);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(buffer.subarray(0, length)));
      total += length;
    }
    return undefined;
  } catch (error) {
    throw fileError("read", name, error);
  }
}

function readWhenReady(descriptor: number, buffer: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

/** Finds out now whether a file can be written, leaving it as it is. Returns the function that writes it. */
export function writerFor(name: string): (bytes: Uint8Array) => string {
  try {
    const existing = statSync(name, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw { code: "EISDIR" };
    if (existing) accessSync(name, constants.W_OK);
    else {
      closeSync(openSync(name, "wx"));
      unlinkSync(name);
    }
  } catch (error) {
    throw fileError("write", name, error);
  }
  return (bytes) => {
    try {
      writeFileSync(name, bytes);
    } catch (error) {
      throw fileError("write", name, error);
    }
    return resolve(name);
  };
}
