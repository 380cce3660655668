import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TestDesktop, until } from "../../support/desktop.ts";
import { JOBS } from "./job.ts";

const BOOKS = `<?xml version="1.0"?>
<homebank v="1.4" d="050602">
<properties title="Books" curr="1"/>
<cur key="1" flags="0" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2" rate="0" mdate="0"/>
<account key="1" pos="1" type="1" curr="1" name="Bank" initial="0" minimum="0" maximum="0"/>
<account key="2" pos="2" type="2" curr="1" name="Wallet" initial="0" minimum="0" maximum="0"/>
</homebank>
`;
/** As the saved file numbers them. */
const PAYMENTS = { "Credit card": 1, Cash: 3, "Debit card": 6 };
const DAY_OF_2026_03_01 = 739_676;

const RECORDS = Array.from({ length: 30 }, (_, index) => ({
  id: `t${index + 1}`,
  Date: `03/${String(index + 1).padStart(2, "0")}/26`,
  Amount: -(index + 1.25),
  Account: index % 2 ? "Wallet" : "Bank",
  Payment: Object.keys(PAYMENTS)[index % 3],
  [index % 4 ? "None" : "Cleared"]: true,
  Memo: `Café №${index + 1}`,
}));

const asSaved = (record, index) => ({
  date: String(DAY_OF_2026_03_01 + index),
  amount: String(record.Amount),
  account: record.Account === "Bank" ? "1" : "2",
  paymode: String(PAYMENTS[record.Payment]),
  st: record.Cleared ? "1" : undefined,
  wording: record.Memo,
});

function savedIn(file) {
  const entries = [...readFileSync(file, "utf8").matchAll(/<ope (.*)\/>/g)].map(([, attributes]) =>
    Object.fromEntries([...attributes.matchAll(/(\w+)="(.*?)"/g)].map(([, name, value]) => [name, value])),
  );
  return entries
    .map(({ date, amount, account, paymode, st, wording }) => ({
      date,
      amount,
      account,
      paymode,
      st,
      wording,
    }))
    .sort((a, b) => a.date - b.date);
}

test.each([
  ["the script", false],
  ["the script and the host", true],
])(
  "HomeBank saves each of 30 records once, with %s killed three times",
  async (_, killsHost) => {
    const desktop = await new TestDesktop().open({ allow: ["homebank"] });
    try {
      const [books, rows] = [desktop.path("books.xhb"), desktop.path("rows.json")];
      writeFileSync(books, BOOKS);
      await desktop.launch(["homebank", books]);
      await desktop.json(["menu", "HomeBank", "Transactions", "Add", "--timeout", "30s"]);

      const inDoubt = [];
      /** Gives the job once it has gone through `count` records, and runs it anew past one that is in doubt. */
      const runUpTo = async (count) => {
        const todo = RECORDS.filter(({ id }) => !inDoubt.includes(id));
        writeFileSync(rows, JSON.stringify(todo));
        const job = desktop.spawn([join(JOBS, "homebank.sh"), rows]);
        const hasEnded = () => Bun.peek.status(job.exited) !== "pending";
        await until(() => hasEnded() || job.lines.length >= count, `${count} records`, 300_000);
        const code = hasEnded() ? await job.exited : 0;
        if (code === 0) return job;
        const [, key] = await until(
          () => /The key "(\w+)"/.exec(job.errors.join()),
          "the key that is in doubt",
          2_000,
        ).catch(() => Promise.reject(new Error(job.errors.join("\n"))));
        expect([code, killsHost]).toEqual([4, true]);
        inDoubt.push(key);
        return runUpTo(count);
      };

      for (const [count, share] of [
        [5, 0.3],
        [13, 0.6],
        [22, 0.9],
      ]) {
        const job = await runUpTo(count);
        const { pid } = await desktop.json(["host", "status"]);
        // The kill comes that share of the way into a record, going by how long the one before it took.
        const [began, printed] = [performance.now(), job.lines.length];
        await until(() => job.lines.length > printed, "the next record");
        await Bun.sleep((performance.now() - began) * share);
        if (killsHost) process.kill(pid, "SIGKILL");
        await job.stop();
      }
      await runUpTo(Infinity);

      await desktop.json(["click", "Close", "--app", "HomeBank"]);
      await desktop.json(["click", 'button "Save"', "--app", "HomeBank"]);
      const saved = await until(() => savedIn(books).length > 0 && savedIn(books), "the saved file");
      // A record that was named as in doubt may be missing. Every other one is there, and none twice.
      const isMissing = ({ id, Memo }) =>
        inDoubt.includes(id) && !saved.some(({ wording }) => wording === Memo);
      expect(saved).toEqual(RECORDS.map(asSaved).filter((_, index) => !isMissing(RECORDS[index])));
      console.log(`${saved.length} records saved; named as in doubt: ${inDoubt.join(", ") || "none"}`);
    } finally {
      await desktop.close();
    }
  },
  900_000,
);
