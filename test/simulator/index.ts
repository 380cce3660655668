import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { until } from "../support/until.ts";
import { LAYOUTS } from "./layouts.ts";

export * from "./apps.ts";
export * from "./elements.ts";
export { LAYOUTS };

const everything = (thing) => [thing, ...(thing.children ?? []).flatMap(everything)];

function install(app, folder) {
  app.path = join(folder, "Applications", `${app.AXTitle}.app`);
  const info = {
    CFBundleIdentifier: app.bundleId,
    CFBundleName: app.AXTitle,
    CFBundleExecutable: app.AXTitle,
  };
  const entries = Object.entries(info).map(([key, value]) => `<key>${key}</key><string>${value}</string>`);
  const plist = `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>${entries.join("")}</dict></plist>`;
  for (const file of ["Contents/Info.plist", ...(app.files ?? [])]) {
    mkdirSync(dirname(join(app.path, file)), { recursive: true });
    writeFileSync(join(app.path, file), plist);
  }
}

/** Describes a Mac desktop for the stand-ins of Apple's frameworks. See README.md. */
export function simulate({
  apps = [],
  permissions = {},
  folder = mkdtempSync(join(tmpdir(), "mac-")),
  ...more
} = {}) {
  const file = join(folder, "desktop.json");
  const desktop = {
    id: "desktop",
    front: apps[0]?.id,
    scale: 2,
    layout: LAYOUTS.us,
    permissions: { accessibility: true, screenRecording: true, eventSynthesizing: true, ...permissions },
    ...more,
    children: apps,
  };
  let [lastId, lastRevision] = [0, 0];
  function save() {
    for (const thing of everything(desktop)) thing.id ??= `element-${++lastId}`;
    for (const app of desktop.children) if (!app.path && !app.agent) install(app, folder);
    writeFileSync(`${file}.next`, JSON.stringify(desktop));
    renameSync(`${file}.next`, file);
  }
  const lines = (suffix) =>
    readFileSync(file + suffix, "utf8")
      .split("\n")
      .slice(0, -1);

  const simulation = {
    folder,
    env: { DESKTOP_SIMULATION: file },
    get: (id) => everything(desktop).find((thing) => thing.id === id),
    change(id, properties) {
      const thing = Object.assign(simulation.get(id), properties);
      for (const name of Object.keys(properties))
        thing.revisions = { ...thing.revisions, [name]: ++lastRevision };
      save();
    },
    events: (filter = {}) =>
      lines(".events")
        .map((line) => JSON.parse(line))
        .filter((event) => Object.entries(filter).every(([key, value]) => Bun.deepEquals(event[key], value))),
    saw: (filter) => until(() => simulation.events(filter)[0]),
    calls: () => lines(".calls"),
    clear() {
      for (const suffix of [".events", ".calls"]) writeFileSync(file + suffix, "");
    },
    remove() {
      clearInterval(mainLoop);
      rmSync(folder, { recursive: true, force: true });
    },
  };

  const scripted = apps.filter(({ script }) => script);
  for (const app of scripted) Object.assign(app, { scripted: true, handled: 0 });
  function runScripts() {
    for (const { app: id, turn, ...event } of simulation.events({ event: "told" })) {
      const app = simulation.get(id);
      if (turn <= app.handled) continue;
      app.script(simulation, event);
      simulation.change(id, { handled: turn });
    }
  }
  const mainLoop = scripted.length > 0 ? setInterval(runScripts, 5).unref() : undefined;
  save();
  simulation.clear();
  return simulation;
}
