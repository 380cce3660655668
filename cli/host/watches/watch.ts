import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Ref, Visibility } from "../../protocol/model.ts";
import type { WatchedChange } from "../../protocol/results.ts";
import { diff, type Shown } from "../../tree/diff.ts";
import { type Item, insideOf, itemsOf } from "../../tree/items.ts";
import { matchesOf } from "../../tree/match.ts";
import type { Selector } from "../../tree/selector.ts";
import { quote } from "../../tree/spelling.ts";
import type { Access, Allowed } from "../core/access.ts";
import { AppEvents } from "../core/app-events.ts";
import { AppWindow, type WindowName, windowsNamed } from "../core/app-window.ts";
import { hasCode } from "../core/job.ts";
import type { LeaseTerms } from "../core/leases.ts";
import { digestOf, show } from "../snapshots/draft.ts";
import type { ElementIds } from "../snapshots/element-ids.ts";
import { LiveTree } from "./live-tree.ts";

export interface WatchScope {
  window?: WindowName;
  selector?: Selector;
  reach: Visibility;
}

/** A window, and what of it was last reported. */
interface View {
  tree: LiveTree;
  shown: Shown[];
}

/** With more parts than this being read, the next read of the whole is as soon. */
const PARTS_AT_ONCE = 32;
/** One part is read at most this often. */
const PART_REST_MS = 15;

export const WATCH_TERMS: LeaseTerms<Watch> = {
  noun: "watches",
  most: LIMITS.watches,
  idleMs: LIMITS.unreadWatchMs,
  gone: () => new DesktopError("CANCELLED", "That watch has ended.", "Start another by naming the app."),
  end: (watch) => watch.end(WATCH_TERMS.gone()),
};

/** Follows what an app's windows show, and keeps the changes until they are taken. */
export class Watch {
  /** Why no more changes will come. */
  ending?: unknown;
  private changes: WatchedChange[] = [];
  private news = Promise.withResolvers<void>();
  private readonly views = new Map<number, View>();
  /** The parts that are being read, and whether each has changed again since that began. */
  private readonly parts = new Map<Ref, boolean>();
  private readonly events = new AppEvents((ref) => void this.readPart(ref));

  constructor(
    readonly allowed: Allowed,
    private readonly access: Access,
    private readonly ids: ElementIds,
    private readonly scope: WatchScope,
  ) {}

  /** Reads what the app shows now, and gives how many elements of it are watched. Changes count from then. */
  async start(): Promise<{ items: Item[]; count: number }> {
    await this.readWindows();
    // The subscription follows a first read, which has found the processes that the app's pages live in.
    await this.events.untilNextLook([this.allowed]);
    await this.readWindows();
    this.take();
    void this.run();
    const views = [...this.views.values()];
    return {
      items: views.flatMap(({ tree }) => itemsOf(tree.nodes)),
      count: views.reduce((sum, { shown }) => sum + shown.length, 0),
    };
  }

  /** Resolves once there are changes to take, or it has ended. */
  get hasNews(): Promise<void> {
    return this.news.promise;
  }

  take(): WatchedChange[] {
    const { changes } = this;
    this.changes = [];
    if (!this.ending) this.news = Promise.withResolvers();
    return changes;
  }

  end(reason: unknown): void {
    this.ending ??= reason;
    this.events[Symbol.dispose]();
    this.news.resolve();
  }

  private async run(): Promise<void> {
    while (!this.ending) {
      await this.events.untilNextLook([this.allowed]);
      if (this.ending) return;
      await this.readWindows().catch((error: unknown) => {
        if (hasCode(error, "APP_NOT_FOUND")) this.endWithApp();
        // An app that is busy shows its changes once it answers again.
        else if (!hasCode(error, "APP_UNRESPONSIVE", "WINDOW_NOT_FOUND")) this.end(error);
      });
    }
  }

  private endWithApp(): void {
    for (const id of this.views.keys()) this.close(id);
    const message = `${quote(this.allowed.app.name)} has ended.`;
    this.end(new DesktopError("APP_NOT_FOUND", message, "Watch it again once it runs."));
  }

  private async readWindows(): Promise<void> {
    const { allowed, scope, views } = this;
    const { items } = await this.access.driverFor([allowed.app]).windows(allowed.app);
    // A window that was named stays the one, whatever becomes of its title.
    const named = scope.window === undefined ? items : windowsNamed(items, scope.window);
    const wanted = items.filter((info) => views.has(info.id) || named.includes(info));
    for (const id of views.keys()) if (!wanted.some((info) => info.id === id)) this.close(id);
    const reads = wanted.map(async (info) => {
      if (info.unreadable || info.minimized) return;
      const window = new AppWindow(allowed, info, items);
      const view = views.get(info.id) ?? { tree: new LiveTree(window, scope.reach), shown: [] };
      views.set(info.id, view);
      view.tree.window = window;
      if (await view.tree.read()) return this.report(view);
      const hint = "Watch another window, or leave out --offscreen.";
      throw new DesktopError("RESULT_INCOMPLETE", `The ${window} holds more than one walk reads.`, hint);
    });
    await Promise.all(reads);
  }

  /** Reads the part that an event names at once, since a value may not last until the whole is read. */
  private async readPart(ref: Ref): Promise<void> {
    const { parts, allowed } = this;
    if (parts.has(ref)) return void parts.set(ref, true);
    const view = this.views.values().find(({ tree }) => tree.hasSmallPart(ref));
    if (!view || parts.size >= PARTS_AT_ONCE) return;
    try {
      do {
        parts.set(ref, false);
        this.access.driverFor([allowed.app]);
        await view.tree.read(ref);
        this.report(view);
        await Bun.sleep(PART_REST_MS);
      } while (parts.get(ref) && !this.ending);
    } catch {
      // The read of the whole follows, and meets whatever lasts of this.
    } finally {
      parts.delete(ref);
    }
  }

  private close(id: number): void {
    const view = this.views.get(id) as View;
    view.tree.nodes = [];
    this.report(view);
    this.views.delete(id);
  }

  private report(view: View): void {
    const { window, nodes } = view.tree;
    if (this.ending || this.views.get(window.info.id) !== view) return;
    const shown = show(this.ids, window, this.watchedAmong(itemsOf(nodes)));
    for (const each of shown) if (each.element.is_text_cut) each.digest = digestOf(each.item.node);
    const time = new Date().toISOString();
    for (const change of diff(view.shown, shown))
      this.changes.push({ time, window_id: window.info.id, ...change });
    view.shown = shown;
    if (this.changes.length > 0) this.news.resolve();
    if (this.changes.length <= LIMITS.unreadChanges) return;
    const message = `More than ${LIMITS.unreadChanges} changes were waiting to be read.`;
    this.end(new DesktopError("LIMIT_EXCEEDED", message, "Read them sooner, or give a selector."));
  }

  /** The matches with all that they hold. */
  private watchedAmong(items: Item[]): Item[] {
    const { selector } = this.scope;
    if (!selector) return items.filter(({ silent }) => !silent);
    const matches = matchesOf(items, selector);
    const watched = new Set([...matches, ...insideOf(items, matches).filter(({ silent }) => !silent)]);
    return items.filter((item) => watched.has(item));
  }
}
