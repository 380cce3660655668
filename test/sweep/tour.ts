import { CONTROL_ROLES } from "../../cli/protocol/vocabulary.ts";
import { SweptApp } from "./app.ts";
import { Checks } from "./checks.ts";

const SETTINGS = /^(preferences|settings|options|global options|configure)\b/i;
const OPENS_DIALOG = /(\.\.\.|…)$/;
/** Closing a notice that asks for this ends the app. */
const CONSENTS = /^(i )?(agree|accept)$/i;
/** These end the app, or start another program. */
const LEAVES = /quit|exit|close|print|help|manual|report|donat|online|update|terminal|mail/i;

/**
 * Launches an app, and checks its first windows with their tabs, then its menus, then the dialogs that those
 * open. `reach` is how many menus and dialogs it takes, and how many tabs of each window.
 */
export async function sweep(id, { exec, reach }) {
  const app = new SweptApp();
  const checks = new Checks(app);
  const visited = [];

  async function visit(window) {
    visited.push(window.window_title || window.kind);
    await app.settled(window);
    await checks.run(window);
    const tried = new Set();
    while (tried.size < reach) {
      const tabs = (await app.settled(window)).filter(({ role, is_enabled }) => role === "tab" && is_enabled);
      const tab = tabs.find(({ id, is_selected }) => !is_selected && !tried.has(id));
      if (!tab) break;
      tried.add(tab.id);
      const { code, json } = await app.act(window, tab, "click");
      const now = (await app.settled(window)).find(({ id }) => id === tab.id);
      const fault = code !== 0 ? "failed" : now?.is_selected === false ? "wrong" : undefined;
      checks.note("value", window, tab, fault, `click: ${json.error?.message ?? "exit 0"}`);
      await checks.run(window);
    }
  }

  async function visitWhatOpens(main, action, waitMs?) {
    const window = await app.opened(action, waitMs);
    if (window) await visit(window);
    await app.closeAllAbove(main);
    return window;
  }

  try {
    const { code, json } = await app.launch(id, exec);
    if (code !== 0) return { visited, results: [], error: json.error.message };
    const main = await firstWindows(app, visit);
    if (!main) return { visited, results: checks.results, error: "It closed with its first dialog." };
    await visit(main);

    const menus = (await app.settled(main)).filter(
      ({ role, label }) => role === "menu" || (role === "button" && /\bmenu\b/i.test(label ?? "")),
    );
    for (const menu of menus.slice(0, reach)) {
      if (await visitWhatOpens(main, () => app.act(main, menu, "click"), 1_000)) continue;
      // A popover is part of its window.
      await checks.run(main);
      await app.run("key", "escape", ...app.in(main));
    }

    const paths = dialogPaths((await app.run("menus", app.pid)).json.menus ?? []).slice(0, reach);
    for (const path of paths) await visitWhatOpens(main, () => app.run("menu", app.pid, "--", ...path));
    for (const chord of paths.length > 0 ? [] : ["ctrl+,", "ctrl+o"])
      await visitWhatOpens(main, () => app.run("key", chord, ...app.in(main)));
    const error = (await app.windows()).length === 0 ? "The app ended on the way." : undefined;
    return { visited, results: checks.results, error };
  } finally {
    await app.end();
  }
}

/** Visits and closes the dialogs that greet a new user. Gives the main window. */
async function firstWindows(app, visit) {
  const area = ({ bounds }) => bounds.width * bounds.height;
  const closed = new Set();
  for (const deadline = performance.now() + 180_000; performance.now() < deadline; ) {
    await Bun.sleep(1_000);
    const windows = (await app.windows()).filter(({ observation_reason }) => !observation_reason);
    const mains = windows.filter(({ kind }) => kind === "main").sort((a, b) => area(b) - area(a));
    // A help window may be larger than the one with the menus.
    const views = [];
    for (const window of mains) views.push(await app.observe(window));
    if (views.includes(undefined)) continue;
    const hasMenus = (_, index) => views[index].ui_elements.some(({ role }) => role === "menuBar");
    const main = mains.find(hasMenus) ?? mains[0];
    app.main = main;
    const front = windows.find((window) => window !== main && !closed.has(window.window_id));
    // A splash screen has no controls.
    if (!front && main && (await app.settled(main)).some(({ role }) => CONTROL_ROLES.includes(role)))
      return main;
    if (!front) continue;
    closed.add(front.window_id);
    await visit(front);
    const consent = (await app.settled(front)).find(
      ({ role, label }) => role === "button" && CONSENTS.test(label),
    );
    await (consent ? app.act(front, consent, "click") : app.close(front));
  }
  return (await app.windows())[0];
}

/** The settings first, then one dialog of each menu in turn. */
function dialogPaths(rows) {
  const paths = rows
    .filter(({ kind, is_enabled }) => kind === "item" && is_enabled !== false)
    .map(({ path }) => path)
    .filter(
      (path) => !LEAVES.test(path.join()) && [SETTINGS, OPENS_DIALOG].some((form) => form.test(path.at(-1))),
    );
  const settings = paths.findLast((path) => SETTINGS.test(path.at(-1)));
  const turn = (path) => (path === settings ? -1 : paths.filter(([menu]) => menu === path[0]).indexOf(path));
  return paths.toSorted((a, b) => turn(a) - turn(b));
}
