import { ours } from "./contenders.ts";
import { changeOf, observeFresh } from "./observing.ts";
import { atMost } from "./report.ts";
import { alternate, check, median, timing } from "./rounds.ts";
import { table } from "./scenes.ts";

const SIZES = [500, 5_000];
/** Reading every row takes seconds. */
const MOST_ROUNDS = 5;
const TARGETS = { observe: 2, find: 12, read: 12 };

async function timeTable(desktop, rows, rounds) {
  const scene = await table(desktop, rows);
  const where = ["--app", scene.app, "--timeout", "120s"];
  const runs = await alternate(
    rounds,
    {
      observe: (mark) => observeFresh(desktop, scene, mark),
      find: () => ours(desktop, ["find", `button "Open ${rows}"`, ...where]),
      read() {
        const run = ours(desktop, ["read", 'table "Items"', ...where]);
        check(run.text.trimEnd().split("\n").length === rows, "read lost rows");
        return run;
      },
    },
    changeOf(scene),
  ).finally(scene.stop);
  return runs;
}

export async function timeScaling({ desktop, report, rounds }) {
  const bySize = [];
  for (const rows of SIZES) bySize.push(await timeTable(desktop, rows, Math.min(rounds, MOST_ROUNDS)));
  for (const [command, target] of Object.entries(TARGETS)) {
    const [few, many] = bySize.map((runs) => runs[command]);
    report.add("With ten times the rows", {
      command: `\`${command}\``,
      "500 rows": timing(few),
      "5,000 rows": timing(many),
      ...atMost(median(many) / median(few), target),
    });
  }
}
