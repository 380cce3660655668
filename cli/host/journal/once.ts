import { DesktopError, type ErrorCode } from "../../protocol/errors.ts";
import { completed, unknown } from "../../protocol/outcomes.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import type { ActionReport } from "../../protocol/results.ts";
import { isRecord } from "../../protocol/schema.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import type { Held } from "../snapshots.ts";
import type { Row } from "./journal.ts";

/** Fields that say how to run a request, not what it does. */
const INCIDENTAL = new Set(["once", "observe", "timeout_ms", "only_apps"]);

/** Reserves the request's key in `row`, or gives the outcome that the journal has for it. */
export async function replayOrReserve(
  { journal, snapshots, job }: Context,
  request: Request<ActionOp>,
  row: Row,
): Promise<ActionReport | undefined> {
  const snapshot = "snapshot" in request ? request.snapshot : undefined;
  const held = snapshot === undefined ? undefined : snapshots.find(snapshot);
  row.snapshot = snapshot ?? null;
  row.exact_hash = journal.hash(canonical(request));
  row.described_hash = held ? journal.hash(canonical(request, held)) : null;

  const verdict = await job.poll(Infinity, async () => {
    const earlier = journal.reserve(
      row,
      (entry) => Boolean(entry.intended || entry.outcome) || isUnderWay(entry),
    );
    if (!earlier) return {};
    if (!isSameRequest(earlier, row)) {
      throw new DesktopError(
        "ONCE_KEY_CONFLICT",
        `The key ${quote(row.once ?? "")} was used for another request: ${earlier.op} at ${new Date(earlier.time).toISOString()}.`,
        "Give each action its own key.",
      );
    }
    // The same request is running for another caller, and its outcome is about to be known.
    return isUnderWay(earlier) ? undefined : { replay: replayOf(earlier) };
  });
  return verdict?.replay;
}

/** A script that runs again takes a new snapshot, so there the target counts as it reads. */
function isSameRequest(earlier: Row, row: Row): boolean {
  if (earlier.exact_hash === null) return earlier.op === row.op;
  if (earlier.snapshot === row.snapshot) return earlier.exact_hash === row.exact_hash;
  return row.described_hash !== null && earlier.described_hash === row.described_hash;
}

function canonical(request: Request<ActionOp>, held?: Held): string {
  return JSON.stringify(request, (key, value: unknown) => {
    if (INCIDENTAL.has(key)) return undefined;
    if (key === "app") return String(value).toLowerCase();
    if (held && key === "snapshot") return [held.app.bundleId, held.result.search];
    if (held && key === "element") {
      const item = held.shown.find(({ element }) => element.id === value)?.item;
      return item ? [item.node.role, item.label, item.row?.texts[0]] : value;
    }
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  });
}

function isUnderWay({ outcome, deadline, host_pid }: Row): boolean {
  if (outcome || Date.now() > deadline) return false;
  try {
    return process.kill(host_pid, 0);
  } catch {
    return false;
  }
}

function replayOf({ op, outcome, delivery, verified, error_code }: Row): ActionReport {
  const report =
    outcome === "completed"
      ? completed(op, delivery ?? "none", Boolean(verified))
      : unknown(op, {
          code: (error_code as ErrorCode | null) ?? "HOST_UNAVAILABLE",
          message: "This key was dispatched before, and its outcome is unknown. Nothing was sent now.",
        });
  return { ...report, replayed: true };
}
