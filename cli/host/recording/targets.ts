import type { UserInput } from "../../drivers/driver.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node, Window } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Point } from "../../protocol/results.ts";
import { contains } from "../../tree/geometry.ts";
import type { Item } from "../../tree/items.ts";
import { selectorFor } from "../../tree/naming.ts";
import type { Intent } from "../../tree/pick.ts";
import { itemAt } from "../../tree/pointed.ts";
import { AppWindow, windowsNamed } from "../core/app-window.ts";
import type { AppHistory, Caret, View } from "./history.ts";
import type { Scene } from "./scene.ts";

export type PointerInput = Extract<UserInput, { at: Point }>;

/** An item as it was before the user's input. */
export interface Seen {
  history: AppHistory;
  view: View;
  item: Item;
  /** The window was changing, and what it showed at that moment was not read. */
  unsure?: boolean;
}

/** The fields of a request that say where it acts. */
export interface Where {
  app: string;
  window?: string;
}

/** A target that took this long to come gets a longer timeout than the default. */
const SLOW_MS = 2_000;
const TIMEOUT_FACTOR = 4;

export const hasPopup = (windows: Window[] = []): boolean => windows.some(({ kind }) => kind === "popup");

/** The window that got pointer input. Undefined for one that closed before it was listed, and off all windows. */
export async function windowOf(
  history: AppHistory,
  { at, time, windowId }: PointerInput,
  changedAt: number,
): Promise<AppWindow | undefined> {
  const before = history.lists.before(time);
  const pick = (windows: Window[] = [], isCurrent = false): AppWindow | undefined => {
    const there = windows.filter(({ onScreen, bounds }) => onScreen && contains(bounds, at));
    const named = windows.find(({ id }) => id === windowId);
    // An open menu may take the input of its submenus, and a window that of its menus.
    const popup = there.find(({ kind }) => kind === "popup");
    const isPopupSure = isCurrent || named?.kind === "popup";
    const info =
      windowId === undefined
        ? there[0]
        : ((isPopupSure ? popup : undefined) ?? (named && there.includes(named) ? named : undefined));
    return info && new AppWindow(history.allowed, info, windows);
  };
  const found = pick(before?.windows, before && before.began >= changedAt);
  return found ?? (await history.listsAfter(time)).flatMap((windows) => pick(windows) ?? [])[0];
}

interface Timing {
  /** When the input before this one may have changed the window. */
  changedAt: number;
  pressedAt: number;
  /** By when this input has changed it. Most controls act only as the button comes up. */
  actsAt: number;
}

/** What was at a point before the input there. `hit` is the app's own hit test from that time. */
export async function seenAt(
  history: AppHistory,
  { info }: AppWindow,
  at: Point,
  { changedAt, pressedAt, actsAt }: Timing,
  hit?: Node[],
): Promise<Seen | undefined> {
  const lookIn = (view?: View): Seen | undefined => {
    const { bounds = info.bounds } = view?.window.info ?? {};
    const then = { x: at.x - info.bounds.x + bounds.x, y: at.y - info.bounds.y + bounds.y };
    const item = view && itemAt(view.items, then, hit);
    return item && { history, view, item };
  };
  const views = history.viewsOf(info.id);
  // A toolkit may use one window for all its menus.
  const isOfIt = (view?: View): view is View => view?.window.info.ref === info.ref;
  const isCurrent = (view: View): boolean => view.began >= changedAt + view.lagMs;
  const earlier = [views.before(pressedAt), views.before(actsAt)].filter(isOfIt);
  const before = lookIn(earlier.find(isCurrent) ?? earlier.at(-1));
  if (before && isCurrent(before.view)) return before;

  await history.viewAfter(info.id, changedAt + (before?.view.lagMs ?? 0));
  const isNext = (view: View): boolean => view.ended > actsAt && isCurrent(view) && isOfIt(view);
  const after = lookIn(views.all.find(isNext));
  if (!before || !after) return before ? { ...before, unsure: before.view.began < changedAt } : after;
  if (before.item.node.ref === after.item.node.ref) return before;
  // Either input may have put the new item there. One that was there all along has only been moved or uncovered.
  const wasThere = before.view.since.has(after.item.node.ref);
  if (wasThere && after.view.since.has(before.item.node.ref)) return after;
  return { ...(before.view.began < changedAt ? after : before), unsure: true };
}

/** The app, and the window's title where the app has more than one. */
export function whereOf(history: AppHistory, { info, all }: AppWindow): Where {
  const others = all.filter(({ id, kind, minimized }) => id !== info.id && kind !== "popup" && !minimized);
  const isNeeded = info.kind !== "popup" && (info.kind !== "main" || others.length > 0);
  const isNamed = info.title.trim() !== "" && windowsNamed(all, info.title).length === 1;
  return { app: history.name, ...(isNeeded && isNamed && { window: info.title }) };
}

/** The fields that name it in a request. `since` is the time of the input before. */
export async function nameSeen(
  { history, view, item }: Seen,
  since: number,
  intent?: Intent,
): Promise<(Where & { selector: string; timeout_ms?: number }) | undefined> {
  const where = whereOf(history, view.window);
  // The replay may come before the menu or the dialog does, and must not take a twin in the main window.
  const withRole = view.window.info.kind !== "main" && !where.window;
  const alsoIn = await history.wholeOf(view, item);
  const selector = item.parent ? selectorFor(view.items, item, { intent, withRole, alsoIn }) : "window";
  if (!selector) return undefined;
  const tookMs = (view.since.get(item.node.ref) ?? 0) - since;
  const timeout_ms = Math.min(Math.ceil(tookMs / 1000) * 1000 * TIMEOUT_FACTOR, LIMITS.waitMs);
  return { ...where, selector, ...(tookMs > SLOW_MS && { timeout_ms }) };
}

type Fields = Pick<Request<"select">, "text" | "prefix" | "suffix" | "selection">;

/** As long as `select` takes. */
const LONGEST_TEXT = 4_096;
const LONGEST_CONTEXT = 2_048;

/** The fields of a `select` that leaves a field's caret or selection where a click or a drag at that time did. */
export async function caretStep(
  { history, item, view }: Seen,
  time: number,
  scene: Scene,
): Promise<{ fields: Fields; selectsAll: boolean } | undefined> {
  const { carets } = history;
  await carets.after(time + view.lagMs, () => scene.nextInputAt < Infinity);
  await carets.after(time);
  const earlier = carets.before(time)?.content.text ?? item.node.value;
  const isInTime = ({ began, ended, content }: Caret): boolean =>
    ended < scene.nextInputAt || (began < scene.nextInputAt && content.text === earlier);
  const { content } =
    carets.since(time).findLast((each) => each.ref === item.node.ref && isInTime(each)) ?? {};
  if (!content?.selection) return undefined;
  const { location, length } = content.selection;
  const fields = length > 0 ? selecting(content.text, location, length) : besideWord(content.text, location);
  return fields && { fields, selectsAll: length === content.text.length };
}

function besideWord(all: string, caret: number): Fields | undefined {
  const near = all.slice(Math.max(caret - 40, 0), caret);
  const before = /\S*\s*$/.exec(near)?.[0] ?? "";
  const after = /^\s*\S*/.exec(all.slice(caret, caret + 40))?.[0] ?? "";
  // At the start of a word, that word says best where the caret is.
  const isAfter = before !== "" && (/\S$/.test(before) || !/^\S/.test(after));
  const fields = isAfter
    ? selecting(all, caret - before.length, before.length)
    : selecting(all, caret, after.length);
  return fields && { ...fields, selection: isAfter ? "cursor_after" : "cursor_before" };
}

/** That text, with as much around it as it takes to occur once. */
function selecting(all: string, start: number, length: number): Fields | undefined {
  const text = all.slice(start, start + length);
  if (!text || length > LONGEST_TEXT) return undefined;
  for (let reach = 0; reach <= LONGEST_CONTEXT; reach = reach * 2 || 8) {
    const prefix = all.slice(Math.max(start - reach, 0), start);
    const suffix = all.slice(start + length, start + length + reach);
    const sought = prefix + text + suffix;
    const isWhole = [prefix, text, suffix].every((part) => part.isWellFormed());
    if (isWhole && all.indexOf(sought) === all.lastIndexOf(sought))
      return { text, prefix: prefix || undefined, suffix: suffix || undefined };
  }
  return undefined;
}
