import { join } from "node:path";
import { contains, intersection, pointIn, union } from "../../cli/tree/geometry.ts";
import { mentions, withLabel } from "../../cli/tree/labels.ts";
import { startFixture } from "../fixtures/fixture.ts";
import { TestDesktop, until } from "../support/desktop.ts";
import { ours, timeProcess } from "./contenders.ts";
import { check, figure } from "./rounds.ts";

/** Compares what is read from the pixels of a window with what its tree says. docs/ocr.md has the method. */

const VIEWER = "show-picture.py";
/** The roles whose label is drawn inside their bounds. A field's stands beside it, as a `staticText`. */
const LABELLED = "button cell checkbox columnHeader link menu radioButton staticText tab".split(" ");
/** The buttons of these apps that show an icon and no text. */
// biome-ignore format: a list
const ICONS = [
  "Back", "Bookmark this tab", "Chromium", "Close", "Forward", "Maximize", "Menu", "Minimize", "New Tab", "Reload",
  "Tab search", "View site information",
];

export const LOOKS = ["light", "dark"].flatMap((theme) => [1, 2].map((scale) => ({ theme, scale })));

const environmentOf = ({ theme, scale }) => ({
  GTK_THEME: theme === "dark" ? "Adwaita:dark" : "Adwaita",
  QT_STYLE_OVERRIDE: theme === "dark" ? "Adwaita-Dark" : "Fusion",
  GDK_SCALE: String(scale),
  QT_SCALE_FACTOR: String(scale),
});

const program = (id, shows) => ({
  id,
  shows,
  start: (desktop, look) => desktop.spawn([id], { env: environmentOf(look) }),
});

const fixture = (toolkit, id) => ({
  id,
  shows: 'button "Press me"',
  start(desktop, look) {
    const dark = look.theme === "dark" ? ["--enable-features=WebContentsForceDark", "--force-dark-mode"] : [];
    return startFixture(toolkit, { env: { ...desktop.env, ...environmentOf(look) }, args: dark });
  },
});

export const APPS = {
  "gtk3-widget-factory": program("gtk3-widget-factory", "textField [focused]"),
  Galculator: program("galculator", 'button "7"'),
  "gtk3-demo": program("gtk3-demo", 'button "Run"'),
  "the GTK 4 fixture": fixture("gtk4", "fixture-gtk4"),
  "the Qt fixture": fixture("qt", "fixture-qt"),
  "the Chromium fixture": fixture("chromium", "chromium"),
};

/** A picture of the app's window, and the elements of its tree with their bounds in that picture. */
export async function photograph(desktop, { id, shows, start }, look) {
  const app = await start(desktop, look);
  try {
    await desktop.json(["wait", shows, "--app", id, "--timeout", "120s"]);
    const file = desktop.path("window.png");
    let [now, before] = [];
    await until(async () => {
      before = JSON.stringify(now?.ui_elements);
      now = await desktop.json(["observe", id, "--screenshot", file]);
      return JSON.stringify(now.ui_elements) === before;
    }, `${id} to be laid out`);
    return { file, title: now.window_title, elements: inPicture(now) };
  } finally {
    await app.stop();
  }
}

function inPicture({ ui_elements, coordinate_context }) {
  const [[x, y]] = coordinate_context.logical_bounds;
  return ui_elements
    .filter(({ bounds }) => bounds)
    .map((each) => ({ ...each, bounds: { ...each.bounds, x: each.bounds.x - x, y: each.bounds.y - y } }));
}

/** The labels that are drawn whole, each with the bounds of its control. */
function labelsOf(elements) {
  const parentOf = ({ parent }) => elements.find(({ id }) => id === parent);
  const isWhole = (bounds, around) =>
    !around ||
    (intersection(bounds, around.bounds)?.height === bounds.height && isWhole(bounds, parentOf(around)));
  const isAlone = (cell) =>
    elements.filter(({ parent, label }) => parent === cell.parent && label).length === 1;
  // The last row of a fixture's list, a label and a button, is cut off by a view that the tree leaves out.
  const lastRow = elements.findLastIndex(({ label }) => /^Row \d+$/.test(label));
  return elements
    .filter((_, index) => lastRow < 0 || (index !== lastRow && index !== lastRow + 1))
    .filter(({ role, label }) => label?.trim() && LABELLED.includes(role) && !ICONS.includes(label))
    .filter((each) => isWhole(each.bounds, parentOf(each)))
    .map((each) => {
      // GTK 3 places the cell of a tree further right than it draws it, so it gets the width of its tree.
      const { x, width } = (each.role === "cell" && isAlone(each) ? parentOf(parentOf(each)) : each).bounds;
      return { label: each.label.trim(), bounds: { ...each.bounds, x, width } };
    });
}

/** Sorts the tree's labels into found and missed, and gives the readings that would lead a click astray. */
export function judge({ title, elements }, readings) {
  const labels = labelsOf(elements);
  const usable = readings.filter(({ is_doubtful }) => !is_doubtful);
  const isOn = (reading, { bounds }) => contains(bounds, pointIn(reading.bounds));
  const missed = labels.filter(
    (each) => !usable.some((read) => read.label === each.label && isOn(read, each)),
  );
  const isShownAt = (reading, text) =>
    mentions(title, text) ||
    [...labels, ...elements].some(
      (each) => isOn(reading, each) && mentions(`${each.label ?? ""} ${each.value ?? ""}`, text),
    );
  const wrong = [...new Set(labels.map(({ label }) => label))].flatMap((wanted) =>
    withLabel(usable, wanted, ({ label }) => [label]).filter((reading) => !isShownAt(reading, wanted)),
  );
  return { labels: labels.length, missed, wrong };
}

/** The picture is shown by an app that has no tree, and read by a host that has seen nothing yet. */
async function readByUs(desktop, file) {
  const viewer = desktop.spawn(["/usr/bin/python3", join(import.meta.dir, VIEWER), file]);
  try {
    ours(desktop, ["host", "stop"]);
    ours(desktop, ["wait", "window", "--app", VIEWER, "--timeout", "60s"]);
    await until(() => viewer.lines.includes("drawn"), "the picture to be drawn");
    const [first, again] = [1, 2].map(() => ours(desktop, ["observe", VIEWER, "--json"]));
    const { coordinate_context } = await desktop.json(["observe", VIEWER, "--screenshot", "shown.png"]);
    const readings = inPicture({ ...JSON.parse(first.text), coordinate_context });
    check(
      readings.length > 0 && readings.every(({ is_ocr }) => is_ocr),
      "the picture was not read from pixels",
    );
    return { readings, ms: first.ms, againMs: again.ms };
  } finally {
    await viewer.stop();
  }
}

/** Every run of words on one of its lines counts as a reading, as if it had been grouped without a fault. */
function readByTesseract({ env, folder }, file) {
  const command = ["tesseract", file, "stdout", "--psm", "11", "tsv"];
  const { ms, text } = timeProcess(command, { env: { ...env, OMP_THREAD_LIMIT: "1" }, folder });
  const words = text
    .split("\n")
    .map((row) => row.split("\t"))
    .filter(([level]) => level === "5")
    .map((row) => {
      const [x, y, width, height] = row.slice(6, 10).map(Number);
      return { line: String(row.slice(2, 5)), text: row[11], box: { x, y, width, height } };
    });
  const runs = [...Map.groupBy(words, ({ line }) => line).values()].flatMap((line) =>
    line.flatMap((_, from) => line.slice(from).map((_, more) => line.slice(from, from + more + 1))),
  );
  const readings = runs.map((run) => ({
    label: run.map(({ text }) => text).join(" "),
    bounds: union(run.map(({ box }) => box)),
  }));
  return { readings, ms };
}

function summaryOf(results) {
  const sum = (pick) => results.reduce((total, each) => total + pick(each), 0);
  const mean = (pick) => figure(sum(pick) / results.length);
  const labels = sum(({ us }) => us.labels);
  const share = (who) => `${(100 - (100 * sum((each) => each[who].missed.length)) / labels).toFixed(1)}%`;
  return {
    labels,
    found: share("us"),
    "wrong control": sum(({ us }) => us.wrong.length),
    "`tesseract` finds": share("plain"),
    "first read": mean(({ us }) => us.ms),
    "read again": mean(({ us }) => us.againMs),
    "`tesseract`": mean(({ plain }) => plain.ms),
    ratio: `${(sum(({ plain }) => plain.ms) / sum(({ us }) => us.ms)).toFixed(2)}×`,
  };
}

export async function measureOcr({ report }) {
  const allow = [VIEWER, ...Object.values(APPS).map(({ id }) => id)];
  const desktop = await new TestDesktop().open({ size: "2880x1800", allow });
  const results = [];
  try {
    for (const [name, app] of Object.entries(APPS)) {
      for (const look of LOOKS) {
        const picture = await photograph(desktop, app, look);
        const judged = (read) => ({ ...read, ...judge(picture, read.readings) });
        const us = judged(await readByUs(desktop, picture.file));
        const plain = judged(readByTesseract(desktop, picture.file));
        results.push({ name, look: `${look.theme}, ${look.scale}×`, us, plain });
        const spell = (some) => JSON.stringify(some.map(({ label }) => label));
        console.error(
          `    ${name}, ${results.at(-1).look}: missed ${spell(us.missed)}, wrong ${spell(us.wrong)}`,
        );
      }
    }
  } finally {
    await desktop.close();
  }
  const groups = ["name", "look"].flatMap((key) => [...Map.groupBy(results, (each) => each[key])]);
  for (const [windows, some] of [...groups, ["all", results]])
    report.add("Text read from pixels", { windows, ...summaryOf(some) });
}
