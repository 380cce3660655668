import { DesktopError } from "../../protocol/errors.ts";
import type { Place } from "../../protocol/requests.ts";
import { contains } from "../../tree/geometry.ts";
import { type Item, isInteractive } from "../../tree/items.ts";
import { candidatesOf, type Intent, matchesFor, pickOne } from "../../tree/pick.ts";
import { invalidSelector, namesCell, type Selector } from "../../tree/selector.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { type Access, type Allowed, severalApps } from "../core/access.ts";
import { AppWindow, type WindowName } from "../core/app-window.ts";
import { hasCode } from "../core/job.ts";
import type { StoredSnapshot } from "../snapshots/store.ts";
import { onlyMatch, type Search, type SearchOptions, search, selectorIn } from "./search.ts";

/** The fields of a request that name its window. */
export interface Where {
  snapshot?: string;
  app?: string;
  window?: WindowName;
  timeout_ms?: number;
}

/** A window, and the element in it that a request names, if it names one. */
export interface Located {
  window: AppWindow;
  item?: Item;
  snapshot?: StoredSnapshot;
  /** The request named no element, and the snapshot is of a search with one match. */
  isOnlyMatch?: boolean;
}

export const namesPoint = ({ point, at, pixel }: Place): boolean => Boolean(point ?? at ?? pixel);

/** Searches the app. Where it has several processes, the one that has a match is meant. */
export async function searchApp(
  access: Access,
  where: Where,
  selector: Selector,
  options: SearchOptions = {},
): Promise<Search> {
  const searchIn = async (allowed: Allowed): Promise<Search> =>
    search(await AppWindow.of(allowed, where.window), selector, {
      ...options,
      thisWindowOnly: where.window !== undefined,
    });
  const processes = await access.everyRunning(where);
  if (processes.length === 1) return searchIn(processes[0]);
  const unlessNoWindow = (error: unknown): [] | Promise<never> =>
    hasCode(error, "WINDOW_NOT_FOUND") ? [] : Promise.reject(error);
  const all = (await Promise.all(processes.map((each) => searchIn(each).catch(unlessNoWindow)))).flat();
  const candidates = all.filter(({ matches, gap }) => matches.length > 0 || gap);
  if (candidates.length > 1)
    throw severalApps(
      candidates.map(({ window }) => window.app),
      String(where.app),
    );
  return candidates[0] ?? all[0] ?? searchIn(processes[0]);
}

/** Finds what a request names in the app as it is now. */
export async function locateInApp(
  access: Access,
  where: Where,
  place: Place,
  options: SearchOptions = {},
): Promise<Located> {
  const selector = selectorIn(place);
  if (selector) {
    const looking = where.window === undefined ? access.readingAhead(where) : access;
    const found = await searchApp(looking, where, selector, { needs: "one", ...options });
    const { allowed, info, all } = found.window;
    const window = new AppWindow({ ...allowed, driver: access.driverFor([allowed.app]) }, info, all);
    return { window, item: onlyMatch(found, options.intent) };
  }
  const window = await AppWindow.of(await access.running(where), where.window);
  const { at } = place;
  if (!at || where.window !== undefined || window.info.kind === "popup") return { window };
  const frontmostThere = window.all.find(({ onScreen, bounds }) => onScreen && contains(bounds, at));
  return { window: frontmostThere ? window.sibling(frontmostThere) : window };
}

/** The snapshot's window, as it was then. The app is asked nothing. */
export function locateSnapshot(
  { access, snapshots }: Context,
  id: string,
): Located & { snapshot: StoredSnapshot } {
  const snapshot = snapshots.get(id);
  const { app, window } = snapshot.facts;
  return { snapshot, window: new AppWindow(access.admit(app), window, []) };
}

/** The item that `place` names, or a search's only match. Undefined where it names none. */
export function itemIn(snapshot: StoredSnapshot, place: Place, intent?: Intent): Item | undefined {
  const { items, shown, result } = snapshot.elements;
  if (place.element !== undefined) {
    const named = shown.find(({ element }) => element.id === place.element);
    if (named) return named.item;
    const hint = "An id holds while its control reads the same. Observe again for the current ids.";
    throw new DesktopError("ELEMENT_NOT_FOUND", `The snapshot has no element ${quote(place.element)}.`, hint);
  }
  const selector = selectorIn(place);
  if (selector?.steps.some(namesCell)) {
    const message =
      "A snapshot holds only the part of a table that showed, so it has no rows and columns to count.";
    throw invalidSelector(message, "Give --app, or the cell's id.");
  }
  if (selector) return pickOne(items, matchesFor(items, selector, intent), selector);
  if (result.search === undefined) return undefined;
  if (result.truncated && shown.length === snapshot.facts.scope.max) throw noTarget(items);
  return pickOne(
    items,
    shown.map(({ item }) => item),
    { text: result.search, steps: [] },
  );
}

export function noTarget(items: Item[]): DesktopError {
  const controls = items.filter(({ node }) => isInteractive(node) && node.enabled);
  return new DesktopError(
    "AMBIGUOUS_TARGET",
    "No target was named.",
    "Give a selector, or with a snapshot an element id. The selector for the whole window is: window",
    candidatesOf(items, controls),
  );
}
