import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { timeClicks } from "./clicking.ts";
import { startCua } from "./contenders.ts";
import { timeAgainstXa11y, timeObserveInProcess } from "./in-process.ts";
import { timeObserve, timeScreenshot, weighOutline } from "./observing.ts";
import { measureOcr } from "./ocr.ts";
import { Report } from "./report.ts";
import { timeScaling } from "./scaling.ts";
import { editor, IS_MAC, openDesktop, spreadsheet, table, tableIn, widgetFactory } from "./scenes.ts";
import { timeStarts, weighHost } from "./starting.ts";

/** Each scene gets a cua-driver of its own: one that has outlived an app can stall on the next. */
const inScene = (open, work) => async (bench) => {
  const scene = await open(bench.desktop);
  const cua = startCua(bench.desktop);
  await work({ ...bench, cua }, scene).finally(() => Promise.all([cua.stop(), scene.stop()]));
};

const FACTORY = "gtk3-widget-factory";
const longTable = (desktop) => table(desktop, 1_000);
const inEngine = (engine, name) =>
  inScene(
    (desktop) => tableIn(engine, desktop, 1_000),
    (bench, scene) => timeObserve(bench, scene, `${name}, 1,000-row table`),
  );

const LINUX_PARTS = {
  factory: inScene(widgetFactory, async (bench, scene) => {
    await weighOutline(bench, scene, FACTORY);
    await timeObserve(bench, scene, FACTORY, 10);
    await timeObserveInProcess(bench, scene, FACTORY, 12);
  }),
  editor: inScene(editor, async (bench, scene) => {
    await timeObserve(bench, scene, "Mousepad", 7);
    await timeObserveInProcess(bench, scene, "Mousepad", 15);
  }),
  table: inScene(longTable, (bench, scene) => timeObserve(bench, scene, "Chromium, 1,000-row table", 5)),
  firefox: inEngine("firefox", "Firefox"),
  webkit: inEngine("webkit", "WebKitGTK"),
  calc: inScene(spreadsheet, (bench, scene) => timeObserve(bench, scene, "Calc", 4)),
  screenshot: inScene(widgetFactory, (bench, scene) => timeScreenshot(bench, scene, FACTORY, 8)),
  click: inScene(widgetFactory, timeClicks),
  xa11y: timeAgainstXa11y,
  ocr: measureOcr,
};

const MAC_PARTS = {
  editor: inScene(editor, (bench, scene) => timeObserve(bench, scene, "TextEdit")),
  table: inScene(longTable, (bench, scene) => timeObserve(bench, scene, "Safari, 1,000-row table")),
  screenshot: inScene(editor, (bench, scene) => timeScreenshot(bench, scene, "TextEdit")),
};

// `start` comes first, so that one host lives through all the rest.
const PARTS = {
  start: inScene(editor, timeStarts),
  ...(IS_MAC ? MAC_PARTS : LINUX_PARTS),
  scaling: timeScaling,
};

function readCommandLine() {
  const options = { rounds: { type: "string", default: "21" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true, strict: false });
  const rounds = Number(values.rounds);
  const isValid =
    Object.keys(values).length === 1 && rounds >= 1 && positionals.every((name) => name in PARTS);
  if (isValid) return { rounds, names: positionals.length > 0 ? positionals : Object.keys(PARTS) };
  console.error(`Usage: scripts/bench [--rounds N] [${Object.keys(PARTS).join("|")}]...`);
  process.exit(2);
}

const { rounds, names } = readCommandLine();
const desktop = await openDesktop();
const bench = { desktop, rounds, report: new Report() };
try {
  for (const name of names) {
    console.error(`==> ${name}`);
    await PARTS[name](bench);
  }
  await weighHost(bench);
} finally {
  await desktop.close();
}
console.log(`${rounds} rounds on ${cpus().length} cores of ${cpus()[0].model}. Median (p95) in ms.`);
bench.report.print();
