import { setTimeout } from "node:timers/promises";
import { connect } from "../../client/connect.ts";
import type { ErrorBody } from "../../protocol/errors.ts";
import type { RecordedStep, Reply } from "../../protocol/results.ts";
import { Failed } from "../../terminal/exit.ts";
import { notify } from "../../terminal/notice.ts";
import {
  coloursFor,
  columnsOf,
  isFancy,
  note,
  printJson,
  STDERR,
  STDOUT,
  write,
} from "../../terminal/streams.ts";
import { clip, counted, escapeControls } from "../../terminal/text.ts";
import { ask } from "../shared/ask.ts";
import { writerFor } from "../shared/files.ts";
import { type Format, linesOf, scriptOf } from "./script.ts";

const ENDINGS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A terminal cannot go back past its top, so more lines than this are not taken back. */
const ERASED_LINES = 10;
/** After this the script is written without them, so that a host that hangs cannot cost the whole recording. */
const LAST_STEPS_MS = 30_000;
const SILENT_HOST: ErrorBody = {
  code: "HOST_UNAVAILABLE",
  message: `The host did not give the last steps within ${LAST_STEPS_MS / 1000} s.`,
  hint: "Check the end of the script.",
};

interface Options {
  apps: string[];
  output?: string;
  format?: Format;
  json: boolean;
}

export async function runRecording({ apps, output, format: given, json }: Options): Promise<void> {
  const file = output === "-" ? undefined : output;
  const format = given ?? (/\.m?js$/i.test(file ?? "") ? "js" : "sh");
  // It holds all that was typed.
  const save = file ? writerFor(file, format === "sh" ? 0o700 : 0o600) : undefined;
  const { recording_id } = await ask({ op: "record", apps }, { activity: "Reading the apps" });
  const shown = new StepList();
  const ended = await follow(recording_id, shown, `Recording ${apps.join(", ")}. Ctrl-C ends it.`);

  const { steps } = shown;
  const script = scriptOf(steps, format);
  const path = steps.length > 0 ? save?.(Buffer.from(script)) : undefined;
  if (json && !ended) printJson({ steps, script, path });
  else if (!file && !json) write(STDOUT, script);
  const problems = steps.filter(({ problem }) => problem).length;
  if (steps.length === 0)
    await notify("warn", `Nothing was recorded${file ? `, so ${file} was not written` : ""}.`);
  else if (path) await notify("success", `Wrote ${counted(steps.length, "step")} to ${file}.`);
  if (problems > 0)
    await notify("warn", `${counted(problems, "step needs", "steps need")} a look: see FIXME in the script.`);
  if (ended) throw new Failed({ error: ended, ...{ steps, script, path } });
}

/** Takes in the steps until a signal. Gives the reason if the recording ended before that. */
async function follow(
  recording_id: string,
  shown: StepList,
  greeting: string,
): Promise<ErrorBody | undefined> {
  const interrupt = Promise.withResolvers<undefined>();
  for (const signal of ENDINGS) process.on(signal, () => interrupt.resolve(undefined));
  const session = await connect({ start: false });
  const take = (reply: Reply<"record">): ErrorBody | undefined => {
    if ("error" in reply) return reply.error;
    if (reply.from !== undefined) shown.replaceFrom(reply.from, reply.steps);
    return reply.ended;
  };
  await notify("info", greeting);
  try {
    for (;;) {
      const next = session.request({ op: "record", recording_id });
      const reply = await Promise.race([next, interrupt.promise]);
      const ended = reply && take(reply);
      if (ended) return ended;
      if (reply) continue;
      const last = session.request({ op: "record", recording_id, end: true });
      // The terminal has echoed Ctrl-C.
      if (isFancy(STDERR)) write(STDERR, "\r\x1b[K");
      const rest = async (): Promise<ErrorBody | undefined> => take(await next) ?? take(await last);
      return await Promise.race([rest(), setTimeout(LAST_STEPS_MS, SILENT_HOST, { ref: false })]);
    }
  } finally {
    session.close();
  }
}

/** The steps so far, each shown on stderr as a command. */
class StepList {
  readonly steps: RecordedStep[] = [];
  /** For each step, the lines that it took and the variables up to it. */
  private readonly shown: { lines: number; secrets: number }[] = [];

  replaceFrom(from: number, steps: RecordedStep[]): void {
    const { yellow } = coloursFor(STDERR);
    this.steps.splice(from, Infinity, ...steps);
    const stale = this.shown.splice(from).reduce((sum, { lines }) => sum + lines, 0);
    if (stale > 0 && stale <= ERASED_LINES && isFancy(STDERR)) write(STDERR, `\r\x1b[${stale}A\x1b[J`);
    else if (stale > 0) note(`# In place of the last ${counted(stale, "line")}:`);
    for (const step of steps) {
      const secrets = this.shown.at(-1)?.secrets ?? 0;
      const lines = linesOf(step, "sh", secrets).map(escapeControls);
      for (const line of lines) {
        const fitted = isFancy(STDERR) ? clip(line, columnsOf(STDERR) - 1) : line;
        note(step.problem ? yellow(fitted) : fitted);
      }
      this.shown.push({ lines: lines.length, secrets: secrets + (step.secret ? 1 : 0) });
    }
  }
}
