import { DesktopError } from "../../protocol/errors.ts";
import type { Window } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { MenuRow, Reply } from "../../protocol/results.ts";
import { itemOf } from "../../tree/items.ts";
import { entriesOf, isEmptyMenu, type MenuEntry, menuEntryAt, menuRows } from "../../tree/menus.ts";
import { quote } from "../../tree/spelling.ts";
import { type Branch, branchesOf } from "../../tree/text.ts";
import type { Context } from "../context.ts";
import { type Allowed, targetOf } from "../core/access.ts";
import { AppWindow, defaultWindow, TargetChanged } from "../core/app-window.ts";
import { Job, poll } from "../core/job.ts";
import { FOCUS_MS, sendChords } from "../input/keyboard.ts";
import { assertScreenUnlocked, type Preparer, unlessInputUnavailable } from "../input/preparer.ts";
import { performOn } from "../input/press.ts";
import type { Steps } from "../input/steps.ts";
import { incomplete } from "../reads/find.ts";
import { cutHint } from "../snapshots/draft.ts";
import type { Target } from "../targets/recheck.ts";
import { asElement, type Plan, planOnApp } from "./plan.ts";
import { runAction } from "./run.ts";

/** Stands in for the window of an app that has only its menu bar. */
// biome-ignore format: a table
const NO_WINDOW: Window = {
  id: 0, ref: "", title: "", kind: "main", bounds: { x: 0, y: 0, width: 0, height: 0 },
  modal: false, focused: false, minimized: false, onScreen: false,
};
/** How long a menu that was opened gets to fill. */
const FILL_MS = 1_000;

interface MenuBar {
  window: AppWindow;
  bar: Branch;
  warning?: string;
}

const spellPath = (path: string[]): string => path.map(quote).join(" > ");

export async function menuBarOf(allowed: Allowed, detail: "names" | "full"): Promise<MenuBar> {
  const { app, driver } = allowed;
  const { items } = await driver.windows(app);
  const windows = items.filter(({ kind, unreadable }) => kind !== "popup" && !unreadable);
  const front = defaultWindow(windows) ?? (driver.capabilities.menuBarWithoutWindow ? NO_WINDOW : undefined);
  for (const info of new Set([front, windows.find(({ kind }) => kind === "main")])) {
    if (!info) continue;
    const window = new AppWindow(allowed, info, items);
    const root = await driver.menuBar(window.where);
    const tree = root === null ? undefined : await window.tree({ root, reach: "hidden", detail });
    const bar = tree && branchesOf(tree.nodes);
    if (bar) return { window, bar, warning: cutHint(tree.cut) };
  }
  const message = `${quote(app.name)} shows no menu bar.`;
  throw new DesktopError(
    "ELEMENT_NOT_FOUND",
    message,
    "Observe it, and click the button that opens its menu.",
  );
}

export async function menus(context: Context, request: Request<"menus">): Promise<Reply<"menus">> {
  const allowed = await context.access.running(request);
  const { window, bar, warning } = await menuBarOf(allowed, "full");
  const warnings = warning ? [warning] : [];
  // Some apps fill each menu only as it opens. One empty menu among full ones is just empty.
  const titles = entriesOf(bar).filter(({ node }) => node.enabled && !node.systemMenu);
  if (titles.length > 0 && titles.every(isEmptyMenu)) {
    const wanted = request.path ? [menuEntryAt(bar, request.path.slice(0, 1)).branch] : titles;
    const failure =
      request.open === false ? "they were left closed" : await fillByOpening(context, window, wanted);
    if (failure) warnings.push(`The menus fill only as they open, and some are missing: ${failure}`);
  }
  const all = menuRows({ branch: bar, path: [] });
  const rows: MenuRow[] = request.path ? menuRows(menuEntryAt(bar, request.path)) : all;
  return {
    target: targetOf(allowed.app),
    application_name: allowed.app.name,
    bundle_id: allowed.app.bundleId,
    menus: rows,
    native_row_count: all.length,
    filter: request.path && {
      path: request.path,
      scope: "returned_native_inventory",
      total: all.length,
      matched: rows.length,
    },
    native_completeness: "unknown",
    cache_may_be_used: false,
    cache_ttl_ms: 0,
    warnings,
    ...(warnings.length > 0 && { error: incomplete("Some menus are missing.", warnings.join(" ")) }),
  };
}

/** Opens and closes each menu. That is input, so it takes the path of an action. Gives the reason if it failed. */
async function fillByOpening(
  context: Context,
  window: AppWindow,
  titles: Branch[],
): Promise<string | undefined> {
  const path = titles.map(({ node }) => node.name);
  const plan = planOnApp(window.allowed, async function* (preparer) {
    for (const branch of titles) {
      try {
        yield* openMenu(preparer, window, { branch, path: [branch.node.name] });
      } finally {
        yield* closeMenus(window);
      }
    }
    return {};
  });
  const request = { op: "menu", target: targetOf(window.app), path } as const;
  // A failure stops the action's own job, and the listing goes on. A host that is stopping waits for it.
  const job = new Job(context.job.timeLeftMs);
  context.job.hasSent = true;
  const opening = runAction({ ...context, job }, request, async () => ({
    ...plan,
    target: "the menu bar, to list it",
  }));
  context.job.race(opening).catch((reason: DesktopError) => job.stop(reason));
  const { error } = await opening.finally(() => job.finish());
  return error?.message;
}

export async function menu(context: Context, request: Request<"menu">): Promise<Plan> {
  const allowed = await context.access.running(request);
  await assertScreenUnlocked(allowed);
  const { window, bar } = await menuBarOf(allowed, "names");
  /** The entry that the path names, or the first menu on the way that has not filled yet. */
  const follow = (): MenuEntry => menuEntryAt(bar, request.path, { stopAtEmptyMenu: true });
  const plan = planOnApp(allowed, async function* (preparer) {
    let entry = follow();
    let hasOpened = false;
    try {
      for (; entry.path.length < request.path.length; entry = follow()) {
        hasOpened = true;
        if (!(yield* openMenu(preparer, window, entry))) menuEntryAt(bar, request.path);
      }
      assertIsItem(entry);
      const target = await enabledItem(preparer, window, entry);
      yield asElement(context, target);
      return yield* performOn(preparer, target, "press", () => enabledNow(window, entry));
    } catch (error) {
      if (hasOpened) yield* closeMenus(window);
      throw error;
    }
  });
  return {
    ...plan,
    window: window.info === NO_WINDOW ? undefined : window,
    target: spellPath(request.path),
    assertReady() {
      window.assertUnblocked();
      follow();
    },
  };
}

function assertIsItem(entry: MenuEntry): void {
  const titles = entriesOf(entry.branch).flatMap(({ node }) =>
    node.role === "separator" ? [] : quote(node.name.trim()),
  );
  if (titles.length === 0 && entry.branch.node.role !== "menu") return;
  const message = `${spellPath(entry.path)} is a menu, not an item.`;
  throw new DesktopError("ACTION_UNSUPPORTED", message, "Add the title of one of its items.", titles);
}

/** Opens a menu, and gives its branch what it then holds. False if it stays empty. */
async function* openMenu(preparer: Preparer, start: AppWindow, entry: MenuEntry): Steps<boolean> {
  const { branch } = entry;
  const { hasMenuOpen } = await start.readyForInput();
  const window = hasMenuOpen ? start : await preparer.bringForward(start);
  const check = (): Promise<Target> => enabledNow(window, entry);
  yield* performOn(preparer, await check(), "press", check);
  const filled = await poll(FILL_MS, async () => {
    const now = branchesOf((await window.tree({ root: branch.node.ref, reach: "hidden" })).nodes);
    return now && !isEmptyMenu(now) && now;
  });
  branch.children = filled?.children ?? [];
  return filled !== undefined;
}

async function* closeMenus(window: AppWindow): Steps<void> {
  const openMenus = async (): Promise<AppWindow[]> => {
    const now = await window.refreshed();
    return now.all.filter(({ kind }) => kind === "popup").map((info) => now.sibling(info));
  };
  for (let open = await openMenus(); open[0]; ) {
    yield* sendChords({ window: open[0] }, "escape");
    const count = open.length;
    open = (await poll(FILL_MS, () => openMenus().then((left) => left.length < count && left))) ?? [];
  }
}

/** An app in the background disables what needs the focus, and may note late that it has got it. */
async function enabledItem(preparer: Preparer, window: AppWindow, entry: MenuEntry): Promise<Target> {
  if (!entry.branch.node.enabled && window.info !== NO_WINDOW) {
    await preparer.bringForward(window).catch(unlessInputUnavailable);
    await preparer.job.poll(
      preparer.tookFocus ? FOCUS_MS : 0,
      async () => (await window.describe(entry.branch.node))?.enabled,
    );
  }
  return enabledNow(window, entry);
}

/** The check before input. An item of a closed menu is hidden, so `recheck` would take it for gone. */
async function enabledNow(start: AppWindow, { branch, path }: MenuEntry): Promise<Target> {
  const [window, node] = await Promise.all([
    start.info === NO_WINDOW ? start : start.readyForInput(),
    start.describe(branch.node),
  ]);
  if (node?.name !== branch.node.name) throw new TargetChanged("the menu reads differently");
  if (node.enabled) return { window, item: { ...itemOf(node), label: node.name.trim() }, node };
  throw new DesktopError(
    "ELEMENT_DISABLED",
    `The menu item ${spellPath(path)} is disabled.`,
    "Do first what enables it. Some apps enable an item only as its menu opens: click the menu, then the item.",
  );
}
