import { openLinuxDriver } from "../../cli/drivers/linux/index.ts";
import { createHost } from "../../cli/host/host.ts";
import { JournalFile } from "../../cli/host/journal/file.ts";
import { cpuMs } from "./contenders.ts";
import { alternate, check, figure, median } from "./rounds.ts";

const STAGES = ["app and window", "tree", "journal", "check", "send", "read back"];
/** A request that is under way: the stage that it is in, and the time that each has taken. */
let timed;

function enter(stage) {
  if (!timed || STAGES.indexOf(stage) < STAGES.indexOf(timed.stage)) return;
  const now = performance.now();
  timed.run[timed.stage] = (timed.run[timed.stage] ?? 0) + now - timed.since;
  Object.assign(timed, { stage, since: now });
}

function withStages(driver) {
  return {
    ...driver,
    readingAhead: (likely) => withStages(driver.readingAhead(likely)),
    tree(query) {
      enter("tree");
      return driver.tree(query);
    },
    perform(request) {
      enter("send");
      return driver.perform(request).then(() => enter("read back"));
    },
  };
}

const { save } = JournalFile.prototype;
JournalFile.prototype.save = function (row, options) {
  if (options.durable) enter("journal");
  const id = save.call(this, row, options);
  if (options.durable) enter("check");
  return id;
};

/** Times the stages of a request, on a host in this process. `prepare` gets a function that asks it, and gives the request. */
export async function timeStages({ desktop, report, rounds }, work, pid, prepare) {
  const leave = desktop.enter();
  const driver = await openLinuxDriver();
  const host = createHost({ driver: withStages(driver), socket: desktop.path("unused") });
  const ask = (request) =>
    new Promise((resolve) => {
      const channel = host.accept((line) => "reply" in JSON.parse(line) && resolve(JSON.parse(line).reply));
      channel.receive(JSON.stringify({ id: 1, request }));
    });
  async function inStages(request) {
    const [run, began, cpuBefore] = [{}, performance.now(), cpuMs(pid)];
    timed = { run, stage: STAGES[0], since: began };
    const { error } = await ask(request);
    enter(STAGES.at(-1));
    timed = undefined;
    check(!error, `${work} failed: ${error?.message}`);
    return { ...run, ms: performance.now() - began, appMs: cpuMs(pid) - cpuBefore };
  }
  try {
    const { inStages: runs } = await alternate(rounds, { inStages }, () => prepare(ask));
    const stages = STAGES.map((stage) => [stage, stage in runs[0] ? figure(median(runs, stage)) : ""]);
    report.add("Where the time goes", {
      work,
      ...Object.fromEntries(stages),
      "in all": figure(median(runs)),
      "app's CPU": figure(median(runs, "appMs")),
    });
  } finally {
    await host.drain();
    await driver.close();
    leave();
  }
}
