import type { Point } from "../../../../protocol/results.ts";
import { NotSent } from "../../../driver.ts";
import type { Connection } from "./connection.ts";

const LOCAL_CLIENT_PID = 2;
const POINTER_ROOT = 1;

/** The top-level windows at one moment. Both lists run front to back. */
export interface Stack {
  /** The apps' windows that the window manager controls, most of them inside its frames. */
  managed: number[];
  /** The root window's children: the manager's frames, popups, and many windows that are never shown. */
  rootChildren: number[];
  focus: number;
  pidOf: PidOf;
}

export async function readStack(x: Connection): Promise<Stack> {
  const [stacked, listed, tree, { focus }, pidOf] = await Promise.all([
    x.numbers(x.root, "_NET_CLIENT_LIST_STACKING"),
    x.numbers(x.root, "_NET_CLIENT_LIST"),
    x.query("QueryTree", x.root),
    x.query("GetInputFocus"),
    readOwners(x),
  ]);
  const managed = [...new Set([...stacked, ...listed])].reverse();
  return { managed, rootChildren: tree.children.reverse(), focus, pidOf };
}

/** The top-level window that holds the input focus, which toolkits often put on a child. */
export function focusedWindow(x: Connection, stack: Stack): Promise<number | undefined> {
  return toplevelOf(x, stack, stack.focus);
}

export async function toplevelOf(x: Connection, stack: Stack, inner: number): Promise<number | undefined> {
  let window: number | undefined = inner;
  while (window !== undefined && window > POINTER_ROOT && window !== x.root) {
    if (stack.managed.includes(window) || stack.rootChildren.includes(window)) return window;
    window = (await x.queryUnlessGone("QueryTree", window))?.parent;
  }
  return undefined;
}

/** The app's top-level window that a click would reach; undefined on a frame or the bare desktop. */
export async function windowAt(x: Connection, stack: Stack, at: Point): Promise<number | undefined> {
  const [left, top] = [Math.floor(at.x), Math.floor(at.y)];
  const childOf = async (parent: number) =>
    (await x.queryUnlessGone("TranslateCoordinates", x.root, parent, left, top))?.child || undefined;
  const outermost = await childOf(x.root);
  for (let window = outermost; window; window = await childOf(window)) {
    if (stack.managed.includes(window)) return window;
  }
  return outermost && (await isManagers(x, outermost)) ? undefined : outermost;
}

export async function isManagers(x: Connection, window: number): Promise<boolean> {
  const [manager] = await x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK");
  return manager !== undefined && x.clientOf(window) === x.clientOf(manager);
}

type PidOf = (window: number) => Promise<number | undefined>;

/**
 * Which process made each window, as of now. We ask the server, because menus may lack `_NET_WM_PID`
 * and in a Flatpak it is wrong. The property serves when the server is in another pid namespace.
 */
export async function readOwners(x: Connection): Promise<PidOf> {
  const pids = await clientPids(x);
  if (pids.get(x.clientOf(x.window)) === process.pid) return async (window) => pids.get(x.clientOf(window));
  return async (window) => (await x.numbers(window, "_NET_WM_PID"))[0];
}

async function clientPids(x: Connection): Promise<Map<number, number | undefined>> {
  const resources = await x.extension("res").catch((error) => {
    if (!(error instanceof NotSent)) throw error;
  });
  if (!resources) return new Map();
  const clients = await x.ask<{ client: number; value: number[] }[]>((_, done) =>
    resources.QueryClientIds([{ client: 0, mask: LOCAL_CLIENT_PID }], done),
  );
  return new Map(clients.map(({ client, value }) => [client, value[0]]));
}
