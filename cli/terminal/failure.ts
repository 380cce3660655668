import { exitCodeOf, type FailureReport, failureOf } from "./exit.ts";
import { coloursFor, columnsOf, isTerminal, note, printJson, STDERR, STDOUT } from "./streams.ts";
import { escapeControls, sentBefore, wrap } from "./text.ts";

interface FailureContext {
  json: boolean;
  askedForJson: boolean;
  acts?: boolean;
}

/** Prints what a command threw, and returns its exit code. */
export function reportFailure(thrown: unknown, { json, askedForJson, acts }: FailureContext): number {
  const report = failureOf(thrown, acts);
  // When the JSON goes to a file or a pipe, the reason goes to stderr too, unless a program asked for
  // --json alone. An incomplete result always says so there, since it looks like a whole one.
  const needsReason = !askedForJson || isTerminal(STDERR) || report.error.code === "RESULT_INCOMPLETE";
  const inWords = !json || (!isTerminal(STDOUT) && needsReason);
  if (inWords) note(failureLines(report).join("\n"));
  try {
    if (json) printJson(report);
  } catch {
    if (!inWords) note(failureLines(report).join("\n"));
  }
  return exitCodeOf(report);
}

/** The first line is read back by `saved-snapshot.ts` when it comes down a pipe. */
function failureLines({ error, outcome, sent_at }: FailureReport): string[] {
  const { bold, red, yellow, cyan, dim } = coloursFor(STDERR);
  const width = columnsOf(STDERR);
  const kind = outcome && error.code !== "USAGE" ? outcome : "error";
  const heading = bold((kind === "unknown" ? yellow : red)(`${kind}:`));
  const fit = (text: string): string => wrap(text, width - 2).join("\n  ");
  const { candidates = [] } = error;
  const isChoice = error.code === "AMBIGUOUS_TARGET" || error.code === "ACTION_UNSUPPORTED";
  const hint = error.hint && `${cyan("hint:")} ${escapeControls(error.hint)}`;
  return [
    fit(`${heading} ${escapeControls(error.message)} ${dim(`[${escapeControls(error.code)}]`)}`),
    ...(candidates.length > 0 ? [isChoice ? "  Choose from:" : "  The nearest:"] : []),
    ...candidates.map((candidate) => `    ${escapeControls(candidate)}`),
    ...(sent_at ? [`  ${fit(sentBefore(sent_at))}`] : []),
    // A command to copy stays on one line.
    ...(hint ? [/: desktop /.test(error.hint ?? "") ? hint : fit(hint)] : []),
  ];
}
