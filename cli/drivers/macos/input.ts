import type { Process } from "../../protocol/model.ts";
import type { Driver, Owner } from "../driver.ts";
import { beforeSending } from "./attributes.ts";
import { nativeEvents, needsLayout } from "./events.ts";
import type { Call, KeyboardLayout, NativeOwner, ServerWindow } from "./runtime.ts";
import { isSamePlace, listWindows } from "./windows.ts";

const NO_LAYOUT: KeyboardLayout = { plain: [], shift: [], command: [], latin: [] };

export function input(call: Call): Pick<Driver, "inputState" | "post"> {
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

  async function ownerOf(
    { owner, window }: { owner: NativeOwner; window: ServerWindow },
    app?: Process,
  ): Promise<Owner> {
    return owner.isPanelService ? ownerOfPanel(window, app) : { pid: owner.pid, windowId: window.id };
  }

  return {
    async inputState({ app, at }) {
      const session = await call("session", { at, meansToPost: app !== undefined });
      const { screenLocked, secureInputHolder, keyboard, front, under } = session;
      if (screenLocked) return { screenLocked };
      // A panel that takes keys belongs to the app in front.
      const typist = keyboard?.isPanelService ? front : keyboard;
      const [focus, hit] = await Promise.all([
        typist && focusOf(typist, app),
        under && ownerOf(under, app ?? front),
      ]);
      return { screenLocked, secureInputHolder, focus, under: hit };
    },

    async post(events) {
      // The user can switch layouts at any time.
      const layout = events.some(needsLayout) ? await beforeSending(call("keyboardLayout", {})) : NO_LAYOUT;
      await call("post", { events: events.flatMap((event) => nativeEvents(event, layout)) });
    },
  };
}
