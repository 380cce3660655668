import type { Rect } from "../../../protocol/results.ts";
import { managerCaughtUp } from "./server/barriers.ts";
import type { Connection } from "./server/connection.ts";
import { focusedWindow, readStack, type Stack } from "./server/stack.ts";
import { type AtomName, ICONIC } from "./server/wire.ts";

const INPUT_OUTPUT = 1;
const VIEWABLE = 2;

export type Extents = Record<"left" | "right" | "top" | "bottom", number>;

export interface XWindow {
  id: number;
  pid: number;
  title: string;
  /** The app's own area, without the window manager's frame. */
  bounds: Rect;
  /** The window manager's decoration, around `bounds`. */
  frame: Extents;
  /** The shadow that GTK draws itself, inside `bounds`. */
  shadow: Extents;
  /** `other` is a dock, the desktop, a splash screen or a notification. */
  type: "normal" | "dialog" | "popup" | "other";
  modal: boolean;
  transientFor?: number;
  /** A palette, toolbar, dock or splash screen. */
  floating: boolean;
  minimized: boolean;
  maximized: boolean;
  onScreen: boolean;
  /** An open menu takes keys by a grab, and leaves the focus on its window. */
  focused: boolean;
}

/** Front to back, in one round trip, and one more while a popup is open. */
async function windowsOf(x: Connection, stack: Stack, pid: number): Promise<XWindow[]> {
  const own = async (ids: number[]) => {
    const pids = await Promise.all(ids.map(stack.pidOf));
    return ids.filter((_, index) => pids[index] === pid);
  };
  const [focus, unmanaged, managed] = await Promise.all([
    focusedWindow(x, stack),
    own(stack.rootChildren).then((ids) => unmanagedWindows(x, stack, ids)),
    own(stack.managed).then((ids) => Promise.all(ids.map((id) => describeWindow(x, id)))),
  ]);
  return [...unmanaged, ...managed].flatMap((window) =>
    window ? { ...window, pid, focused: window.id === focus } : [],
  );
}

type WindowType<Name = AtomName> = Name extends `_NET_WM_WINDOW_TYPE_${infer Type}` ? Type : never;

type Description = Omit<XWindow, "pid" | "focused">;

/** Those of the root's children `ids` that show and that no window manager looks after. */
export async function unmanagedWindows(x: Connection, stack: Stack, ids: number[]): Promise<Description[]> {
  const windows = await Promise.all(
    ids
      .filter((id) => !stack.managed.includes(id))
      .map(async (id) => {
        const attributes = await x.queryUnlessGone("GetWindowAttributes", id);
        if (attributes?.mapState !== VIEWABLE || attributes.klass !== INPUT_OUTPUT) return undefined;
        if (!attributes.overrideRedirect && stack.managed.length > 0) return undefined;
        return describeWindow(x, id);
      }),
  );
  // Toolkits keep tiny helper windows mapped, out of sight.
  return windows.flatMap((window) => (window && isInSight(window.bounds) ? window : []));
}

/** Undefined for a tooltip, a drag icon and a window that has gone. */
export async function describeWindow(x: Connection, id: number): Promise<Description | undefined> {
  const [attributes, bounds, title, types, states, [wmState], [transientFor], frame, shadow] =
    await Promise.all([
      x.queryUnlessGone("GetWindowAttributes", id),
      boundsOf(x, id),
      titleOf(x, id),
      x.numbers(id, "_NET_WM_WINDOW_TYPE"),
      x.numbers(id, "_NET_WM_STATE"),
      x.numbers(id, "WM_STATE"),
      x.numbers(id, "WM_TRANSIENT_FOR"),
      extentsOf(x, id, "_NET_FRAME_EXTENTS"),
      extentsOf(x, id, "_GTK_FRAME_EXTENTS"),
    ]);
  const is = (...names: WindowType[]) =>
    names.some((name) => types.includes(x.atoms[`_NET_WM_WINDOW_TYPE_${name}`]));
  if (!attributes || !bounds || is("TOOLTIP", "DND")) return undefined;
  let type: XWindow["type"] = "normal";
  if (is("DOCK", "DESKTOP", "SPLASH", "NOTIFICATION")) type = "other";
  else if (attributes.overrideRedirect) type = "popup";
  else if (is("DIALOG") || (transientFor && types.length === 0)) type = "dialog";
  const has = (state: AtomName) => states.includes(x.atoms[state]);
  // i3 also calls a window in a background tab hidden.
  const minimized = has("_NET_WM_STATE_HIDDEN") && wmState === ICONIC;
  return {
    id,
    title,
    bounds,
    frame,
    shadow,
    type,
    modal: has("_NET_WM_STATE_MODAL"),
    ...(transientFor && transientFor !== x.root ? { transientFor } : {}),
    floating: type === "other" || is("UTILITY", "TOOLBAR"),
    minimized,
    maximized: has("_NET_WM_STATE_MAXIMIZED_HORZ") && has("_NET_WM_STATE_MAXIMIZED_VERT"),
    onScreen: attributes.mapState === VIEWABLE && !minimized,
  };
}

export async function boundsOf(x: Connection, id: number): Promise<Rect | undefined> {
  const [size, origin] = await Promise.all([
    x.queryUnlessGone("GetGeometry", id),
    x.queryUnlessGone("TranslateCoordinates", id, x.root, 0, 0),
  ]);
  return size && origin && { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
}

async function titleOf(x: Connection, id: number): Promise<string> {
  const [modern, legacy] = await Promise.all([x.property(id, "_NET_WM_NAME"), x.property(id, "WM_NAME")]);
  const title = modern ?? legacy;
  return title?.data.toString(title.type === x.atoms.STRING ? "latin1" : "utf8") ?? "";
}

async function extentsOf(x: Connection, id: number, name: AtomName): Promise<Extents> {
  const [left = 0, right = 0, top = 0, bottom = 0] = await x.numbers(id, name);
  return { left, right, top, bottom };
}

function isInSight({ x, y, width, height }: Rect): boolean {
  return width > 1 && height > 1 && x + width > 0 && y + height > 0;
}

/** Reads the stack of windows when first asked, and answers from that reading. Empty without a connection. */
export class WindowStackCache {
  #stack: Promise<Stack> | undefined;
  readonly #windows = new Map<number, Promise<XWindow[]>>();

  constructor(private readonly x?: Connection) {}

  async windowsOf(pid: number): Promise<XWindow[]> {
    const { x } = this;
    if (!x) return [];
    return this.#windows.getOrInsertComputed(pid, async () => windowsOf(x, await this.#read(x), pid));
  }

  /** Drops the reading, once the window manager has shown the windows that were waiting for it. */
  async awaitManager(): Promise<void> {
    if (this.x) await managerCaughtUp(this.x);
    this.#stack = undefined;
    this.#windows.clear();
  }

  /** What its toolkit calls this kind of window. */
  async roleOf(id: number): Promise<string | undefined> {
    return (await this.x?.property(id, "WM_WINDOW_ROLE"))?.data.toString();
  }

  async activePid(): Promise<number | undefined> {
    if (!this.x) return undefined;
    const stack = await this.#read(this.x);
    const window = await focusedWindow(this.x, stack);
    if (!window || (stack.managed.length > 0 && !stack.managed.includes(window))) return undefined;
    return stack.pidOf(window);
  }

  /** The pids that have a managed window, each with the names that it gives itself there. */
  async windowOwners(): Promise<Map<number, string[]>> {
    const { x } = this;
    const owners = new Map<number, string[]>();
    if (!x) return owners;
    const { managed, pidOf } = await this.#read(x);
    const windows = await Promise.all(
      managed.map((id) => Promise.all([pidOf(id), x.property(id, "WM_CLASS")])),
    );
    for (const [pid, windowClass] of windows) {
      const names = windowClass?.data.toString().split("\0", 2).filter(Boolean) ?? [];
      if (pid) owners.set(pid, [...(owners.get(pid) ?? []), ...names]);
    }
    return owners;
  }

  #read(x: Connection): Promise<Stack> {
    this.#stack ??= readStack(x);
    return this.#stack;
  }
}
