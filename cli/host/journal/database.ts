import { Database } from "bun:sqlite";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";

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
];

const BUSY_MS = 2_000;

/** Writes nothing to a file that is damaged, newer, or some other program's. */
export function openDatabase(file: string): Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  const database = new Database(file, { strict: true });
  try {
    database.run(`PRAGMA busy_timeout = ${BUSY_MS}`);
    const damage = firstValue(database, "PRAGMA quick_check(1)");
    if (damage !== "ok") throw new Error("it is damaged");
    if (versionOf(database) < MIGRATIONS.length) database.transaction(migrate).immediate(database);
    database.run("PRAGMA journal_mode = WAL");
    // A Mac's plain fsync does not reach the disk.
    database.run("PRAGMA fullfsync = ON");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function migrate(database: Database): void {
  const version = versionOf(database);
  if (version === 0 && firstValue(database, "SELECT count(*) FROM sqlite_master") !== 0) {
    throw new Error("it is another program's database");
  }
  for (const step of MIGRATIONS.slice(version)) database.run(step);
  database.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
}

export function versionOf(database: Database): number {
  const version = Number(firstValue(database, "PRAGMA user_version"));
  if (version > MIGRATIONS.length) throw new Error(`a newer version of desktop wrote it (format ${version})`);
  return version;
}

export function firstValue(database: Database, sql: string): unknown {
  return database.query(sql).values()[0]?.[0];
}
