import type { Process } from "../../../protocol/model.ts";
import { isRunning } from "../../../system/processes.ts";
import { socketOfDisplay } from "../../../system/socket-address.ts";
import { type Driver, type InWindow, NotSent } from "../../driver.ts";
import { capture } from "./capture.ts";
import { Clipboard } from "./clipboard/index.ts";
import { Input } from "./input/index.ts";
import { inputState } from "./input-state.ts";
import { listen } from "./listening.ts";
import { createQueue, nudge } from "./server/barriers.ts";
import { Connection } from "./server/connection.ts";
import { displayChecks, isXWayland, needsX11, sessionIsWayland, waylandCheck } from "./session.ts";
import { askToClose, commandWindow } from "./window-commands.ts";
import { WindowStackCache, type XWindow } from "./windows.ts";

export type { Extents, WindowStackCache, XWindow } from "./windows.ts";

/** X11 ids have 29 bits. A window with a larger id has no X window. */
export const FIRST_FOREIGN_WINDOW_ID = 0x40000000;

type Primitives =
  "checks" | "commandWindow" | "capture" | "quit" | "inputState" | "doubleClickLeftMs" | "post" | "listen";
type ClipboardPrimitives = "clipboardChangeCount" | "clipboardWasReadBy" | "readClipboard" | "writeClipboard";

export interface X11 extends Pick<Driver, "locks" | "ended" | "close" | Primitives | ClipboardPrimitives> {
  /** Whether apps may have windows that X11 does not know. */
  wayland: boolean;
  windowStack(): WindowStackCache;
  nudge(windowId: number): void;
}

export async function openX11(): Promise<X11> {
  if (!process.env.DISPLAY && sessionIsWayland()) return withoutX11();
  const x = await Connection.open(process.env.DISPLAY);
  const xwayland = await isXWayland(x);
  const wayland = xwayland || sessionIsWayland();
  const input = new Input(x);
  const clipboard = new Clipboard(x);
  const oneCaptureAtATime = createQueue();
  // A display that cannot take input can still be observed; `checks` and `post` say what it lacks.
  await input.prepare().catch(() => {});

  async function ownWindows(app: Process, purpose: string): Promise<XWindow[]> {
    const windows = await new WindowStackCache(x).windowsOf(app.pid);
    if (!isRunning(app)) {
      throw new NotSent("APP_NOT_FOUND", "The app is no longer running.", "See what runs with: desktop apps");
    }
    if (wayland && windows.length === 0) throw needsX11(`${purpose} a native Wayland app`);
    return windows;
  }

  /** Window ids are used again, so each is checked against its process. */
  async function ownWindow({ app, window }: InWindow, purpose: string): Promise<XWindow> {
    const found = (await ownWindows(app, purpose)).find(({ id }) => id === window.id);
    if (found) return found;
    if (wayland && window.id >= FIRST_FOREIGN_WINDOW_ID) throw needsX11(`${purpose} a native Wayland window`);
    throw new NotSent(
      "WINDOW_NOT_FOUND",
      "The window is not on this display.",
      "List those that are with: desktop windows APP",
    );
  }

  /** X11 cannot see a native window that lies over the point. */
  function requirePointer(): void {
    if (xwayland) throw needsX11("Using the pointer");
  }

  /** A compositor shares the clipboard with X11 only while an X11 window has the focus. */
  async function requireClipboard(): Promise<void> {
    if (xwayland && !(await new WindowStackCache(x).activePid())) throw needsX11("Using the clipboard");
  }

  return {
    wayland,
    locks: locksFor(x.displayNumber),
    ended: x.ended,
    checks: async () => [...(await displayChecks(x)), ...(wayland ? [waylandCheck(true)] : [])],
    async close() {
      await Promise.allSettled([input.close(), clipboard.close()]);
      await x.close();
    },

    windowStack: () => new WindowStackCache(x),
    nudge(id) {
      if (id < FIRST_FOREIGN_WINDOW_ID) nudge(x, id);
    },

    async commandWindow(request) {
      const windows =
        request.verb === "hide"
          ? (await ownWindows(request.app, "Hiding")).filter(isAppWindow)
          : [await ownWindow(request, "Managing")];
      await Promise.all(windows.map((window) => commandWindow(x, window, request)));
    },
    capture: (request) => oneCaptureAtATime(async () => capture(x, await ownWindow(request, "Capturing"))),
    async quit(app) {
      const windows = (await ownWindows(app, "Quitting")).filter(isAppWindow);
      // Closing a dialog would answer its question, so only the main windows are asked.
      const mains = windows.filter(({ transientFor }) => !windows.some(({ id }) => id === transientFor));
      await askToClose(x, mains);
    },

    async inputState({ app, at }) {
      if (wayland && app) await ownWindows(app, "Sending keys or clicks to");
      if (at) requirePointer();
      return inputState(x, { app, at }, input.dragging);
    },
    doubleClickLeftMs: (at) => input.doubleClickLeftMs(at),
    async post(events, keysFor) {
      if (events.some((event) => "at" in event)) requirePointer();
      await input.post(events, keysFor);
    },
    async listen(hear) {
      if (wayland) throw needsX11("Recording");
      return listen(`:${x.displayNumber}`, hear);
    },

    clipboardChangeCount: () => clipboard.changeCount(),
    clipboardWasReadBy: async (app) => clipboard.wasReadBy(app),
    readClipboard: (format) => requireClipboard().then(() => clipboard.read(format)),
    writeClipboard: ({ content, transient = false }) =>
      requireClipboard().then(() => clipboard.write(content, transient)),
  };
}

const isAppWindow = ({ type }: XWindow): boolean => type === "normal" || type === "dialog";

function withoutX11(): X11 {
  const refuse = (what: string) => () => Promise.reject(needsX11(what));
  return {
    wayland: true,
    locks: locksFor("wayland"),
    ended: new Promise(() => {}),
    checks: async () => [waylandCheck(false)],
    close: async () => {},
    windowStack: () => new WindowStackCache(),
    nudge() {},
    commandWindow: refuse("Managing a window"),
    capture: refuse("Capturing a window"),
    quit: refuse("Quitting an app"),
    inputState: refuse("Sending keys or clicks"),
    post: refuse("Sending keys or clicks"),
    listen: refuse("Recording"),
    clipboardChangeCount: refuse("Using the clipboard"),
    readClipboard: refuse("Using the clipboard"),
    writeClipboard: refuse("Using the clipboard"),
  };
}

/** Named after the display, so that hosts with different sockets share them. */
function locksFor(display: string): Driver["locks"] {
  const socket = socketOfDisplay({ ...process.env, DISPLAY: display });
  return { input: `${socket}.input`, paste: `${socket}.paste` };
}
