import { setTimeout } from "node:timers/promises";
import { connect } from "../../client/connect.ts";
import { type ErrorBody, errorBody } from "../../protocol/errors.ts";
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
  const steps: RecordedStep[] = [];
  const ended = await follow(recording_id, steps, `Recording ${apps.join(", ")}. Ctrl-C ends it.`);

  const script = scriptOf(steps, format);
  let path: string | undefined;
  try {
    if (steps.length > 0) path = save?.(Buffer.from(script));
  } catch (error) {
    // A full disk must not cost the whole recording.
    if (!json) write(STDOUT, script);
    const hint = "The script went to stdout instead.";
    throw new Failed({ error: { ...errorBody(error), hint }, ...{ steps, script } });
  }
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
  steps: RecordedStep[],
  greeting: string,
): Promise<ErrorBody | undefined> {
  const interrupt = Promise.withResolvers<undefined>();
  for (const signal of ENDINGS) process.on(signal, () => interrupt.resolve(undefined));
  const session = await connect({ start: false });
  const take = (reply: Reply<"record">): ErrorBody | undefined => {
    if ("error" in reply) return reply.error;
    if (reply.from !== undefined) replaceFrom(steps, reply.from, reply.steps);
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

/** Puts `fresh` in place of the steps from that index on, also on stderr, where each is shown as a command. */
function replaceFrom(steps: RecordedStep[], from: number, fresh: RecordedStep[]): void {
  const stale = steps.splice(from).flatMap((step) => linesOf(step, "sh", [])).length;
  if (stale > 0 && stale <= ERASED_LINES && isFancy(STDERR)) write(STDERR, `\r\x1b[${stale}A\x1b[J`);
  else if (stale > 0) note(`# In place of the last ${counted(stale, "line")}:`);
  for (const step of fresh) {
    for (const line of linesOf(step, "sh", steps).map(escapeControls)) {
      const fitted = isFancy(STDERR) ? clip(line, columnsOf(STDERR) - 1) : line;
      note(step.problem ? coloursFor(STDERR).yellow(fitted) : fitted);
    }
    steps.push(step);
  }
}
