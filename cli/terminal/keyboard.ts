import { openSync } from "node:fs";
import { ReadStream } from "node:tty";
import { isFancy } from "./paint.ts";
import { isTerminal, STDERR, STDIN } from "./streams.ts";

/** The terminal's keys, also when stdin is a pipe. Undefined where a prompt cannot be shown. */
export function openKeyboard(): ReadStream | undefined {
  if (!isFancy(STDERR)) return undefined;
  if (isTerminal(STDIN)) return process.stdin;
  try {
    return new ReadStream(openSync("/dev/tty", "r"));
  } catch {
    return undefined;
  }
}
