import { constants, Database } from "bun:sqlite";
import { closeSync, existsSync, mkdirSync, openSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { ActionOp } from "../../protocol/requests.ts";
import type { Delivery, Outcome } from "../../protocol/results.ts";
import { fileFault } from "../../system/failures.ts";

const DAY_MS = 86_400_000;
/** With less, SQLite fits some writes into space that it has already, and fails on others. */
const LEAST_FREE_BYTES = 1024 * 1024;
const BUSY_MS = 2_000;
const READ_ONLY = constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI;
const ERASE_FREE_SPACE = "VACUUM";

/** Step N takes a journal from version N to N + 1. A step that has been released never changes. */
const MIGRATIONS = [
  `CREATE TABLE secret (key BLOB NOT NULL);
   INSERT INTO secret VALUES (randomblob(32));
   CREATE TABLE entries (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     time INTEGER NOT NULL,
     op TEXT NOT NULL,
     app TEXT,
     bundle_id TEXT,
     pid INTEGER,
     target TEXT,
     once TEXT,
     exact_hash TEXT,
     described_hash TEXT,
     snapshot TEXT,
     host_pid INTEGER NOT NULL,
     deadline INTEGER NOT NULL,
     intended INTEGER NOT NULL DEFAULT 0,
     outcome TEXT,
     delivery TEXT,
     verified INTEGER,
     error_code TEXT
   );
   CREATE INDEX entries_by_time ON entries (time);
   CREATE INDEX entries_by_key ON entries (once) WHERE once IS NOT NULL;`,
  // Format 1 hashed typed text and counted typed keys, and did not record which of them were a password.
  `UPDATE entries SET exact_hash = NULL, described_hash = NULL
     WHERE op IN ('type', 'insert', 'set', 'select', 'key');
   UPDATE entries SET target = '(text)' WHERE op = 'key' AND target LIKE '%(character)%';
   ALTER TABLE entries ADD COLUMN started TEXT;
   ALTER TABLE entries ADD COLUMN sent INTEGER;`,
  ERASE_FREE_SPACE,
  "ALTER TABLE entries ADD COLUMN repeatable INTEGER NOT NULL DEFAULT 0",
];

export interface Row {
  id?: number;
  time: number;
  op: ActionOp;
  app: string | null;
  bundle_id: string | null;
  pid: number | null;
  /** With `pid`, names the app's process. */
  started?: string | null;
  target: string | null;
  once: string | null;
  exact_hash: string | null;
  described_hash: string | null;
  snapshot: string | null;
  host_pid: number;
  deadline: number;
  /** 1 from just before input may be sent. Until then the entry only reserves its key. */
  intended: 0 | 1;
  /** 1 while its input could be sent again without harm. It then holds its key only while it is under way. */
  repeatable?: 0 | 1;
  /** When it became intended. */
  sent?: number | null;
  outcome: Outcome | null;
  delivery: Delivery | null;
  verified: 0 | 1 | null;
  error_code: string | null;
}

/** One journal on the disk, which several hosts may share. It is opened at its first use. */
export class JournalFile {
  private opened?: { database: Database; inode?: number; prunedAt: number };

  constructor(readonly path: string) {}

  /** Adds the row, or replaces it if it has an id. With `durable` it is on the disk when this returns. */
  save(row: Row, { durable }: { durable: boolean }): number {
    return this.use((database) => {
      database.query(`PRAGMA synchronous = ${durable ? "FULL" : "NORMAL"}`).run();
      return write(database, row);
    });
  }

  /** Saves the row, unless its key has an entry for which `holdsKey` is true: that one is returned. */
  reserve(row: Row, holdsKey: (earlier: Row) => boolean): Row | undefined {
    return this.use((database) =>
      database
        .transaction(() => {
          const sql = "SELECT * FROM entries WHERE once = ? AND outcome IS NOT 'refused' ORDER BY id DESC";
          const earlier = database.query<Row, [string | null]>(sql).all(row.once).find(holdsKey);
          if (!earlier) row.id = write(database, row);
          return earlier;
        })
        .immediate(),
    );
  }

  /** Keyed, so that hashes made elsewhere say nothing about what was typed. */
  hash(text: string): string {
    const key = this.use((database) => firstValue(database, "SELECT key FROM secret") as Uint8Array);
    return new Bun.CryptoHasher("sha256", key).update(text).digest("hex");
  }

  /** Proves that an action's intent could be written now. */
  tryWrite(): void {
    this.use((database) => {
      const { bavail, bsize } = statfsSync(this.path);
      if (bavail * bsize < LEAST_FREE_BYTES) throw new Error("its disk is full");
      database.run("PRAGMA synchronous = FULL");
      const sql = "INSERT INTO entries (id, time, op, host_pid, deadline) VALUES (-1, 0, 'click', 0, 0)";
      database.transaction(() => database.run(`${sql}; DELETE FROM entries WHERE id = -1`)).immediate();
    });
  }

  /** As `use`, for work that writes nothing, and so also on a disk that is full or read-only. */
  read<T>(work: (database: Database) => T): T {
    try {
      return this.use(work);
    } catch (error) {
      // Without a write-ahead log SQLite would have to create one, unless it is told that nothing changes.
      const options = existsSync(`${this.path}-wal`) ? "" : "?immutable=1";
      try {
        using database = new Database(`${pathToFileURL(this.path)}${options}`, READ_ONLY);
        checkWhole(database);
        versionOf(database);
        return work(database);
      } catch {
        throw error;
      }
    }
  }

  close(): void {
    this.opened?.database.close();
    this.opened = undefined;
  }

  use<T>(work: (database: Database) => T): T {
    const file = this.path;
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
        `The journal ${file} cannot be used: ${fileFault(error)}.`,
        "No action is sent without it. Correct that, or move the file away, which forgets the keys of --once.",
      );
    }
  }
}

function write(database: Database, row: Row): number {
  const values = { ...row, id: row.id ?? null };
  const names = Object.keys(values);
  const sql = `INSERT OR REPLACE INTO entries (${names}) VALUES (${names.map((name) => `$${name}`)})`;
  return Number(database.query(sql).run(values).lastInsertRowid);
}

/** Writes nothing to a file that is damaged, newer, or some other program's. */
function openDatabase(file: string): Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  const database = new Database(file, { strict: true });
  try {
    database.run(`PRAGMA busy_timeout = ${BUSY_MS}`);
    checkWhole(database);
    while (versionOf(database) < MIGRATIONS.length) migrate(database);
    database.run("PRAGMA journal_mode = WAL");
    // A Mac's plain fsync does not reach the disk.
    database.run("PRAGMA fullfsync = ON");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Takes the next step, unless another host takes it first. */
function migrate(database: Database): void {
  const version = versionOf(database);
  const step = MIGRATIONS[version] ?? "";
  if (step === ERASE_FREE_SPACE) {
    // Deleted rows linger in free pages and in the write-ahead log. Neither is cleared inside a transaction.
    database.run(step);
    if (firstValue(database, "PRAGMA wal_checkpoint(TRUNCATE)"))
      throw new Error("another program is using it");
  }
  database
    .transaction(() => {
      if (versionOf(database) !== version) return;
      if (version === 0 && firstValue(database, "SELECT count(*) FROM sqlite_master") !== 0) {
        throw new Error("it is another program's database");
      }
      if (step !== ERASE_FREE_SPACE) database.run(step);
      database.run(`PRAGMA user_version = ${version + 1}`);
    })
    .immediate();
}

function checkWhole(database: Database): void {
  if (firstValue(database, "PRAGMA quick_check(1)") !== "ok") throw new Error("it is damaged");
}

function versionOf(database: Database): number {
  const version = Number(firstValue(database, "PRAGMA user_version"));
  if (version > MIGRATIONS.length) throw new Error(`it needs a newer version of desktop (format ${version})`);
  return version;
}

function firstValue(database: Database, sql: string): unknown {
  return database.query(sql).values()[0]?.[0];
}
