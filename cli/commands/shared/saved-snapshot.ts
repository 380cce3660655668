import type { ErrorBody, ErrorCode } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { isRecord } from "../../protocol/schema.ts";
import { EXIT, exitCodeOf, Failed, type FailureReport, usageError } from "../../terminal/exit.ts";
import { readAtMost, sourceName } from "./files.ts";

export interface SavedSnapshot {
  id: string;
  /** Its list of elements was filtered after it was printed. */
  filtered?: boolean;
}

const SNAPSHOT_ID = /^s_[0-9a-f]{16}$/;

// Not the m flag: it also starts a line after U+2028, which a label inside JSON can hold.
const HEADER = /(?:^|\n)[ \t]*snapshot (s_[0-9a-f]{16})\b/g;
const FAILURE_LINE = /(?:^|\n)(error|refused|unknown): (.*) \[([A-Z_]+)\][ \t]*(?:\r?\n|$)/;
const OBSERVE_AGAIN = "Give it the whole output of desktop observe or desktop find.";

/** Finds the snapshot in saved output. Nothing that fails to parse is echoed: it may be a secret. */
function parseSnapshotText(content: string, source: string, acts: boolean): SavedSnapshot {
  const fail = (fault: string, hint = OBSERVE_AGAIN): never => {
    throw usageError(`No snapshot in ${source}: ${fault}.`, hint);
  };
  const passOn = (earlier: FailureReport): never => {
    throw new Failed(asPassedOnFailure(earlier, source, acts));
  };
  const text = content.trim();
  if (!text) return fail("it is empty", "Did the command that should have written it fail?");
  if (SNAPSHOT_ID.test(text)) return { id: text };

  const [, kind, message, code] = FAILURE_LINE.exec(text) ?? [];
  if (message && code) {
    const outcome = kind === "refused" || kind === "unknown" ? kind : undefined;
    return passOn({ outcome, error: { code: code as ErrorCode, message } });
  }
  const [header, another] = text.matchAll(HEADER);
  if (another) return fail("it holds several", "Keep one: write the file with > rather than >>.");
  if (header) return { id: header[1] as string };
  if (/^(snapshot )?s_[0-9a-f]*$/.test(text)) return fail("it is cut off");
  if (!/^[{["]/.test(text)) return fail("it is not the output of observe, find or an action with --observe");

  // Without the added space, the parser takes a wrong last bracket for JSON that was cut off.
  const { values, done, error } = Bun.JSONL.parseChunk(/[\]}]$/.test(text) ? `${text} ` : text);
  const [value, second] = values.flat() as unknown[];
  if (error) return fail("it is not valid JSON");
  if (!done) return fail("its JSON is cut off");
  if (typeof value === "string" && SNAPSHOT_ID.test(value) && second === undefined) return { id: value };
  if (!isRecord(value)) return fail("its JSON has no snapshot_id");
  const id = value.snapshot_id;
  if (second !== undefined && (id || value.error))
    return fail("it holds several results", "Keep one: write the file with > rather than >>.");
  if (isErrorBody(value.error)) return passOn(value as unknown as FailureReport);
  if (typeof id === "string" && SNAPSHOT_ID.test(id)) {
    const { ui_elements, element_count } = value;
    const counted = Array.isArray(ui_elements) && typeof element_count === "number";
    return { id, filtered: counted && ui_elements.length !== element_count };
  }
  if (isErrorBody(value.observation_error)) return passOn({ error: value.observation_error });
  if (value.outcome) return fail("it is the result of an action", "Add --observe to that action.");
  return fail("its JSON has no snapshot_id", "Keep that field when you filter with jq.");
}

function isErrorBody(value: unknown): value is ErrorBody {
  return isRecord(value) && typeof value.code === "string" && typeof value.message === "string";
}

function asPassedOnFailure(earlier: FailureReport, source: string, acts: boolean): FailureReport {
  const { code, message, hint } = earlier.error;
  // Only a failure that was passed on before has an exit code.
  const isFirst = !Object.values<unknown>(EXIT).includes(earlier.exit_code || undefined);
  return {
    // An earlier `unknown` is kept: that input may have been delivered.
    outcome: earlier.outcome === "unknown" ? "unknown" : acts ? "refused" : undefined,
    error: {
      code,
      message: isFirst ? `Stopped, since ${source} holds an earlier failure: ${message}` : message,
      hint: typeof hint === "string" ? hint : undefined,
    },
    exit_code: exitCodeOf(isFirst ? { ...earlier, exit_code: undefined } : earlier),
  };
}

/** SNAP is a snapshot id, a file, or `-`. */
export async function readSnapshot(snap: string, acts: boolean): Promise<SavedSnapshot> {
  if (SNAPSHOT_ID.test(snap)) return { id: snap };
  const bytes = readAtMost(snap, LIMITS.snapshotFileBytes);
  if (!bytes) {
    throw usageError(
      `No snapshot in ${sourceName(snap)}: it has more than ${LIMITS.snapshotFileBytes} bytes.`,
      "Give the snapshot_id alone.",
    );
  }
  // A Blob honours the byte-order mark of UTF-8, and of the UTF-16 that PowerShell writes.
  return parseSnapshotText(await new Blob([bytes]).text(), sourceName(snap), acts);
}
