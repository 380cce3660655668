import { Database } from "bun:sqlite";
import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Journal } from "../../../cli/host/journal/journal.ts";
import { completed, refused } from "../../../cli/protocol/outcomes.ts";

const scratch = mkdtempSync(join(tmpdir(), "journal-test-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const job = { poll: (_, look) => look() };

/** What a new journal stores of a request. Each has the same hash key, as if a guesser had read it. */
async function stored(request, { report, intoPassword }) {
  const folder = mkdtempSync(join(scratch, "one-"));
  const journal = new Journal(join(folder, "journal"));
  journal.forget("opens it");
  using database = new Database(join(folder, "journal"));
  database.run("UPDATE secret SET key = zeroblob(32)");
  const record = journal.begin({ request: { ...request, app: "Bank", once: "k" }, deadline: 0 });
  await record.replayOrReserve(job);
  record.intend({ target: request.chords?.map(() => "(character)").join(" ") });
  if (report) record.finish(report, { intoPassword });
  const row = database.query("SELECT target, exact_hash, described_hash FROM entries").get();
  const bytes = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
  journal.close();
  return { ...row, countsKeys: bytes.join().includes("(character)") };
}

const done = completed("type", "keyboard", true);
const ENTERING = {
  type: (text) => ({ op: "type", text }),
  insert: (text) => ({ op: "insert", text }),
  key: (text) => ({ op: "key", chords: [...text] }),
};

test.each(Object.keys(ENTERING))("%s stores the same for any password, however it ends", async (op) => {
  const both = (ending) => Promise.all(["4711", "123456"].map((pin) => stored(ENTERING[op](pin), ending)));
  const endings = [
    { report: done, intoPassword: true },
    { report: refused(op, { code: "ELEMENT_NOT_FOUND" }) },
    {},
  ];
  for (const ending of endings) {
    const [one, other] = await both(ending);
    expect(one).toEqual({ ...other, countsKeys: false });
  }
  const [one, other] = await both({ report: done, intoPassword: false });
  expect(one.exact_hash).not.toBe(other.exact_hash);
});
