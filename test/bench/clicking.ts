import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ours } from "./contenders.ts";
import { atLeast } from "./report.ts";
import { alternate, check, median, timing } from "./rounds.ts";
import { timeStages } from "./stages.ts";

const LABEL = "checkbutton";
const TARGET = `checkbox "${LABEL}" [nth=2]`;
/** Lets the box finish its animation. */
const REDRAW_MS = 300;
/** On a busy machine its default second may end before it reaches the box. */
const WHOLE_TREE = { include_screenshot: false, timeout_ms: 10_000 };

/** Both tools flip the same check box of gtk3-widget-factory, and every click must show in a later read. */
export async function timeClicks(bench, scene) {
  const { desktop, cua, report, rounds } = bench;
  const window = await cua.windowOf(scene.pid);
  const file = join(desktop.folder, "snap.json");
  const find = () => JSON.parse(ours(desktop, ["find", TARGET, "--app", scene.app]).text).ui_elements[0];

  const flipping = (click) => async () => {
    const box = find();
    await Bun.sleep(REDRAW_MS);
    const run = await click(box);
    check(find().is_checked !== box.is_checked, "a click did not arrive");
    return run;
  };
  const runs = await alternate(rounds, {
    snap: flipping(() => {
      writeFileSync(file, ours(desktop, ["observe", scene.app]).text);
      return ours(desktop, ["click", TARGET, "--snap", file]);
    }),
    selector: flipping(() => ours(desktop, ["click", TARGET, "--app", scene.app])),
    cua: flipping(async ({ bounds }) => {
      const observed = await cua.call("get_window_state", { ...window, ...WHOLE_TREE });
      const { element_token } = observed.data.elements.find(
        ({ label, frame }) => label === LABEL && frame.y === bounds.y,
      );
      const { ms } = await cua.call("click", { ...window, element_token });
      return { ms, withObserve: { ms: ms + observed.ms } };
    }),
  });
  const add = (work, own, theirs, target) =>
    report.add("Against cua-driver", {
      work,
      desktop: timing(own),
      "cua-driver": timing(theirs),
      ...atLeast(median(theirs) / median(own), target),
    });
  add("`click --snap`", runs.snap, runs.cua, 10);
  const both = runs.cua.map(({ withObserve }) => withObserve);
  add("`click --app` by selector, against its observe plus click", runs.selector, both, 12);

  const click = { op: "click", selector: TARGET };
  await timeStages(bench, "`click --snap`", scene.pid, async (ask) => {
    await Bun.sleep(REDRAW_MS);
    return { ...click, snapshot: (await ask({ op: "observe", app: scene.app })).snapshot_id };
  });
  await timeStages(bench, "`click --app` by selector", scene.pid, async () => {
    await Bun.sleep(REDRAW_MS);
    return { ...click, app: scene.app };
  });
}
