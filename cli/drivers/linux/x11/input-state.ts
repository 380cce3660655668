import type { Point } from "../../../protocol/results.ts";
import type { InputState, Owner } from "../../driver.ts";
import type { Connection } from "./server/connection.ts";
import { focusedWindow, readStack, type Stack, windowAt } from "./server/stack.ts";
import { boundsOf, type Description, describeWindow, unmanagedWindows } from "./windows.ts";

const ALREADY_GRABBED = 1;
/** A closing menu hides a moment before it lets go of the keyboard. */
const GRAB_SETTLING_MS = 200;

/**
 * A grab sends input to its holder whatever has the focus or lies under the pointer. X11 does not say
 * who holds one, so it counts as held by the foremost popup: a menu, or a screen locker's cover.
 */
export async function inputState(
  x: Connection,
  at: Point | undefined,
  dragging: boolean,
): Promise<InputState> {
  const deadline = performance.now() + GRAB_SETTLING_MS;
  for (;;) {
    const [stack, grabs, screen] = await Promise.all([readStack(x), readGrabs(x), boundsOf(x, x.root)]);
    const onScreen = at && screen && at.x >= 0 && at.y >= 0 && at.x < screen.width && at.y < screen.height;
    const [focus, under, popup] = await Promise.all([
      focusedWindow(x, stack).then((window) => ownerOf(x, stack, window)),
      onScreen ? windowAt(x, stack, at).then((window) => ownerOf(x, stack, window)) : undefined,
      // During our drag the grabs are the source's own.
      !dragging && (grabs.keyboard || grabs.pointer) ? foremostPopup(x, stack) : undefined,
    ]);
    if (!popup) {
      if (dragging || !grabs.keyboard) return { focus, under, screenLocked: false };
      if (performance.now() > deadline)
        return { under: grabs.pointer ? undefined : under, screenLocked: false };
      await Bun.sleep(10);
      continue;
    }
    const holder = await ownerOf(x, stack, popup.id);
    const diverted = (owner: Owner | undefined, grabbed: boolean) =>
      grabbed && owner?.pid !== holder?.pid ? holder : owner;
    const coversScreen = screen && popup.bounds.width >= screen.width && popup.bounds.height >= screen.height;
    return {
      focus: diverted(focus, grabs.keyboard),
      under: diverted(under, grabs.pointer),
      screenLocked: Boolean(grabs.keyboard && coversScreen),
    };
  }
}

/** A grab for a hidden window always fails, unseen by any app, and the reason tells if one is held. */
async function readGrabs(x: Connection): Promise<{ keyboard: boolean; pointer: boolean }> {
  const [keyboard, pointer] = await Promise.all([
    x.query("GrabKeyboard", x.window, 0, 0, 1, 1),
    x.query("GrabPointer", x.window, 0, 0, 1, 1, 0, 0, 0),
  ]);
  return { keyboard: keyboard === ALREADY_GRABBED, pointer: pointer === ALREADY_GRABBED };
}

async function foremostPopup(x: Connection, stack: Stack): Promise<Description | undefined> {
  return (await unmanagedWindows(x, stack, stack.rootChildren)).find(({ type }) => type === "popup");
}

async function ownerOf(x: Connection, stack: Stack, window: number | undefined): Promise<Owner | undefined> {
  const pid = window && (await stack.pidOf(window));
  if (!window || !pid) return undefined;
  const isListed = stack.managed.includes(window) || (await describeWindow(x, window));
  return isListed ? { pid, windowId: window } : { pid };
}
