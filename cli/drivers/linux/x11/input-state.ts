import type { Point } from "../../../protocol/results.ts";
import type { InputState, Owner } from "../../driver.ts";
import type { Connection } from "./server/connection.ts";
import { focusedWindow, isManagers, readStack, type Stack, windowAt } from "./server/stack.ts";
import { BUTTONS_DOWN } from "./server/wire.ts";
import { boundsOf, describeWindow, unmanagedWindows } from "./windows.ts";

const ALREADY_GRABBED = 1;
/**
 * A menu grabs a moment before it shows, and lets go a moment after it hides. A window manager may hold a
 * click, with its button down, before it passes it on.
 */
const GRAB_SETTLING_MS = 200;

/**
 * A grab sends input to its holder whatever has the focus or lies under the pointer. X11 does not say
 * who holds one, so it counts as held by the foremost popup: a menu, or a screen locker's cover.
 * With no popup in sight it counts as another app's.
 */
export async function inputState(
  x: Connection,
  { app, at }: { app?: { pid: number }; at?: Point },
  dragging: boolean,
): Promise<InputState> {
  const deadline = performance.now() + GRAB_SETTLING_MS;
  for (;;) {
    const [stack, grabs, screen, { rootX, rootY, keyMask }] = await Promise.all([
      readStack(x),
      // During our drag the grabs are the source's own.
      dragging ? { keyboard: false, pointer: false } : readGrabs(x),
      boundsOf(x, x.root),
      x.query("QueryPointer", x.root),
    ]);
    const onScreen = at && screen && at.x >= 0 && at.y >= 0 && at.x < screen.width && at.y < screen.height;
    const [focus, under, unmanaged] = await Promise.all([
      focusedWindow(x, stack).then((window) => ownerOf(x, stack, window)),
      onScreen ? windowAt(x, stack, at).then((window) => ownerOf(x, stack, window)) : undefined,
      grabs.keyboard || grabs.pointer ? unmanagedWindows(x, stack, stack.rootChildren) : [],
    ]);
    const popup = unmanaged.find(({ type }) => type === "popup");
    const buttonHeld = !dragging && (keyMask & BUTTONS_DOWN) !== 0;
    // A manager's frames pass for popups.
    const hasHolder = popup && !(await isManagers(x, popup.id));
    const isUnexplained = !hasHolder && (grabs.keyboard || (at && grabs.pointer));
    if (isUnexplained && performance.now() < deadline) {
      await Bun.sleep(10);
      continue;
    }
    const holder = await ownerOf(x, stack, popup?.id);
    const diverted = (owner: Owner | undefined, grabbed: boolean) =>
      grabbed && owner?.pid !== holder?.pid ? holder : owner;
    const isAnothers = (usual: Owner | undefined) => !holder || holder.pid !== (app ?? usual)?.pid;
    const coversScreen =
      popup && screen && popup.bounds.width >= screen.width && popup.bounds.height >= screen.height;
    return {
      focus: diverted(focus, grabs.keyboard),
      under: diverted(under, grabs.pointer),
      screenLocked: Boolean(grabs.keyboard && coversScreen),
      keyboardHeld: grabs.keyboard && isAnothers(focus),
      ...(at && {
        pointer: { x: rootX, y: rootY },
        pointerHeld: buttonHeld || (grabs.pointer && isAnothers(under)),
      }),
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

async function ownerOf(x: Connection, stack: Stack, window: number | undefined): Promise<Owner | undefined> {
  const pid = window && (await stack.pidOf(window));
  if (!window || !pid) return undefined;
  const isListed = stack.managed.includes(window) || (await describeWindow(x, window));
  return isListed ? { pid, windowId: window } : { pid };
}
