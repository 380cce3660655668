import type { Family, Translation } from "x11";
import type { Point } from "../../../protocol/results.ts";
import { type Connection, unlessGone } from "./connection.ts";
import { type PidOf, readOwners } from "./owners.ts";

const POINTER_ROOT = 1;

/** The top-level windows at one moment. Both lists run front to back. */
export interface Stack {
  /** The apps' windows that the window manager has taken on, most of them inside its frames. */
  managed: number[];
  /** Frames, popups and much that is never shown. */
  rootChildren: number[];
  focus: number;
  pidOf: PidOf;
}

/** One round trip. */
export async function readStack(x: Connection): Promise<Stack> {
  const [stacked, listed, tree, { focus }, pidOf] = await Promise.all([
    x.numbers(x.root, "_NET_CLIENT_LIST_STACKING"),
    x.numbers(x.root, "_NET_CLIENT_LIST"),
    x.ask<Family>((client, done) => client.QueryTree(x.root, done)),
    x.ask<{ focus: number }>((client, done) => client.GetInputFocus(done)),
    readOwners(x),
  ]);
  const managed = [...new Set([...stacked, ...listed])].reverse();
  return { managed, rootChildren: tree.children.reverse(), focus, pidOf };
}

/** The top-level window that holds the input focus, which toolkits often put on a child. */
export async function focusedWindow(x: Connection, stack: Stack): Promise<number | undefined> {
  let window: number | undefined = stack.focus;
  while (window !== undefined && window > POINTER_ROOT && window !== x.root) {
    if (stack.managed.includes(window) || stack.rootChildren.includes(window)) return window;
    const child: number = window;
    window = (await unlessGone(x.ask<Family>((client, done) => client.QueryTree(child, done))))?.parent;
  }
  return undefined;
}

/** The app's top-level window that a click would reach; undefined on a frame or the bare desktop. */
export async function windowAt(x: Connection, stack: Stack, at: Point): Promise<number | undefined> {
  const childOf = async (parent: number) => {
    const hit = x.ask<Translation>((client, done) =>
      client.TranslateCoordinates(x.root, parent, Math.floor(at.x), Math.floor(at.y), done),
    );
    return (await unlessGone(hit))?.child || undefined;
  };
  const outermost = await childOf(x.root);
  for (let window = outermost; window; window = await childOf(window)) {
    if (stack.managed.includes(window)) return window;
  }
  const [manager] = await x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK");
  return outermost && manager && x.clientOf(outermost) === x.clientOf(manager) ? undefined : outermost;
}
