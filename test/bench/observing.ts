import { statSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../support/processes.ts";
import { callsToObserve } from "./calls.ts";
import { ours, pyatspi, withOwnHost } from "./contenders.ts";
import { atLeast, atMost } from "./report.ts";
import { alternate, check, figure, median, timing } from "./rounds.ts";
import { IS_MAC } from "./scenes.ts";

/** Lets the app draw a change, so that no contender is charged for that. */
const REDRAW_MS = 300;
let marks = 0;

/** Gives a function that changes the window and returns the text that a fresh answer must hold. */
export const changeOf = (scene) => async () => {
  const mark = `Mark${++marks}x`;
  await scene.show(mark);
  await Bun.sleep(REDRAW_MS);
  return mark;
};

export function observeFresh(desktop, scene, mark, flags = []) {
  const run = ours(desktop, ["observe", scene.app, "--json", ...flags], scene.pid);
  const snapshot = JSON.parse(run.text);
  check(run.text.includes(mark), `observe missed the change to ${scene.app}`);
  check(!snapshot.truncated, `observe cut ${scene.app} short`);
  return { ...run, elements: snapshot.element_count };
}

export async function timeObserve({ desktop, cua, report, rounds }, scene, work, target) {
  const window = await cua.windowOf(scene.pid);
  const newHost = IS_MAC ? undefined : withOwnHost(BINARY, desktop, "new-host", scene.app);
  const first = () => {
    newHost(["apps"]);
    const run = newHost(["observe", scene.app, "--json"]);
    newHost(["host", "stop"]);
    return run;
  };
  const runs = await alternate(
    rounds,
    {
      ours: (mark) => observeFresh(desktop, scene, mark),
      ...(newHost && { first }),
      cua: async (mark) => {
        const run = await cua.call("get_window_state", { ...window, include_screenshot: false });
        return { ...run, isFresh: run.text.includes(mark), elements: run.data.element_count };
      },
      ...(!IS_MAC && { pyatspi: () => pyatspi(desktop, scene.pid) }),
    },
    changeOf(scene),
  );
  report.add("Against cua-driver", {
    work: `\`observe\` ${work}`,
    desktop: timing(runs.ours),
    "cua-driver": timing(runs.cua),
    ...atLeast(median(runs.cua) / median(runs.ours), target),
    "first time": runs.first && timing(runs.first),
    pyatspi: runs.pyatspi && timing(runs.pyatspi),
  });
  const cost = IS_MAC ? undefined : await callsToObserve(desktop, scene.pid);
  const outOfAll = (test) => `${runs.cua.filter(test).length} of ${rounds}`;
  report.add("What an observation costs", {
    window: work,
    "elements listed": median(runs.ours, "elements"),
    "objects read": cost?.nodes,
    "calls per object": cost && figure(cost.calls / cost.nodes),
    "app's CPU, ms": figure(median(runs.ours, "appMs")),
    "our share of the time":
      cost && `${Math.round(100 - (100 * median(runs.ours, "appMs")) / median(runs.ours))}%`,
    "cua-driver's elements": median(runs.cua, "elements"),
    "cua-driver cut short": outOfAll(({ data }) => data.truncated),
    "cua-driver saw the change": outOfAll(({ isFresh }) => isFresh),
  });
}

export async function timeScreenshot({ desktop, cua, report, rounds }, scene, work, target) {
  const window = await cua.windowOf(scene.pid);
  const file = join(desktop.folder, "shot.png");
  const runs = await alternate(
    rounds,
    {
      ours(mark) {
        const began = Date.now();
        const run = observeFresh(desktop, scene, mark, ["--screenshot", file]);
        check(statSync(file).mtimeMs >= began - 10, "observe saved no picture");
        return run;
      },
      async cua() {
        const run = await cua.call("get_window_state", { ...window, include_screenshot: true });
        check(run.images === 1 && !run.data.truncated, "cua-driver gave no picture, or no whole tree");
        return run;
      },
    },
    changeOf(scene),
  );
  report.add("Against cua-driver", {
    work: `\`observe --screenshot\` ${work}`,
    desktop: timing(runs.ours),
    "cua-driver": timing(runs.cua),
    ...atLeast(median(runs.cua) / median(runs.ours), target),
  });
}

export async function weighOutline({ desktop, cua, report }, scene, work) {
  const window = await cua.windowOf(scene.pid);
  const theirs = await cua.call("get_window_state", { ...window, include_screenshot: false });
  const outline = ours(desktop, ["observe", scene.app, "--text"]).text;
  const { ui_elements } = JSON.parse(ours(desktop, ["observe", scene.app, "--json"]).text);
  // cua-driver also lists the contents of closed popovers, which have no place on the screen.
  const controls = theirs.data.elements.filter(({ frame, actions }) => frame && actions?.length > 0);
  const isListed = ({ frame }) =>
    ui_elements.some(
      ({ bounds }) =>
        bounds &&
        contains(bounds, frame.x + frame.w / 2, frame.y + frame.h / 2) &&
        bounds.height <= frame.h + 2,
    );
  const missing = controls.filter((control) => !isListed(control));
  const [ourBytes, theirBytes] = [outline, theirs.text].map((text) => Buffer.byteLength(text));
  report.add("Size", {
    what: `the outline of ${work}, which lists ${controls.length - missing.length} of the ${controls.length} controls that cua-driver places on the screen`,
    desktop: `${ourBytes.toLocaleString("en")} bytes`,
    "cua-driver": `${theirBytes.toLocaleString("en")} bytes`,
    ...atMost(ourBytes / theirBytes, 0.5),
  });
}

function contains({ x, y, width, height }, atX, atY) {
  return atX >= x && atX <= x + width && atY >= y && atY <= y + height;
}
