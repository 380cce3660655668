import { DesktopError } from "../../protocol/errors.ts";
import { failedCheck } from "../../protocol/outcomes.ts";
import type { Check, JournalEntry } from "../../protocol/results.ts";
import { journalFile } from "../../system/paths.ts";
import { JournalFile, type Row } from "./file.ts";
import { hasSpentKey, isUnderWay, JournalRecord, type PlannedAction } from "./record.ts";

interface Filter {
  app: string | null;
  since: number;
  limit: number;
  once?: string;
}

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

  /** The newest `limit`, oldest first. Of a key's entries, the one that was sent always comes, and last. */
  entries({ app, since, limit, once }: Filter): JournalEntry[] {
    const sql = `SELECT * FROM entries
      WHERE time >= ?1 AND (intended OR outcome IS NOT NULL)
        AND (?2 IS NULL OR lower(?2) IN (lower(app), lower(bundle_id), CAST(pid AS TEXT)))
        AND (?4 IS NULL OR once = ?4)
      ORDER BY ${once === undefined ? "" : "outcome IS 'refused',"} id DESC LIMIT ?3`;
    const rows = (once === undefined ? this.log : this.keys).read((database) =>
      database.query<Required<Row>, (string | number | null)[]>(sql).all(since, app, limit, once ?? null),
    );
    // An action that was cut short before its submit has left its key free.
    const hasKey = ({ repeatable, outcome }: Row): boolean => !repeatable || outcome === "refused";
    return rows
      .filter((row) => once === undefined || hasKey(row))
      .reverse()
      .map((row) => ({
        id: row.id,
        time: new Date(row.time).toISOString(),
        op: row.op,
        outcome: row.outcome ?? "unknown",
        app: row.app ?? undefined,
        bundle_id: row.bundle_id ?? undefined,
        pid: row.pid ?? undefined,
        target: row.target ?? undefined,
        once: (hasKey(row) && row.once) || undefined,
        delivery: row.delivery ?? undefined,
        error_code: row.error_code ?? undefined,
      }));
  }

  /** Takes the key off its entries, which stay. Gives whether it kept an action from being sent again. */
  forget(once: string): boolean {
    const rows = this.keys.use((database) =>
      database.query<Row, [string]>("SELECT * FROM entries WHERE once = ?").all(once),
    );
    if (rows.some(isUnderWay)) {
      throw new DesktopError(
        "INPUT_BUSY",
        "An action with that key is under way.",
        "Try again when it has ended.",
      );
    }
    // By id, so that an action that has reserved the key just now keeps it.
    const sql = "UPDATE entries SET once = NULL, exact_hash = NULL, described_hash = NULL WHERE id = ?";
    this.keys.use((database) => {
      for (const { id = null } of rows) database.run(sql, [id]);
    });
    return rows.some(hasSpentKey);
  }

  check(): Check {
    try {
      for (const file of new Set([this.log, this.keys])) file.tryWrite();
      return { name: "journal", ok: true, detail: this.log.path };
    } catch (error) {
      return failedCheck("journal", error);
    }
  }

  close(): void {
    this.log.close();
    this.keys.close();
  }
}
