import { ours, withOwnHost } from "./contenders.ts";
import { changeOf, observeFresh } from "./observing.ts";
import { atLeast, atMost } from "./report.ts";
import { alternate, check, median, timing } from "./rounds.ts";
import { IS_MAC, table } from "./scenes.ts";

/** Reading every row takes seconds. */
const MOST_ROUNDS = 5;
const TARGETS = { observe: 2, find: 12, read: 12 };

/** The commands on a table, for a function that runs and times one. */
function commandsOn(scene, rows, run) {
  const where = ["--app", scene.app, "--timeout", "120s"];
  let clicks = 0;
  return {
    find: () => run(["find", `button "Open ${rows}"`, ...where]),
    // Each time a row that is out of view.
    click: () => run(["click", `button "Open ${Math.ceil(rows * ((++clicks * 0.37) % 1))}"`, ...where]),
    read() {
      const read = run(["read", 'table "Items"', ...where]);
      check(read.text.trimEnd().split("\n").length === rows, "read lost rows");
      return read;
    },
  };
}

async function timeTable({ desktop, rounds }, rows, withRelease) {
  const scene = await table(desktop, rows);
  const { find, read, click } = commandsOn(scene, rows, (args) => ours(desktop, args));
  const observe = (mark) => observeFresh(desktop, scene, mark);
  const few = Math.min(rounds, rows > 10_000 ? 1 : MOST_ROUNDS);
  // On the longest page Chromium can take seconds to put a change in its tree.
  const change = async () => {
    const mark = await changeOf(scene)();
    ours(desktop, ["wait", `heading "${mark}"`, "--app", scene.app, "--timeout", "120s"]);
    return mark;
  };
  try {
    const runs = await alternate(few, { observe, find, read }, change);
    if (!withRelease) return runs;
    const release = withOwnHost(process.env.RELEASE_BIN, desktop, "release", scene.app);
    const old = commandsOn(scene, rows - 500, release);
    const oldRead = commandsOn(scene, rows, release).read;
    const against = await alternate(few, { click, read, oldClick: old.click, oldRead });
    release(["host", "stop"]);
    return { ...runs, against };
  } finally {
    await scene.stop();
  }
}

export async function timeScaling(bench) {
  const [small, large, largest] = [
    await timeTable(bench, 500),
    await timeTable(bench, 5_000, !IS_MAC),
    await timeTable(bench, 50_000),
  ];
  for (const [command, target] of Object.entries(TARGETS)) {
    bench.report.add("With ten times the rows", {
      command: `\`${command}\``,
      "500 rows": timing(small[command]),
      "5,000 rows": timing(large[command]),
      "50,000 rows": timing(largest[command]),
      ...atMost(
        Math.max(
          median(large[command]) / median(small[command]),
          median(largest[command]) / median(large[command]),
        ),
        target,
      ),
    });
  }
  const { click, read, oldClick, oldRead } = large.against ?? {};
  for (const [work, now, then] of click
    ? [
        ["`click` by role and label", click, oldClick],
        ["`read` of the table", read, oldRead],
      ]
    : []) {
    bench.report.add("Against 0.1.0, on 5,000 rows", {
      work,
      desktop: timing(now),
      "0.1.0": timing(then),
      ...atLeast(median(then) / median(now), 3),
    });
  }
}
