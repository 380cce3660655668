import type { Process, Window } from "../../protocol/model.ts";
import type { Point } from "../../protocol/results.ts";
import { contains } from "../../tree/geometry.ts";
import type { Driver, Owner } from "../driver.ts";
import { beforeSending } from "./element.ts";
import { nativeEvents, needsLayout } from "./events.ts";
import type { OtherApps } from "./other-apps.ts";
import type { Call, KeyboardLayout, NativeOwner, ServerWindow } from "./runtime.ts";
import { isSamePlace, listWindows, translateWindows } from "./windows.ts";

const NO_LAYOUT: KeyboardLayout = { plain: [], shift: [], command: [], latin: [] };

const PANEL_SERVICE = "com.apple.appkit.xpc.openAndSavePanelService";
const STATUS_LAYER = 25;

export function input(call: Call, otherApps: OtherApps): Pick<Driver, "inputState" | "post"> {
  /** Only the app that was asked about is asked which of its windows has the keys. */
  async function focusOf(owner: NativeOwner, app?: Process): Promise<Owner> {
    if (owner.pid !== app?.pid) return { pid: owner.pid };
    const key = (await listWindows(call, app)).items.find(({ focused }) => focused);
    // Window 0 is none: an app whose windows are all away still has the keys, but no window does.
    return { pid: owner.pid, windowId: key?.id ?? 0 };
  }

  /** A window of the panel service is the app's if the app lists one in that very place. */
  async function ownerOfPanel(panel: ServerWindow, app?: Process): Promise<Owner> {
    const windows = app ? await listWindows(call, app).catch(() => undefined) : undefined;
    const own = windows?.items.find(
      ({ id, bounds, onScreen }) => id === panel.id || (onScreen && isSamePlace(bounds, panel.frame)),
    );
    return app && own ? { pid: app.pid, windowId: own.id } : { pid: panel.pid, windowId: panel.id };
  }

  async function barAt(app: Process, at: Point): Promise<Window | undefined> {
    const native = await call("windows", { app }).catch(() => undefined);
    const isOnItem = native?.bar?.frames.some((item) => contains(item, at));
    return native && isOnItem ? translateWindows(native).items.find(({ kind }) => kind === "bar") : undefined;
  }

  async function ownerOf(
    { owner, window }: { owner: NativeOwner; window: ServerWindow },
    at: Point,
    app?: Process,
  ): Promise<Owner> {
    if (owner.bundleId === PANEL_SERVICE) return ownerOfPanel(window, app);
    // From macOS 26 on, Control Center draws the status items of every app.
    const mayBeItsItem = owner.pid === app?.pid || owner.bundleId === "com.apple.controlcenter";
    const bar = app && mayBeItsItem && window.layer === STATUS_LAYER && (await barAt(app, at));
    return bar ? { pid: app.pid, windowId: bar.id } : { pid: owner.pid, windowId: window.id };
  }

  return {
    async inputState({ app, at }) {
      if (app) await otherApps.assertShowsNone(app, "Keys and the pointer cannot reach it");
      const session = await call("session", { at, meansToPost: app !== undefined });
      const { screenLocked, secureInputHolder, keyboard, front, under, pointer, pointerHeld } = session;
      if (screenLocked) return { screenLocked };
      // A panel that takes keys belongs to the app in front.
      const keyReceiver = keyboard?.bundleId === PANEL_SERVICE ? front : keyboard;
      const [focus, hit] = await Promise.all([
        keyReceiver && focusOf(keyReceiver, app),
        under && at && ownerOf(under, at, app ?? front),
      ]);
      return { screenLocked, secureInputHolder, focus, under: hit, pointer, pointerHeld };
    },

    async post(events, keysFor) {
      // The user can switch layouts at any time.
      const layout = events.some(needsLayout) ? await beforeSending(call("keyboardLayout", {})) : NO_LAYOUT;
      await call("post", { events: events.flatMap((event) => nativeEvents(event, layout)), keysFor });
    },
  };
}
