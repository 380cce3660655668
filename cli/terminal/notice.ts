import type { ConsolaInstance, ConsolaReporter } from "consola";
import { columnsOf, isFancy, type Output, STDERR, STDOUT, write } from "./streams.ts";
import { clip, escapeControls } from "./text.ts";

export interface Notice {
  kind: "success" | "info" | "warn";
  text: string;
}

const ERASE_LINE = "\r\x1b[K";

/** consola is loaded only when there is something to say, since that takes longer than most commands. */
async function consolaFor(
  stream: Output,
  send = (line: string) => write(stream, line),
): Promise<ConsolaInstance> {
  const { createConsola, LogLevels } = await import("consola");
  const plain: ConsolaReporter = {
    log: ({ type, args }) => send(`${type === "warn" ? "warning: " : ""}${args[0]}\n`),
  };
  const output = { write: send } as NodeJS.WriteStream;
  const options = {
    level: LogLevels.info,
    throttle: 0,
    stdout: output,
    stderr: output,
    formatOptions: { date: false },
  };
  return createConsola({ ...options, ...(isFancy(stream) ? { fancy: true } : { reporters: [plain] }) });
}

/** Marked and coloured at a terminal, and a plain line elsewhere. */
export async function notify(kind: Notice["kind"], text: string, stream: Output = STDERR): Promise<void> {
  (await consolaFor(stream))[kind]({ message: escapeControls(text), badge: false });
}

/** For a command whose result is these notices: only the warnings go to stderr. */
export async function printNotices(notices: readonly Notice[]): Promise<void> {
  for (const { kind, text } of notices) await notify(kind, text, kind === "warn" ? STDERR : STDOUT);
}

/**
 * Once `work` has taken half a second, a terminal shows one line of progress until it ends. The spinner of
 * @clack/prompts would take over stdin, and answer Ctrl-C with exit code 0.
 */
export async function withProgress<T>(activity: string, work: Promise<T>, showAtOnce = false): Promise<T> {
  let ticks = 0;
  let shown: Promise<void> | undefined;
  const show = (): void => {
    if (!isFancy(STDERR)) return;
    const line = clip(`${escapeControls(activity)} (${Math.floor(++ticks / 2)}s)`, columnsOf(STDERR) - 3);
    shown = consolaFor(STDERR, (text) => write(STDERR, ERASE_LINE + text.trimEnd())).then((consola) =>
      consola.start(line),
    );
  };
  const timer = setInterval(show, 500);
  if (showAtOnce) show();
  try {
    return await work;
  } finally {
    clearInterval(timer);
    await shown?.then(() => write(STDERR, ERASE_LINE));
  }
}
