import type { Driver, InWindow, OnNode, Tree, TreeQuery } from "../drivers/driver.ts";
import { DesktopError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { App, Ref, Window } from "../protocol/model.ts";
import type { Receipt } from "../protocol/results.ts";
import { withLabel } from "../tree/labels.ts";
import { quote } from "../tree/spelling.ts";
import { type Allowed, targetOf } from "./access.ts";

export type WindowName = number | string | undefined;

/** One window of an allowed app, with that app's windows as they were when it was chosen. */
export class Stage implements Allowed {
  readonly app: App;
  readonly driver: Driver;
  readonly timeoutMs?: number;

  constructor(
    { app, driver, timeoutMs }: Allowed,
    readonly window: Window,
    readonly windows: Window[],
  ) {
    this.app = app;
    this.driver = driver;
    this.timeoutMs = timeoutMs;
  }

  static async of(allowed: Allowed, name?: WindowName): Promise<Stage> {
    const { items, warnings } = await allowed.driver.windows(allowed.app);
    const window = name === undefined ? defaultWindow(items) : windowNamed(items, name);
    if (window) return new Stage(allowed, window, items);
    const which = name === undefined ? "" : ` ${quote(String(name))}`;
    const others = items.length > 0 ? [`It has ${items.map(spellWindow).join(", ")}.`] : [];
    const message = [`${quote(allowed.app.name)} has no window${which}.`, ...others, ...warnings].join(" ");
    throw new DesktopError("WINDOW_NOT_FOUND", message, "Open one, or see: desktop windows APP");
  }

  get where(): InWindow & { app: App } {
    return { app: this.app, window: this.window };
  }

  on(ref: Ref): OnNode & { app: App } {
    return { ...this.where, ref };
  }

  get receipt(): Receipt {
    return { ...targetOf(this.app), window_id: this.window.id };
  }

  /** The modal dialog that keeps input from this window. */
  get blocker(): Window | undefined {
    const { window, windows } = this;
    if (window.kind === "popup") return undefined;
    // Of two modal dialogs the one in front rules; anything else is blocked wherever it lies.
    const rivals = window.modal ? windows.slice(0, windows.indexOf(window)) : windows;
    return rivals.find((other) => isModal(other) && (other.blocks ?? window.id) === window.id);
  }

  beside(window: Window): Stage {
    return new Stage(this, window, this.windows);
  }

  /** This window as it is now, or undefined once it is gone. */
  async again(): Promise<Stage | undefined> {
    const { items } = await this.driver.windows(this.app);
    const window = items.find(({ id, ref }) => id === this.window.id && ref === this.window.ref);
    return window && new Stage(this, window, items);
  }

  tree(query: Partial<TreeQuery> = {}): Promise<Tree> {
    const { unreadable, ref } = this.window;
    if (unreadable) {
      const message = `The window ${spellWindow(this.window)} cannot be read: ${unreadable}.`;
      throw new DesktopError("WINDOW_NOT_FOUND", message, "Bring it forward with: desktop window focus APP");
    }
    return this.driver.tree({
      ...this.where,
      root: ref,
      reach: "showing",
      detail: "full",
      maxNodes: LIMITS.treeNodes,
      maxDepth: LIMITS.treeDepth,
      budgetMs: Math.max(LIMITS.walkMs, this.timeoutMs ?? 0),
      ...query,
    });
  }
}

export const spellWindow = ({ id, title }: Window): string => `${quote(title)} (id ${id})`;

const isModal = (window: Window): boolean => window.modal && window.kind !== "popup" && !window.minimized;

/** An open popup, else the modal dialog on top, else the main window. */
export function defaultWindow(windows: Window[]): Window | undefined {
  const showing = windows.filter((window) => !window.minimized);
  return (
    showing.find(({ kind }) => kind === "popup") ??
    showing.find(isModal) ??
    showing.find(({ kind }) => kind === "main") ??
    showing[0] ??
    windows[0]
  );
}

function windowNamed(windows: Window[], name: number | string): Window | undefined {
  const byId = windows.find(({ id }) => String(id) === String(name));
  const [found, ...others] = byId ? [byId] : withLabel(windows, String(name), ({ title }) => [title]);
  if (!found || others.length === 0) return found;
  const message = `Several windows have that title: ${[found, ...others].map(spellWindow).join(", ")}.`;
  throw new DesktopError("AMBIGUOUS_TARGET", message, "Name one by its id.");
}
