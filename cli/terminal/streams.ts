import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { styleText } from "node:util";
import { DesktopError } from "../protocol/errors.ts";
import { escapeControlsInJson } from "./text.ts";

// Plain descriptors: building `process.stdout` takes longer than a whole request to the host.
export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;
export type Output = typeof STDOUT | typeof STDERR;

export const isTerminal: (stream: typeof STDIN | Output) => boolean = isatty;

export const isAtTerminal = (): boolean => ([STDIN, STDOUT, STDERR] as const).some(isTerminal);

/** Infinite for a file or a pipe. */
export function columnsOf(stream: Output): number {
  if (!isTerminal(stream)) return Infinity;
  return (stream === STDOUT ? process.stdout : process.stderr).columns || 80;
}

/** Repeats a read or a write until it goes through. Whoever shares a pipe may have made it non-blocking. */
export function whenReady(transfer: () => number): number {
  for (; ; Bun.sleepSync(1)) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    }
  }
}

/** Returns once all is written, or the reader has gone. */
export function write(stream: Output, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  try {
    for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(stream, bytes, done));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EPIPE" || stream === STDERR) return;
    throw new DesktopError("DESKTOP_ERROR", `Could not write the result: ${message}.`);
  }
}

/** A result, on stdout. */
export function print(lines: string | readonly string[]): void {
  const text = typeof lines === "string" ? lines : lines.join("\n");
  if (text) write(STDOUT, `${text}\n`);
}

export function printJson(value: object): void {
  print(escapeControlsInJson(JSON.stringify(value, null, isTerminal(STDOUT) ? 2 : 0)));
}

export function printJsonOr(json: boolean, result: object, text: string | readonly string[]): void {
  if (json) printJson(result);
  else print(text);
}

/** A line on stderr, exactly as given. */
export function note(line: string): void {
  write(STDERR, `${line}\n`);
}

/** Whether it can show colour and redraw a line. */
export function isFancy(stream: Output): boolean {
  return isTerminal(stream) && process.env.TERM !== "dumb";
}

export function takesColour(stream: Output): boolean {
  return isFancy(stream) && !process.env.NO_COLOR;
}

const STYLES = ["bold", "dim", "red", "green", "yellow", "cyan"] as const;
type Colours = Record<(typeof STYLES)[number], (text: string) => string>;

/** Where the stream takes no colour, these return their text unchanged. */
export function coloursFor(stream: Output): Colours {
  const isOn = takesColour(stream);
  const entries = STYLES.map((style) => [
    style,
    (text: string) => (isOn ? styleText(style, text, { validateStream: false }) : text),
  ]);
  return Object.fromEntries(entries);
}
