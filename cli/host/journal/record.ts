import { uptime } from "node:os";
import { DesktopError, type ErrorCode } from "../../protocol/errors.ts";
import { completed, unknown } from "../../protocol/outcomes.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import type { ActionReport } from "../../protocol/results.ts";
import { isRecord } from "../../protocol/schema.ts";
import { isAlive, statusOf } from "../../system/processes.ts";
import { quote } from "../../tree/spelling.ts";
import type { Job } from "../core/job.ts";
import type { JournalFile, Row } from "./file.ts";

export interface PlannedAction {
  request: Request<ActionOp>;
  /** When the host gives up on it, as from `Date.now`. */
  deadline: number;
  /** The snapshot that the request names, if the host still has it. */
  snapshot?: { bundleId: string; search?: string; describe(elementId: string): unknown };
}

/** What is known so far of where an action goes. A fact that is left out keeps its earlier value. */
export interface JournalFields {
  app?: { name: string; bundleId: string; pid?: number; started?: string };
  target?: string;
  intoPassword?: boolean;
  isRepeatable?: boolean;
}

/** Fields that say how to run a request, not what it does. */
const INCIDENTAL = new Set(["once", "observe", "timeout_ms", "only_apps", "env"]);
/** Fields that hold what is typed. */
const TYPED = new Set(["text", "value", "chords", "key", "modifiers"]);

type Hashes = Pick<Row, "exact_hash" | "described_hash">;

/** One action's entry in the journal. */
export class JournalRecord {
  private readonly row: Row;
  private isSecret: boolean;
  /** Stored only with the outcome: until then the text may turn out to go into a password field. */
  private hashesWithText?: Hashes;
  private target?: string;
  private savedIntent?: string;
  private copyId?: number;

  /** In a sandbox `keys` is the user's own journal, so that a key outlives the sandbox. Else it is `log`. */
  constructor(
    private readonly log: JournalFile,
    private readonly keys: JournalFile,
    private readonly planned: PlannedAction,
  ) {
    const { request, deadline } = planned;
    this.isSecret = mayHoldPassword(request);
    // biome-ignore format: a table
    this.row = {
      time: Date.now(), op: request.op, once: request.once ?? null, intended: 0, repeatable: 0,
      host_pid: process.pid, deadline, sent: null,
      app: "app" in request ? (request.app ?? null) : null, bundle_id: null, pid: null, started: null,
      target: null, exact_hash: null, described_hash: null, snapshot: null,
      outcome: null, delivery: null, verified: null, error_code: null,
    };
  }

  /** Reserves the request's `once` key, or gives the outcome that the journal has for it. */
  async replayOrReserve(job: Job): Promise<ActionReport | undefined> {
    const { row } = this;
    const { request } = this.planned;
    if (request.once === undefined) return undefined;
    row.snapshot = ("snapshot" in request && request.snapshot) || null;
    Object.assign(row, this.hashes({ withText: false }));
    this.hashesWithText = this.hashes({ withText: true });

    const verdict = await job.poll(Infinity, async () => {
      const earlier = this.keys.reserve(row, holdsKey);
      if (!earlier) return {};
      if (!this.isSameRequest(earlier)) {
        throw new DesktopError(
          "ONCE_KEY_CONFLICT",
          `The key ${quote(request.once ?? "")} was used for another request: ${earlier.op} at ${new Date(earlier.time).toISOString()}.`,
          "Give each action its own key.",
        );
      }
      // The same request is running for another caller, and its outcome is about to be known.
      return isUnderWay(earlier) ? undefined : { replay: replayOf(earlier) };
    });
    return verdict?.replay;
  }

  /** Puts on the disk that input may follow. Throws `JOURNAL_UNAVAILABLE` if it cannot. */
  intend(facts: JournalFields = {}): void {
    this.note(facts);
    const { app, bundle_id, pid, started, target, repeatable } = this.row;
    const intent = JSON.stringify([app, bundle_id, pid, started, target, repeatable]);
    this.row.sent = Date.now();
    if (intent === this.savedIntent) return;
    this.row.intended = 1;
    // A reservation lapses by the clock, which runs on while the machine sleeps or the job's own is stopped.
    const isRival = (entry: Row): boolean => entry.id !== this.row.id && holdsKey(entry);
    if (this.row.once !== null && this.keys.reserve(this.row, isRival)) {
      const message = `Another action has taken the key ${quote(this.row.once)} meanwhile.`;
      throw new DesktopError("INPUT_BUSY", message, "Run it again to get that action's outcome.");
    }
    this.save({ durable: true });
    this.savedIntent = intent;
  }

  /** Adds the outcome. Never throws. */
  finish({ outcome, delivery, verified, error }: ActionReport, facts: JournalFields = {}): void {
    this.note(facts);
    Object.assign(this.row, {
      outcome,
      delivery: delivery ?? null,
      verified: verified === undefined ? null : Number(verified),
      error_code: error?.code ?? null,
    });
    // A refused action may have been meant for a password field that it never found.
    if (outcome !== "refused" && !this.isSecret)
      Object.assign(this.row, this.hashesWithText, { target: this.target ?? null });
    try {
      this.save({ durable: false });
    } catch {
      // The outcome stands. Any intent is on the disk already, and reads as unknown.
    }
  }

  private note({ app, target, intoPassword, isRepeatable }: JournalFields): void {
    const { row } = this;
    if (app) {
      const { name, bundleId, pid = null, started = null } = app;
      Object.assign(row, { app: name, bundle_id: bundleId, pid, started });
    }
    if (isRepeatable !== undefined) row.repeatable = isRepeatable ? 1 : 0;
    this.target = target ?? this.target;
    this.isSecret ||= Boolean(intoPassword);
    // Until it is known where keys went, their list could give away the length of a password.
    const hidden =
      row.op === "key" ? this.target?.replace(/(\(character\) ?)+/g, "(text) ").trim() : this.target;
    row.target = hidden ?? null;
  }

  private save(options: { durable: boolean }): void {
    const { row, log, keys } = this;
    const hasCopy = row.once !== null && keys !== log;
    row.id = (hasCopy ? keys : log).save(row, options);
    if (hasCopy) this.copyId = log.save({ ...row, id: this.copyId }, { durable: false });
  }

  private isSameRequest(earlier: Row): boolean {
    // The upgrade from format 1 erased the hashes that may have covered a password.
    if (earlier.exact_hash === null) return earlier.op === this.row.op;
    // A script that runs again takes a new snapshot, so there the target counts as it reads.
    const column = earlier.snapshot === this.row.snapshot ? "exact_hash" : "described_hash";
    const hash = earlier[column];
    return hash !== null && (hash === this.row[column] || hash === this.hashesWithText?.[column]);
  }

  private hashes({ withText }: { withText: boolean }): Hashes {
    const { request, snapshot } = this.planned;
    const hash = (described?: PlannedAction["snapshot"]): string =>
      this.keys.hash(
        JSON.stringify(request, (key, value: unknown) => {
          if (INCIDENTAL.has(key) || (!withText && TYPED.has(key) && request.op !== "click"))
            return undefined;
          if (key === "app") return String(value).toLowerCase();
          if (described && key === "snapshot") return [described.bundleId, described.search];
          if (described && key === "element") return described.describe(String(value)) ?? value;
          return isRecord(value)
            ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
            : value;
        }),
      );
    return { exact_hash: hash(), described_hash: snapshot ? hash(snapshot) : null };
  }
}

/** Keys that follow a Tab or an Enter may go to another field than the one that was checked. */
function mayHoldPassword(request: Request<ActionOp>): boolean {
  if ("secure" in request && request.secure) return true;
  if (request.op === "insert") return request.method === "keys" && /[\t\r\n]./.test(request.text);
  return request.op === "key" && /tab|enter|return/i.test(request.chords?.slice(0, -1).join(" ") ?? "");
}

/** Whether the entry keeps its key's action from being sent again. */
export function hasSpentKey({ intended, outcome, repeatable }: Row): boolean {
  return !repeatable && (outcome ? outcome !== "refused" : intended === 1);
}

export function isUnderWay({ outcome, deadline, host_pid }: Row): boolean {
  return !outcome && Date.now() <= deadline && isAlive(host_pid);
}

const holdsKey = (row: Row): boolean => hasSpentKey(row) || isUnderWay(row);

function hasAppEnded({ pid, started, time }: Row): boolean {
  if (pid === null) return false;
  if (!isAlive(pid) || time < Date.now() - uptime() * 1000) return true;
  const status = statusOf(pid);
  return status !== undefined && (status.zombie || (started !== null && status.started !== started));
}

function replayOf(row: Row): ActionReport {
  const report =
    row.outcome === "completed"
      ? completed(row.op, row.delivery ?? "none", Boolean(row.verified))
      : unknown(row.op, {
          code: (row.error_code as ErrorCode | null) ?? "HOST_UNAVAILABLE",
          message: `The key ${quote(row.once ?? "")} was dispatched before, and its outcome is unknown. Nothing was sent now.`,
        });
  if (report.error)
    report.error.hint = "Look in the app. If it did not happen, free the key with: desktop log --forget KEY";
  const sent_at = new Date(row.sent ?? row.time).toISOString();
  return { ...report, replayed: true, sent_at, ...(hasAppEnded(row) && { app_restarted: true }) };
}
