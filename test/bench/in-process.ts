import { startCounter } from "../faults/counter.ts";
import { inProcess, startXa11y } from "./contenders.ts";
import { changeOf } from "./observing.ts";
import { atLeast } from "./report.ts";
import { alternate, check, median, timing } from "./rounds.ts";
import { table } from "./scenes.ts";
import { timeStages } from "./stages.ts";

function add(report, work, peer, { ours, theirs }, target) {
  report.add("In a running process", {
    work,
    peer,
    "`createDesktop`": timing(ours),
    "the peer": timing(theirs),
    ...atLeast(median(theirs) / median(ours), target),
  });
}

export async function timeObserveInProcess(bench, scene, work, target) {
  const { desktop, cua, report, rounds } = bench;
  const [ask, window] = [inProcess(desktop), await cua.windowOf(scene.pid)];
  const contenders = {
    async ours(mark) {
      const run = await ask({ op: "observe", app: scene.app });
      check(JSON.stringify(run.data).includes(mark), `observe missed the change to ${scene.app}`);
      return run;
    },
    theirs: () => cua.call("get_window_state", { ...window, include_screenshot: false }),
  };
  add(report, `observe ${work}`, "cua-driver", await alternate(rounds, contenders, changeOf(scene)), target);
  const observe = () => changeOf(scene)().then(() => ({ op: "observe", app: scene.app }));
  await timeStages(bench, `\`observe\` ${work}`, scene.pid, observe);
}

export async function timeAgainstXa11y(bench) {
  const { desktop, report, rounds } = bench;
  const [ask, xa11y] = [inProcess(desktop), startXa11y(desktop)];

  const counter = await startCounter(desktop, "counter-gtk3");
  const pressing = (press) => async () => {
    const run = await press();
    await counter.tell("sync");
    check(counter.arrivals.splice(0).length === 1, "a press did not arrive once");
    return run;
  };
  // Otherwise the library also takes a snapshot and a screenshot, which xa11y does not.
  const click = { op: "click", app: counter.name, selector: 'button "Pay"', observe: false };
  const work = "press a button in a small window";
  try {
    const presses = await alternate(5 * rounds, {
      ours: pressing(() => ask(click)),
      theirs: pressing(() => xa11y.call("press", { pid: counter.pid, selector: 'button[name="Pay"]' })),
    });
    add(report, work, "xa11y", presses, 1.5);
    await timeStages({ ...bench, rounds: 5 * rounds }, work, counter.pid, () =>
      counter.tell("sync").then(() => click),
    );
  } finally {
    await counter.stop();
  }

  const page = await table(desktop, 1_000);
  const once = (count, run) => {
    check(count === 1, "a search did not find its one button");
    return run;
  };
  const finds = await alternate(Math.min(rounds, 7), {
    ours: () =>
      ask({ op: "find", app: page.app, selector: 'button "Open 1000"' }).then((run) =>
        once(run.data.element_count, run),
      ),
    theirs: () =>
      xa11y
        .call("elements", { pid: page.pid, selector: 'button[name="Open 1000"]' })
        .then((run) => once(run.count, run)),
  }).finally(() => Promise.all([page.stop(), xa11y.stop()]));
  add(report, "find a button after 1,000 rows", "xa11y", finds, 10);
}
