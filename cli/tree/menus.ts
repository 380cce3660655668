import { DesktopError } from "../protocol/errors.ts";
import type { MenuRow } from "../protocol/results.ts";
import { nearest, withLabel } from "./labels.ts";
import { quote } from "./spelling.ts";
import type { Branch } from "./text.ts";

export interface MenuEntry {
  branch: Branch;
  path: string[];
}

const titleOf = ({ node }: Branch): string => node.name.trim();

/** The entries of a menu, past the wrappers that toolkits put between a title and its items. */
export function entriesOf(menu: Branch): Branch[] {
  return menu.children.flatMap((child) => {
    const { role } = child.node;
    if (role === "separator") return [child];
    const repeatsTitle = role === "menu" && menu.children.length === 1 && titleOf(child) === titleOf(menu);
    if (!titleOf(child) || repeatsTitle) return entriesOf(child);
    return role === "staticText" || role === "image" ? [] : [child];
  });
}

/** Some apps fill a menu only as it opens. */
export function isEmptyMenu(entry: Branch): boolean {
  return entry.node.role === "menu" && entriesOf(entry).length === 0;
}

/** Depth first, without the system's own menus. */
export function menuRows({ branch, path }: MenuEntry): MenuRow[] {
  const { role, shortcut, enabled, checked, systemMenu } = branch.node;
  if (systemMenu) return [];
  if (role === "separator") return [{ path, kind: "separator" }];
  const below = entriesOf(branch).flatMap((entry) =>
    menuRows({ branch: entry, path: [...path, titleOf(entry)] }),
  );
  if (path.length === 0) return below;
  const kind = below.length > 0 || role === "menu" ? "menu" : "item";
  return [{ path, kind, shortcut, is_enabled: enabled, is_checked: checked }, ...below];
}

export function menuEntryAt(bar: Branch, titles: string[], { stopAtEmptyMenu = false } = {}): MenuEntry {
  let entry: MenuEntry = { branch: bar, path: [] };
  for (const title of titles) {
    if (stopAtEmptyMenu && isEmptyMenu(entry.branch)) break;
    const entries = entriesOf(entry.branch).filter(titleOf);
    const [found, ...others] = withLabel(entries, title, (branch) => [titleOf(branch)]);
    const menu = entry.path.length > 0 ? `The menu ${entry.path.map(quote).join(" > ")}` : "The menu bar";
    if (!found) {
      const near = nearest(entries, title, titleOf, 5).map((branch) => quote(titleOf(branch)));
      throw new DesktopError(
        "ELEMENT_NOT_FOUND",
        `${menu} has no ${quote(title)}.`,
        title.includes(">")
          ? "Give each title on its own, without >."
          : "List the menus to see their titles.",
        near,
      );
    }
    if (others.length > 0) {
      throw new DesktopError(
        "AMBIGUOUS_TARGET",
        `${menu} has ${quote(title)} more than once.`,
        "Open it and click the item.",
      );
    }
    if (found.node.systemMenu) throw systemMenuRefusal();
    entry = { branch: found, path: [...entry.path, titleOf(found)] };
  }
  return entry;
}

export function systemMenuRefusal(): DesktopError {
  return new DesktopError(
    "TARGET_EXCLUDED",
    "The Apple and Services menus reach other apps, so they are never used.",
    "Use them by hand.",
  );
}
