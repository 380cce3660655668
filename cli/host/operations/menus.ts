import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node, Window } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { elementOf } from "../../tree/element.ts";
import { hasSubmenu, type MenuEntry, menuEntryAt, menuRows } from "../../tree/menus.ts";
import { quote } from "../../tree/spelling.ts";
import { type Branch, branchesOf } from "../../tree/text.ts";
import { type Allowed, targetOf } from "../access.ts";
import type { Action, Done } from "../actions/action.ts";
import { noteBefore } from "../actions/aftermath.ts";
import type { Context } from "../context.ts";
import { inForeground } from "../input/foreground.ts";
import { performOn } from "../input/press.ts";
import { defaultWindow, Stage } from "../stage.ts";
import { assertUnblocked, changed } from "../targets/recheck.ts";
import { patiently } from "../targets/search.ts";
import { cutHint } from "../views.ts";
import { assertScreenUnlocked, unlessWayland } from "./app-control.ts";

/** On macOS an app has its menu bar even with no window. */
// biome-ignore format: a table
const NO_WINDOW: Window = {
  id: 0, ref: "", title: "", kind: "main", bounds: { x: 0, y: 0, width: 0, height: 0 },
  modal: false, focused: false, minimized: false, onScreen: false,
};

interface MenuBar {
  stage: Stage;
  bar: Branch;
  warning?: string;
}

async function menuBarOf(allowed: Allowed, detail: "names" | "full"): Promise<MenuBar> {
  const { items } = await allowed.driver.windows(allowed.app);
  const windows = items.filter(({ kind, unreadable }) => kind !== "popup" && !unreadable);
  const inTurn = new Set([
    defaultWindow(windows) ?? NO_WINDOW,
    ...windows.filter(({ kind }) => kind === "main").slice(0, 1),
  ]);
  for (const window of inTurn) {
    if (window === NO_WINDOW && allowed.driver.platform !== "macos") break;
    const stage = new Stage(allowed, window, items);
    const root = await allowed.driver.menuBar(stage.where);
    const tree = root === null ? undefined : await stage.tree({ root, reach: "hidden", detail });
    const bar = tree && branchesOf(tree.nodes);
    if (bar) return { stage, bar, warning: cutHint(tree.cut) };
  }
  const message = `${quote(allowed.app.name)} shows no menu bar.`;
  throw new DesktopError(
    "ELEMENT_NOT_FOUND",
    message,
    "Observe it, and click the button that opens its menu.",
  );
}

export async function menus({ access }: Context, request: Request<"menus">): Promise<Result<"menus">> {
  const allowed = await access.running(request);
  const { bar, warning } = await menuBarOf(allowed, "full");
  const all = menuRows({ branch: bar, path: [] });
  const rows = request.path ? menuRows(menuEntryAt(bar, request.path)) : all;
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
    warnings: warning ? [warning] : [],
  };
}

export function menu(action: Action, request: Request<"menu">): Promise<Done> {
  const { access, job } = action.context;
  action.entry.target = request.path.map(quote).join(" > ");
  const attempt = async (): Promise<Done> => {
    const allowed = await access.running(request);
    action.concerns(allowed.app);
    await assertScreenUnlocked(allowed);
    return action.inLane(allowed.app, async () => {
      const { stage, bar } = await menuBarOf(allowed, "names");
      action.aimsAt(allowed);
      assertUnblocked(stage);
      const entry = menuEntryAt(bar, request.path);
      if (hasSubmenu(entry.branch)) {
        const titles = menuRows(entry).filter(({ path }) => path.length === entry.path.length + 1);
        const candidates = titles.flatMap(({ path, kind }) =>
          kind === "separator" ? [] : quote(path.at(-1) ?? ""),
        );
        throw new DesktopError(
          "ACTION_UNSUPPORTED",
          `${action.entry.target} is a menu, not an item.`,
          "Add the title of one of its items.",
          candidates,
        );
      }
      if (stage.window !== NO_WINDOW) await noteBefore(action, stage);
      const node = await enabledItem(action, stage, entry);
      const item = { node, label: node.name.trim(), viewports: [], forbidden: false, silent: false };
      action.report.element = elementOf(item, action.context.ids.of(stage.app)(item));
      return performOn(action, { stage, node }, "press");
    });
  };
  return patiently(
    job,
    request.timeout_ms ?? (request.target ? 0 : LIMITS.defaultWaitMs),
    attempt,
    () => !action.dispatched,
  );
}

async function enabledItem(action: Action, stage: Stage, { branch }: MenuEntry): Promise<Node> {
  const look = async (): Promise<Node> => {
    const [node] = await stage.driver.describe({ ...stage.where, refs: [branch.node.ref] });
    if (node?.name !== branch.node.name) throw changed("The menu changed");
    return node;
  };
  let node = await look();
  // An app in the background disables what needs the focus. On Linux it notes the focus late, and the wait looks again.
  if (!node.enabled && stage.window !== NO_WINDOW && !action.report.took_focus)
    node = await inForeground(action, stage, look).catch((error: unknown) => unlessWayland(error) ?? node);
  if (node.enabled) return node;
  throw new DesktopError(
    "ELEMENT_DISABLED",
    `The menu item ${action.entry.target} is disabled.`,
    "Do first what enables it. Some apps enable an item only as its menu opens: click the menu, then the item.",
  );
}
