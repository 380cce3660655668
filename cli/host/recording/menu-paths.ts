import type { Point } from "../../protocol/results.ts";
import { contains } from "../../tree/geometry.ts";
import type { Item } from "../../tree/items.ts";
import { entriesOf, type MenuEntry } from "../../tree/menus.ts";
import { menuBarOf } from "../actions/menus.ts";
import type { Allowed } from "../core/access.ts";

/** Finds an open menu's item in its app's menu bar. The bar is read ahead, since the item may end the app. */
export class MenuPaths {
  private entries: Promise<MenuEntry[]>;

  constructor(private readonly allowed: Allowed) {
    this.entries = this.read();
  }

  /** Undefined for a submenu, and for an item of no menu in the bar. `title` is the menu that was opened. */
  async pathOf({ node, label }: Item, title?: string): Promise<string[] | undefined> {
    const find = (all: MenuEntry[]): MenuEntry | undefined => {
      const alike = all.filter(
        ({ path }) => path.length > 1 && path[0] === title && path.at(-1) === label.trim(),
      );
      return (
        all.find(({ branch }) => branch.node.ref === node.ref) ?? (alike.length === 1 ? alike[0] : undefined)
      );
    };
    const known = await this.entries;
    let entry = find(known);
    if (!entry) {
      // Some apps fill a menu only as it opens.
      this.entries = this.read().then((now) => (now.length > 0 ? now : known));
      entry = find(await this.entries);
    }
    if (!entry || entry.branch.node.role === "menu" || entriesOf(entry.branch).length > 0) return undefined;
    return [...entry.path.slice(0, -1), node.name.trim()];
  }

  /** The title at a point of a menu bar that is in no window. */
  async titleAt(at: Point): Promise<string | undefined> {
    const titles = (await this.entries).filter(({ path }) => path.length === 1);
    return titles.find(({ branch: { node } }) => node.bounds && contains(node.bounds, at))?.path[0];
  }

  private async read(): Promise<MenuEntry[]> {
    const detail = this.allowed.driver.capabilities.menuBarWithoutWindow ? "full" : "names";
    const found = await menuBarOf(this.allowed, detail).catch(() => undefined);
    const below = ({ branch, path }: MenuEntry): MenuEntry[] =>
      entriesOf(branch).flatMap((child) => {
        const entry = { branch: child, path: [...path, child.node.name.trim()] };
        return child.node.systemMenu ? [] : [entry, ...below(entry)];
      });
    return found ? below({ branch: found.bar, path: [] }) : [];
  }
}
