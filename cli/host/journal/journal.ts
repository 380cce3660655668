import type { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { join } from "node:path";
import { DesktopError, errorBody } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { ActionOp } from "../../protocol/requests.ts";
import type { Check, Delivery, JournalEntry, Outcome } from "../../protocol/results.ts";
import { stateFolder } from "../../system/paths.ts";
import { firstValue, openDatabase, versionOf } from "./database.ts";

const DAY_MS = 86_400_000;

export interface Row {
  id?: number;
  time: number;
  op: ActionOp;
  app: string | null;
  bundle_id: string | null;
  pid: number | null;
  target: string | null;
  once: string | null;
  exact_hash: string | null;
  described_hash: string | null;
  snapshot: string | null;
  host_pid: number;
  deadline: number;
  /** 1 from just before input may be sent. Until then the entry only reserves its key. */
  intended: 0 | 1;
  outcome: Outcome | null;
  delivery: Delivery | null;
  verified: 0 | 1 | null;
  error_code: string | null;
}

function journalFile(): string {
  return join(stateFolder(), "journal.sqlite");
}

/** The record of actions, shared by all of a user's hosts. It is opened at its first use. */
export class Journal {
  private opened?: { database: Database; inode?: number; prunedAt: number };

  /** Adds the row, or replaces it once it has an id. With `durable` it is on the disk when this returns. */
  save(row: Row, { durable }: { durable: boolean }): void {
    this.use((database) => {
      database.query(`PRAGMA synchronous = ${durable ? "FULL" : "NORMAL"}`).run();
      write(database, row);
    });
  }

  /** Adds the row, unless its key has an entry for which `holdsKey` is true: that one is returned. */
  reserve(row: Row, holdsKey: (earlier: Row) => boolean): Row | undefined {
    return this.use((database) =>
      database
        .transaction(() => {
          const sql = "SELECT * FROM entries WHERE once = ? AND outcome IS NOT 'refused' ORDER BY id DESC";
          const earlier = database.query<Row, [string | null]>(sql).all(row.once).find(holdsKey);
          if (!earlier) write(database, row);
          return earlier;
        })
        .immediate(),
    );
  }

  /** Keyed, so that a list of common passwords hashed elsewhere says nothing about what was typed. */
  hash(text: string): string {
    const key = this.use((database) => firstValue(database, "SELECT key FROM secret") as Uint8Array);
    return new Bun.CryptoHasher("sha256", key).update(text).digest("hex");
  }

  /** The newest `limit`, oldest first. */
  entries(filter: { app: string | null; since: number; limit: number }): JournalEntry[] {
    const sql = `SELECT * FROM entries
      WHERE time >= $since AND (intended OR outcome IS NOT NULL)
        AND ($app IS NULL OR lower($app) IN (lower(app), lower(bundle_id), CAST(pid AS TEXT)))
      ORDER BY id DESC LIMIT $limit`;
    const rows = this.use((database) => database.query<Required<Row>, typeof filter>(sql).all(filter));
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
      this.use((database) => database.run("BEGIN IMMEDIATE; ROLLBACK"));
      return { name: "journal", ok: true, detail: journalFile() };
    } catch (error) {
      const { message, hint } = errorBody(error);
      return { name: "journal", ok: false, detail: message, fix: hint };
    }
  }

  close(): void {
    this.opened?.database.close();
    this.opened = undefined;
  }

  private use<T>(work: (database: Database) => T): T {
    const file = journalFile();
    const inode = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;
    try {
      // Entries written to a file that was moved away would be lost to the next host.
      if (this.opened?.inode !== inode()) this.close();
      this.opened ??= { database: openDatabase(file), inode: inode(), prunedAt: 0 };
      const { database, prunedAt } = this.opened;
      versionOf(database);
      if (Date.now() - prunedAt > DAY_MS) {
        database.run("DELETE FROM entries WHERE time < ?", [Date.now() - LIMITS.journalDays * DAY_MS]);
        this.opened.prunedAt = Date.now();
      }
      return work(database);
    } catch (error) {
      this.close();
      throw new DesktopError(
        "JOURNAL_UNAVAILABLE",
        `The journal ${file} cannot be used: ${(error as Error).message}.`,
        "Actions need it. Upgrade or free some space, or move it away, which forgets the keys of --once.",
      );
    }
  }
}

function write(database: Database, row: Row): void {
  const values = { ...row, id: row.id ?? null };
  const names = Object.keys(values);
  const sql = `INSERT OR REPLACE INTO entries (${names}) VALUES (${names.map((name) => `$${name}`)})`;
  row.id = Number(database.query(sql).run(values).lastInsertRowid);
}
