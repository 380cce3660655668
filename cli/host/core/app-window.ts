import type { InWindow, OnNode, TextContent, Tree, TreeQuery } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { App, Node, Ref, TreeNode, Window } from "../../protocol/model.ts";
import type { Receipt } from "../../protocol/results.ts";
import type { Identity } from "../../tree/app-names.ts";
import { type Item, isLong, itemsOf } from "../../tree/items.ts";
import { withLabel } from "../../tree/labels.ts";
import { quote } from "../../tree/spelling.ts";
import { isDrawn, withDrawnText } from "../ocr/window-text.ts";
import { type Allowed, type ReadingDriver, targetOf } from "./access.ts";
import { hasCode } from "./job.ts";

export type WindowName = number | string | undefined;

const REMEMBERED_TITLES = 256;
/** The most that a title bar takes of a window and of its tree. */
const TITLE_BAR = { height: 32, nodes: 12 };
const NO_ROLES = "it has no tree, and its pixels show no roles or states, so give a label alone";

/** The target is no longer what it was. An action on a snapshot is then stale; one that waits looks again. */
export class TargetChanged extends DesktopError {
  constructor(readonly reason: string) {
    super("TARGET_CHANGED", `The target changed: ${reason}.`, "Observe the app to see what it shows now.");
  }
}

/** One window of an allowed app, with that app's windows as they were when it was chosen. */
export class AppWindow {
  readonly app: App;
  readonly driver: ReadingDriver;

  constructor(
    readonly allowed: Allowed,
    readonly info: Window,
    readonly all: Window[],
  ) {
    this.app = allowed.app;
    this.driver = allowed.driver;
    const { seenTitles } = allowed;
    for (const { title } of all) seenTitles.add(title);
    for (const oldest of seenTitles) if (seenTitles.size > REMEMBERED_TITLES) seenTitles.delete(oldest);
  }

  static async of(allowed: Allowed, name?: WindowName): Promise<AppWindow> {
    const { items, warnings } = await allowed.driver.windows(allowed.app);
    const info = name === undefined ? defaultWindow(items) : windowNamed(items, name);
    if (info) return new AppWindow(allowed, info, items);
    const which = name === undefined ? "" : ` ${quote(String(name))}`;
    const others = items.length > 0 ? [`It has ${items.map(spellWindow).join(", ")}.`] : [];
    const message = [`${quote(allowed.app.name)} has no window${which}.`, ...others, ...warnings].join(" ");
    const hint = allowed.helperNote ?? "Open one, or see: desktop windows APP";
    throw new DesktopError("WINDOW_NOT_FOUND", message, hint);
  }

  get where(): InWindow & { app: App } {
    return { app: this.app, window: this.info };
  }

  on({ ref }: { ref: Ref }): OnNode & { app: App } {
    return { ...this.where, ref };
  }

  get receipt(): Receipt {
    return { ...targetOf(this.app), window_id: this.info.id };
  }

  toString(): string {
    const { id, kind, title } = this.info;
    return kind === "popup" && !title ? `open popup (id ${id})` : `window ${spellWindow(this.info)}`;
  }

  /** The modal dialog that keeps input from this window. */
  get blocker(): Window | undefined {
    const { info, all } = this;
    if (info.kind === "popup") return undefined;
    // Of two modal dialogs the one in front rules; anything else is blocked wherever it lies.
    const rivals = info.modal ? all.slice(0, all.indexOf(info)) : all;
    return rivals.find((other) => isModal(other) && (other.blocks ?? info.id) === info.id);
  }

  get hasMenuOpen(): boolean {
    return this.all.some(({ kind }) => kind === "popup");
  }

  assertUnblocked(): void {
    const { blocker } = this;
    if (!blocker) return;
    const message = `The ${this} is blocked by the modal dialog ${spellWindow(blocker)}.`;
    throw new DesktopError("TARGET_BLOCKED", message, "Observe the app, and answer the dialog first.");
  }

  /** Another window of the same app. */
  sibling(info: Window): AppWindow {
    return new AppWindow(this.allowed, info, this.all);
  }

  /** This window as it is now. Throws once it has closed. */
  async refreshed(): Promise<AppWindow> {
    const { items } = await this.driver.windows(this.app);
    const info = items.find(({ id, ref }) => id === this.info.id && ref === this.info.ref);
    if (info) return new AppWindow(this.allowed, info, items);
    throw new TargetChanged(
      (await this.driver.isRunning(this.app)) ? "its window has closed" : "its app has ended",
    );
  }

  /** As `refreshed`, for a window that is about to get input. */
  async readyForInput(): Promise<AppWindow> {
    const now = await this.refreshed();
    now.assertUnblocked();
    return now;
  }

  /** It has no tree, and is read from its pixels. */
  get hasOnlyPixels(): boolean {
    const { unreadable, treeless, onScreen } = this.info;
    return Boolean(unreadable && onScreen && (treeless || this.allowed.drawn.settings.ocr));
  }

  get isReadable(): boolean {
    return !this.info.unreadable || this.hasOnlyPixels;
  }

  /** With `drawn: false` it leaves out the text that only pixels show, which takes far longer to read. */
  async tree({ drawn = true, ...query }: Partial<TreeQuery> & { drawn?: boolean } = {}): Promise<Tree> {
    const { root = this.info.ref } = query;
    if (isDrawn(root)) {
      const node = await this.describe({ ref: root });
      return { nodes: node ? [{ ...node, parent: -1 }] : [] };
    }
    if (this.hasOnlyPixels) {
      const top = { ...this.asNode(), parent: -1, unread: drawn ? undefined : NO_ROLES };
      const texts = drawn ? await this.allowed.drawn.nodes(this.where) : [];
      return { nodes: [top, ...texts.map((text) => ({ ...text, parent: 0 }))] };
    }
    if (drawn && !query.slice && this.allowed.drawn.settings.ocr) return this.treeWithDrawnText(query);
    const tree = await this.ownTree(query);
    if (!drawn || root !== this.info.ref || tree.cut || !(await this.isBare(tree.nodes))) return tree;
    return this.treeWithDrawnText(query).catch((error: unknown) => {
      if (!hasCode(error, "MISSING_PROGRAM", "PERMISSION_DENIED_SCREEN_RECORDING")) throw error;
      const unread = `it draws its contents itself. ${error.message} ${error.hint}`.replace(/\.$/, "");
      return { nodes: tree.nodes.map((node) => (node.parent < 0 ? { ...node, unread } : node)) };
    });
  }

  /** Whether its tree names nothing below the title bar. macOS gives every window that much. */
  async isBare(known?: TreeNode[]): Promise<boolean> {
    const { kind, onScreen, bounds, unreadable } = this.info;
    if (unreadable) return this.hasOnlyPixels;
    if ((kind !== "main" && kind !== "dialog") || !onScreen || bounds.height < 2 * TITLE_BAR.height)
      return false;
    const isContent = ({ node, parent }: Item): boolean =>
      Boolean(parent && node.bounds && node.bounds.y + node.bounds.height > bounds.y + TITLE_BAR.height);
    if (known && (known.length > TITLE_BAR.nodes || itemsOf(known).some(isContent))) return false;
    const { nodes, cut } = await this.ownTree({ maxNodes: TITLE_BAR.nodes });
    return nodes.length > 0 && !cut && itemsOf(nodes).every((item) => item.node.bounds && !isContent(item));
  }

  private async treeWithDrawnText(query: Partial<TreeQuery>): Promise<Tree> {
    const [tree, texts] = await Promise.all([
      this.ownTree({ ...query, detail: "full", seeking: undefined, holding: undefined }),
      this.allowed.drawn.nodes(this.where),
    ]);
    // With a cut tree, the text of the missing controls would be mistaken for drawn text.
    return tree.cut ? tree : { ...tree, nodes: withDrawnText(tree.nodes, texts) };
  }

  /** The window itself, without asking the app. */
  asNode(): Node {
    const { ref, kind, title: name, bounds } = this.info;
    const role = kind === "dialog" ? kind : "window";
    return { ref, role, nativeRole: "", name, bounds, visibility: "showing", enabled: true };
  }

  private async ownTree(query: Partial<TreeQuery>): Promise<Tree> {
    const { unreadable, remedy = "Bring it forward with: desktop window focus APP", ref } = this.info;
    if (unreadable)
      throw new DesktopError("WINDOW_NOT_FOUND", `The ${this} cannot be read: ${unreadable}.`, remedy);
    const tree = await this.driver.tree({
      ...this.where,
      root: ref,
      reach: "showing",
      detail: "full",
      maxNodes: LIMITS.treeNodes,
      maxDepth: LIMITS.treeDepth,
      budgetMs: Math.max(LIMITS.walkMs, this.allowed.timeoutMs ?? 0),
      ...query,
    });
    return { ...tree, nodes: withoutOtherApps(tree.nodes, this.allowed.allows) };
  }

  /** The node read afresh, or null once it is gone. */
  async describe({ ref }: { ref: Ref }): Promise<Node | null> {
    const [node] = await this.describeAll([ref]);
    return node ?? null;
  }

  async describeAll(refs: Ref[]): Promise<(Node | null)[]> {
    const [drawn, own] = [refs.filter(isDrawn), refs.filter((ref) => !isDrawn(ref))];
    const [texts, nodes] = await Promise.all([
      drawn.length > 0 ? this.allowed.drawn.describe(this.where, drawn) : [],
      own.length === 0 || this.hasOnlyPixels
        ? own.map((ref) => (ref === this.info.ref ? this.asNode() : null))
        : this.driver.describe({ ...this.where, refs: own }),
    ]);
    const [nextText, nextNode] = [texts.values(), nodes.values()];
    return refs.map((ref) => {
      const node = (isDrawn(ref) ? nextText : nextNode).next().value;
      return node && (!node.represents || this.allowed.allows(node.represents)) ? node : null;
    });
  }

  async text(node: { ref: Ref }): Promise<TextContent | null> {
    if (isDrawn(node.ref) || this.hasOnlyPixels) return null;
    return this.driver.text({ ...this.on(node), maxLength: LIMITS.readLength });
  }

  /** A tree holds only the start of a long text. This gives the node with all of it. */
  async withWholeText<T extends Node>(node: T): Promise<T> {
    const field = (["value", "name"] as const).find((name) => isLong(node[name]));
    const whole = field && !node.secure && (await this.text(node));
    return field && whole ? { ...node, [field]: whole.text } : node;
  }
}

/** Drops what stands for an app that is not allowed, such as its Dock icon, with all that it holds. */
function withoutOtherApps(nodes: TreeNode[], allows: (app: Identity) => boolean): TreeNode[] {
  if (!nodes.some(({ represents }) => represents)) return nodes;
  const kept: TreeNode[] = [];
  const newIndexes = new Map([[-1, -1]]);
  nodes.forEach((node, index) => {
    const parent = newIndexes.get(node.parent);
    if (parent === undefined || (node.represents && !allows(node.represents))) return;
    newIndexes.set(index, kept.push({ ...node, parent }) - 1);
  });
  return kept;
}

export const spellWindow = ({ id, title }: Window): string => `${quote(title)} (id ${id})`;

const isModal = (window: Window): boolean => window.modal && window.kind !== "popup" && !window.minimized;

/** Where the user is working: an open popup, else a modal dialog, else the window with the focus or on top. */
export function defaultWindow(windows: Window[]): Window | undefined {
  const showing = windows.filter(({ minimized, kind }) => !minimized && kind !== "bar");
  return (
    showing.find(({ kind }) => kind === "popup") ??
    showing.find(isModal) ??
    showing.find(({ focused }) => focused) ??
    showing.find(({ floating, unreadable }) => !floating && !unreadable) ??
    showing.find(({ floating }) => !floating) ??
    showing[0] ??
    windows[0]
  );
}

export function windowsNamed(windows: Window[], name: number | string): Window[] {
  const byId = windows.filter(({ id }) => String(id) === String(name));
  return byId.length > 0 ? byId : withLabel(windows, String(name), ({ title }) => [title]);
}

function windowNamed(windows: Window[], name: number | string): Window | undefined {
  const found = windowsNamed(windows, name);
  if (found.length <= 1) return found[0];
  const message = `Several windows have that title: ${found.map(spellWindow).join(", ")}.`;
  throw new DesktopError("AMBIGUOUS_TARGET", message, "Name one by its id.");
}
