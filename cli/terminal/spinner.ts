import { coloursFor, isFancy } from "./paint.ts";
import { columnsOf, STDERR, write } from "./streams.ts";
import { clip, inert } from "./text.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
const ERASE_LINE = "\r\x1b[K";

/**
 * Spins on stderr until the returned function is called. It leaves stdin and Ctrl-C alone, where
 * the spinner of @clack/prompts takes the first and answers the second with exit code 0.
 */
export function spin(activity: string, since: number): () => void {
  if (!isFancy(STDERR)) return () => {};
  const { cyan } = coloursFor(STDERR);
  const timer = setInterval(() => {
    const elapsed = performance.now() - since;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const line = clip(`${inert(activity)} (${Math.floor(elapsed / 1000)}s)`, columnsOf(STDERR) - 3);
    write(STDERR, `${ERASE_LINE}${cyan(frame)} ${line}`);
  }, FRAME_MS);
  return () => {
    clearInterval(timer);
    write(STDERR, ERASE_LINE);
  };
}
