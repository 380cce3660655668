import { LIMITS } from "../../../protocol/limits.ts";
import type { Ref } from "../../../protocol/model.ts";
import type { InWindow } from "../../driver.ts";
import type { Accessible, Objects } from "./accessible.ts";
import { type Frame, frameOf, onScreen, UNCHANGED } from "./frame.ts";
import type { Look } from "./look.ts";
import { type Placed, place, placeRoot } from "./place.ts";
import { popupFrame } from "./popups.ts";
import { ROOT_PATH } from "./vocabulary.ts";

/** One window, as one request finds it. */
export class Scene {
  private readonly placed = new Map<Accessible, Promise<Placed | undefined>>();

  private constructor(
    private readonly objects: Objects,
    readonly root: Placed,
  ) {}

  /** Undefined once the window's tree is gone. */
  static async of({ objects, display }: Look, { app, window }: InWindow): Promise<Scene | undefined> {
    if (!window.ref) return undefined;
    const object = await objects.byRef(window.ref);
    const [xWindows, extents] = await Promise.all([
      display.windowsOf(app.pid),
      object.extents(),
      object.states(),
      object.role(),
    ]);
    const xWindow = xWindows.find(({ id }) => id === window.id);
    let frame: Frame = UNCHANGED;
    if (xWindow?.type === "popup") frame = await popupFrame(objects, object, xWindow, xWindows);
    else frame = frameOf(object.toolkit, extents, xWindow);
    const bounds = xWindow?.bounds ?? (extents ? onScreen(extents, frame) : window.bounds);
    const root = await placeRoot(object, bounds, frame);
    return root && new Scene(objects, root);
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
      [above] = await Promise.all([above.parent(), above.states(), above.role(), above.extents()]);
    }
    // A GTK3 widget that was destroyed answers for as long as its app holds on to it.
    if (!above && object.toolkit === "gtk3" && !(await chain.at(-1)?.states())?.has("visible"))
      return undefined;
    if (object.toolkit === "chromium" && (await Promise.all(chain.map(isLeftPage))).includes(true))
      return undefined;
    let placed: Promise<Placed | undefined> = (above && this.placed.get(above)) ?? Promise.resolve(this.root);
    for (const link of chain.reverse()) {
      placed = placed.then((parent) => parent && place(link, parent));
      this.placed.set(link, placed);
    }
    return placed;
  }
}

/** A page that is kept for the Back button still answers, names its old parent and says that it shows. */
async function isLeftPage(object: Accessible): Promise<boolean> {
  return (await object.role()) === "document web" && (await object.index()) < 0;
}
