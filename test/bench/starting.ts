import { emptyProgram, ours, timeProcess } from "./contenders.ts";
import { atMost } from "./report.ts";
import { alternate, check, median, timing } from "./rounds.ts";

export async function timeStarts({ desktop, report, rounds }, scene) {
  const empty = await emptyProgram(desktop);
  const apps = () => {
    const run = ours(desktop, ["apps", "--json"]);
    const isListed = JSON.parse(run.text).apps.some(({ pid }) => pid === scene.pid);
    check(isListed, `apps missed ${scene.app}`);
    return run;
  };
  const add = (work, runs, target) =>
    report.add("Against an empty compiled Bun program", {
      work,
      desktop: timing(runs.apps),
      "empty program": timing(runs.empty),
      ...atMost(median(runs.apps) / median(runs.empty), target),
    });
  const stopHost = () => ours(desktop, ["host", "stop"]);
  add("the first command, which starts the host", await alternate(rounds, { apps, empty }, stopHost), 30);
  add("`apps --json`", await alternate(5 * rounds, { apps, empty }), 3);
}

const MEMORY_TARGET_MB = 120;
/** The host collects its garbage once it is quiet. */
const IDLE_MS = 2_000;

export async function weighHost({ desktop, report }) {
  const { pid } = JSON.parse(ours(desktop, ["host", "status", "--json"]).text);
  const add = (when) => {
    const megabytes = Number(timeProcess(["ps", "-o", "rss=", "-p", String(pid)], desktop).text) / 1024;
    report.add("Size", {
      what: `the host's resident memory ${when}`,
      desktop: `${Math.round(megabytes)} MB`,
      target: `under ${MEMORY_TARGET_MB} MB${megabytes < MEMORY_TARGET_MB ? "" : ", **missed**"}`,
    });
  };
  add("as the run ends");
  await Bun.sleep(IDLE_MS);
  add(`${IDLE_MS / 1000} s later`);
}
