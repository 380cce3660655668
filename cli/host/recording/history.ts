import type { TextContent, UserInput } from "../../drivers/driver.ts";
import type { Node, Ref, Window } from "../../protocol/model.ts";
import { type Item, itemsOf } from "../../tree/items.ts";
import { itemAt } from "../../tree/pointed.ts";
import { frontWindow } from "../actions/windows.ts";
import type { Allowed } from "../core/access.ts";
import { AppWindow, defaultWindow } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import { MenuPaths } from "./menu-paths.ts";

/** When a read began and ended, on the clock of `performance.now`. */
export interface Timed {
  began: number;
  ended: number;
}

/** What one window showed. */
export interface View extends Timed {
  window: AppWindow;
  items: Item[];
  /** Some of it is scrolled out of view. */
  clipped: boolean;
  lagMs: number;
  /** When each item was first seen. */
  since: Map<Ref, number>;
}

/** Where keys went. */
export interface Focus extends Timed {
  window: AppWindow;
  node: Node | null;
  /** A terminal's text. */
  screen?: string;
}

/** The text and the caret of a field that was just clicked. */
export interface Caret extends Timed {
  ref: Ref;
  content: TextContent;
}

/** How long after input an app may still be changing, and is read often. */
const ACTIVE_MS = 800;
const ACTIVE_PAUSE_MS = 25;
const IDLE_PAUSE_MS = 400;
/** Between reads of an idle app, the pause is this many times as long as the last read took. */
const IDLE_SHARE = 6;
/** No tree is read while the user types faster than this. */
const TYPING_PAUSE_MS = 150;
const PATIENCE_MS = 5_000;

/** A read that is repeated, often while something may be changing and seldom otherwise. It keeps its results. */
class Series<T extends Timed> {
  all: T[] = [];
  private reading = false;
  private last: Timed = { began: -Infinity, ended: -Infinity };
  private costMs = 0;

  constructor(private readonly read: () => Promise<Omit<T, keyof Timed> | undefined>) {}

  /** Starts a read if one is due. `changedAt` is when what it reads last had a reason to change. */
  tick(changedAt: number): void {
    const began = performance.now();
    const isBehind = this.last.began < changedAt;
    const isActive = this.last.began < changedAt + ACTIVE_MS;
    const pause = isActive
      ? Math.max(ACTIVE_PAUSE_MS, this.costMs)
      : Math.max(IDLE_PAUSE_MS, this.costMs * IDLE_SHARE);
    if (this.reading || (!isBehind && began < this.last.ended + pause)) return;
    this.reading = true;
    // A read that fails leaves a gap, which shows in the steps that needed it.
    void this.read()
      .catch(() => undefined)
      .then((result) => {
        this.last = { began, ended: performance.now() };
        this.costMs = this.last.ended - began;
        this.reading = false;
        if (result) this.all.push({ ...result, ...this.last } as T);
      });
  }

  /** Takes in what another read has just shown. */
  add(result: Omit<T, keyof Timed>, began: number): void {
    this.all.push({ ...result, began, ended: performance.now() } as T);
  }

  /** The last that was complete at that time. */
  before(time: number): T | undefined {
    return this.all.findLast(({ ended }) => ended <= time);
  }

  since(time: number): T[] {
    return this.all.filter(({ began }) => began >= time);
  }

  /** The first that begins from that time on. It waits for it, unless `isOver` says that none will come. */
  async after(time: number, isOver = (): boolean => false): Promise<T | undefined> {
    await poll(PATIENCE_MS, async () => this.last.began >= time || this.since(time).length > 0 || isOver());
    return this.since(time)[0];
  }

  forget(time: number): void {
    const first = this.before(time);
    if (first) this.all = this.all.slice(this.all.indexOf(first));
  }
}

/**
 * What an app has shown over the last seconds. A recorder hears of a click only once the app has it, so
 * the target has to be looked up in a reading from before.
 */
export class AppHistory {
  readonly lists = new Series<Timed & { windows: Window[] }>(async () => ({
    windows: (await this.allowed.driver.windows(this.allowed.app)).items,
  }));
  readonly focus = new Series<Focus>(() => this.readFocus());
  readonly carets = new Series<Caret>(() => this.readCaret());
  readonly menus: MenuPaths;
  private readonly views = new Map<number, Series<View>>();
  private readonly openedAt = new Map<number, number>();
  private readonly wholes = new Map<number, { title: string; items: Promise<Item[]> }>();
  private lastInput?: UserInput;
  private hasEnded = false;

  /** `name` is what a script calls the app. */
  constructor(
    readonly allowed: Allowed,
    readonly name: string,
  ) {
    this.menus = new MenuPaths(allowed);
  }

  get windows(): Window[] {
    return this.windowsAt(Infinity);
  }

  windowsAt(time: number): Window[] {
    return this.lists.before(time)?.windows ?? [];
  }

  /** The menus and lists that were open at that time, innermost first. */
  popupsAt(time: number): Window[] {
    return this.windowsAt(time).filter(({ kind }) => kind === "popup");
  }

  /** The first lists that ended after that time. */
  async listsAfter(time: number): Promise<Window[][]> {
    await this.lists.after(time);
    const later = this.lists.all.filter(({ ended }) => ended > time);
    return later.slice(0, 2).map(({ windows }) => windows);
  }

  focusAfter(time: number): Promise<Focus | undefined> {
    return this.focus.after(time, () => this.windows.length === 0);
  }

  /** The window that `pick` takes from those of that time. */
  windowAt(time: number, pick: (windows: Window[]) => Window | undefined): AppWindow | undefined {
    const windows = this.windowsAt(time);
    const info = pick(windows);
    return info && new AppWindow(this.allowed, info, windows);
  }

  isOpen(id: number): boolean {
    return this.windows.some((window) => window.id === id);
  }

  note(input: UserInput): void {
    this.lastInput = input;
    this.tick();
  }

  /** The process is gone, and its windows with it. */
  end(): void {
    if (!this.hasEnded) this.lists.add({ windows: [] }, performance.now());
    this.hasEnded = true;
  }

  tick(): void {
    const now = performance.now();
    const { windows, lastInput } = this;
    const inputAt = lastInput?.time ?? -Infinity;
    // With a menu open, the pointer opens submenus without a click.
    const menuAt = windows.some(({ kind }) => kind === "popup") ? now - ACTIVE_MS / 2 : -Infinity;
    this.carets.tick(inputAt);
    this.lists.tick(Math.max(inputAt, menuAt));
    if (this.lists.all.length > 0) this.focus.tick(inputAt);
    const isTyping = lastInput?.type === "key" && lastInput.text && now < inputAt + TYPING_PAUSE_MS;
    const front = defaultWindow(windows);
    for (const { id, kind, onScreen, unreadable } of windows) {
      if (!onScreen || unreadable || (isTyping && this.viewsOf(id).all.length > 0)) continue;
      const openedAt = this.openedAt.getOrInsert(id, now);
      const changedAt = kind === "popup" ? Math.max(inputAt, menuAt) : id === front?.id ? inputAt : -Infinity;
      this.viewsOf(id).tick(Math.max(changedAt, openedAt));
    }
    // A toolkit may show the same window again.
    for (const id of this.openedAt.keys()) if (!this.isOpen(id)) this.openedAt.delete(id);
  }

  viewsOf(id: number): Series<View> {
    return this.views.getOrInsertComputed(id, () => new Series<View>(() => this.readView(id)));
  }

  /** Of that window, or else of the one in front. */
  latestView(id = defaultWindow(this.windows)?.id): View | undefined {
    return id !== undefined && this.isOpen(id) ? this.viewsOf(id).all.at(-1) : undefined;
  }

  /**
   * A key names the window that got it. If the last list has another in front, a window has opened or closed
   * since, so this adds a corrected list at the key's time.
   */
  async noteKeyIn(id: number, time: number): Promise<void> {
    const { lists } = this;
    const before = lists.before(time);
    if (!before || frontWindow(before.windows)?.id === id) return;
    const later = await this.listsAfter(time);
    const info = [before.windows, ...later].flat().find((each) => each.id === id);
    if (!info || info.kind === "popup") return;
    const stays = (other: Window): boolean =>
      other.id !== id && later.every((windows) => windows.some((each) => each.id === other.id));
    const others = before.windows.filter(stays).map((other) => ({ ...other, focused: false }));
    const windows = [{ ...info, focused: true }, ...others];
    lists.all.splice(lists.all.indexOf(before) + 1, 0, { began: time, ended: time, windows });
  }

  /** The first view from that time on, unless the window closes first. */
  viewAfter(id: number, time: number): Promise<View | undefined> {
    const isUnread = (): boolean =>
      !this.windows.some((each) => each.id === id && each.onScreen && !each.unreadable);
    return this.viewsOf(id).after(time, isUnread);
  }

  /** The window with what is scrolled out of view, which a selector must also be told from. */
  async wholeOf({ window, clipped }: View, { node }: Item): Promise<Item[] | undefined> {
    if (!clipped) return undefined;
    const known = await this.wholes.get(window.info.id)?.items;
    if (known?.some((item) => item.node.ref === node.ref)) return known;
    return this.readWhole(window);
  }

  forget(time: number): void {
    this.lists.forget(time);
    this.focus.forget(time);
    this.carets.forget(time);
    for (const [id, series] of this.views) {
      series.forget(time);
      if (this.lists.all.some(({ windows }) => windows.some((each) => each.id === id))) continue;
      this.views.delete(id);
      this.wholes.delete(id);
    }
  }

  private async readView(id: number): Promise<Omit<View, keyof Timed> | undefined> {
    const window = this.windowAt(Infinity, (all) => all.find((each) => each.id === id));
    const began = performance.now();
    const { nodes = [] } = (await window?.tree()) ?? {};
    // A window that closes while it is read gives its root alone.
    if (!window || nodes.length < 2) return undefined;
    const items = itemsOf(nodes);
    const earlier = this.viewsOf(id).all.at(-1)?.since;
    const now = performance.now();
    const clipped = nodes.some((node) => node.clipped);
    const lagMs = nodes.find((node) => node.lagMs)?.lagMs ?? 0;
    // A click may leave the page, so the rest of it is read ahead.
    const isNewPage = lagMs > 0 && this.wholes.get(id)?.title !== window.info.title;
    if (clipped && isNewPage) void this.readWhole(window);
    const since = new Map(items.map(({ node: { ref } }) => [ref, earlier?.get(ref) ?? now]));
    // In a page the search for the focus is as slow as this, so each reading counts.
    const [field, other] = nodes.filter(({ focused, editable }) => focused && editable);
    if (field?.lagMs && !other && window.info.focused) this.focus.add({ window, node: field }, began);
    return { window, items, clipped, lagMs, since };
  }

  private readWhole(window: AppWindow): Promise<Item[]> {
    const tree = window.tree({ reach: "scrolled", detail: "names", budgetMs: PATIENCE_MS });
    const items = tree.then(({ nodes }) => itemsOf(nodes)).catch(() => []);
    this.wholes.set(window.info.id, { title: window.info.title, items });
    return items;
  }

  private async readFocus(): Promise<Omit<Focus, keyof Timed> | undefined> {
    const window = this.windowAt(Infinity, frontWindow);
    if (!window) return undefined;
    const { info, driver, where } = window;
    const node = info.unreadable ? null : await driver.focusedNode({ ...where, inView: true });
    return { window, node, screen: node?.role === "terminal" ? (await window.text(node))?.text : undefined };
  }

  /** It asks the field alone, since the next key may come before the focus is found. */
  private async readCaret(): Promise<Omit<Caret, keyof Timed> | undefined> {
    const { lastInput } = this;
    if (lastInput?.type !== "button") return undefined;
    const view = this.latestView(lastInput.windowId);
    const node = view && itemAt(view.items, lastInput.at)?.node;
    const content = node?.editable && !node.secure && (await view?.window.text(node));
    return content ? { ref: node.ref, content } : undefined;
  }
}
