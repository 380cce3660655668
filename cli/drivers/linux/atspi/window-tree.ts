import { LIMITS } from "../../../protocol/limits.ts";
import type { Ref } from "../../../protocol/model.ts";
import type { InWindow } from "../../driver.ts";
import type { WindowStackCache, X11 } from "../x11/index.ts";
import { type Accessible, Objects } from "./accessible.ts";
import type { Bus } from "./bus.ts";
import { onScreen, type Placed, place, placeRoot } from "./place.ts";
import { ROOT_PATH } from "./vocabulary.ts";
import { popupTransform, transformIn } from "./windows.ts";

/** The desktop as one read finds it, or a few reads that belong together. Nothing is asked twice. */
export class ReadCache {
  readonly objects: Objects;
  readonly display: WindowStackCache;
  readonly wayland: boolean;
  private listing?: ReturnType<Bus["members"]>;

  constructor(
    private readonly bus: Bus,
    private readonly x11: X11,
  ) {
    this.objects = new Objects(bus);
    this.display = x11.windowStack();
    this.wayland = x11.wayland;
  }

  anew(): ReadCache {
    return new ReadCache(this.bus, this.x11);
  }

  members(): ReturnType<Bus["members"]> {
    this.listing ??= this.bus.members();
    return this.listing;
  }
}

/** One window, as one request finds it. */
export class WindowTree {
  private readonly placed = new Map<Accessible, Promise<Placed | undefined>>();

  private constructor(
    readonly objects: Objects,
    readonly root: Placed,
    /** All of the app's X windows. */
    readonly windowIds: number[],
  ) {}

  /** Undefined once the window's tree is gone. */
  static async of(
    { objects, display }: ReadCache,
    { app, window }: InWindow,
  ): Promise<WindowTree | undefined> {
    if (!window.ref) return undefined;
    const object = await objects.byRef(window.ref);
    const [xWindows, extents] = await Promise.all([
      display.windowsOf(app.pid),
      object.extents(),
      object.states(),
      object.role(),
    ]);
    const xWindow = xWindows.find(({ id }) => id === window.id);
    const transform =
      xWindow?.type === "popup"
        ? await popupTransform(object, xWindow, xWindows)
        : transformIn({ object, extents }, xWindow);
    const bounds = xWindow?.bounds ?? (extents ? onScreen(extents, transform) : window.bounds);
    const root = await placeRoot(object, bounds, transform);
    const windowIds = xWindows.map(({ id }) => id);
    return root && new WindowTree(objects, root, windowIds);
  }

  async locate(ref: Ref): Promise<Placed | undefined> {
    return this.place(await this.objects.byRef(ref));
  }

  /** Places an object by way of its ancestors, so that it reads just as it does in a walk. */
  async place(object: Accessible): Promise<Placed | undefined> {
    const chain: Accessible[] = [];
    let above: Accessible | undefined = object;
    while (above && above !== this.root.object && above.path !== ROOT_PATH && !this.placed.has(above)) {
      if (chain.includes(above) || chain.length > LIMITS.treeDepth) break;
      chain.push(above);
      [above] = await Promise.all([
        above.toolkit.parentOf(above, this.root.object),
        above.states(),
        above.role(),
        above.extents(),
      ]);
    }
    if (await object.toolkit.isDetached?.(chain, above !== undefined)) return undefined;
    let placed: Promise<Placed | undefined> = (above && this.placed.get(above)) ?? Promise.resolve(this.root);
    for (const link of chain.reverse()) {
      placed = placed.then((parent) => parent && place(link, parent));
      this.placed.set(link, placed);
    }
    return placed;
  }
}
