import { errorBody } from "../../protocol/errors.ts";
import type { Check, JournalEntry } from "../../protocol/results.ts";
import { journalFile } from "../../system/paths.ts";
import { JournalFile, type Row } from "./file.ts";
import { JournalRecord, type PlannedAction } from "./record.ts";

export type { JournalRecord, Row };

/** The record of actions. */
export class Journal {
  private readonly log: JournalFile;
  private readonly keys: JournalFile;

  /** `keysFile` also gets the actions that have a `once` key. A sandbox names the user's own journal. */
  constructor(file?: string, keysFile = file ?? process.env.DESKTOP_ONCE_JOURNAL) {
    this.log = new JournalFile(file ?? journalFile());
    this.keys = keysFile && keysFile !== this.log.path ? new JournalFile(keysFile) : this.log;
  }

  /** Writes nothing yet. */
  begin(planned: PlannedAction): JournalRecord {
    return new JournalRecord(this.log, this.keys, planned);
  }

  /** The newest `limit`, oldest first. */
  entries({ app, since, limit }: { app: string | null; since: number; limit: number }): JournalEntry[] {
    const sql = `SELECT * FROM entries
      WHERE time >= ?1 AND (intended OR outcome IS NOT NULL)
        AND (?2 IS NULL OR lower(?2) IN (lower(app), lower(bundle_id), CAST(pid AS TEXT)))
      ORDER BY id DESC LIMIT ?3`;
    const rows = this.log.read((database) =>
      database.query<Required<Row>, (string | number | null)[]>(sql).all(since, app, limit),
    );
    return rows.reverse().map((row) => ({
      id: row.id,
      time: new Date(row.time).toISOString(),
      op: row.op,
      outcome: row.outcome ?? "unknown",
      app: row.app ?? undefined,
      bundle_id: row.bundle_id ?? undefined,
      pid: row.pid ?? undefined,
      target: row.target ?? undefined,
      once: row.once ?? undefined,
      delivery: row.delivery ?? undefined,
      error_code: row.error_code ?? undefined,
    }));
  }

  check(): Check {
    try {
      for (const file of new Set([this.log, this.keys])) file.tryWrite();
      return { name: "journal", ok: true, detail: this.log.path };
    } catch (error) {
      const { message, hint } = errorBody(error);
      return { name: "journal", ok: false, detail: message, fix: hint };
    }
  }

  close(): void {
    this.log.close();
    this.keys.close();
  }
}
