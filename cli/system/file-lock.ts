import { closeSync, constants, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { libc } from "./libc.ts";

const LOCK_EX = 2;
const LOCK_NB = 4;
/** macOS only: `open` takes the same lock as `flock`. */
const O_EXLOCK = 0x20;
const OPEN_FLAGS = constants.O_RDWR | constants.O_CREAT;

/** Takes an exclusive `flock`, or gives undefined if it is held. The result, or our death, releases it. */
export function tryLock(path: string): (() => void) | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  let descriptor = process.platform === "darwin" ? openLocked(path) : openThenLock(path);
  if (descriptor === undefined) return undefined;
  return () => {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptor = undefined;
  };
}

function openThenLock(path: string): number | undefined {
  const descriptor = openSync(path, OPEN_FLAGS, 0o600);
  if (libc().flock(descriptor, LOCK_EX | LOCK_NB) === 0) return descriptor;
  closeSync(descriptor);
  return undefined;
}

function openLocked(path: string): number | undefined {
  try {
    return openSync(path, OPEN_FLAGS | O_EXLOCK | constants.O_NONBLOCK, 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
}
