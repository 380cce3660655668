import type { Process, Ref } from "../../protocol/model.ts";
import type { Call } from "./runtime.ts";

/** Observed on the app's own element, which gets those of all its elements. */
// biome-ignore format: a table
const NOTIFICATIONS = [
  "AXValueChanged", "AXTitleChanged", "AXCreated", "AXUIElementDestroyed", "AXLayoutChanged",
  "AXFocusedUIElementChanged", "AXFocusedWindowChanged", "AXWindowCreated", "AXSheetCreated",
  "AXWindowMiniaturized", "AXWindowDeminiaturized", "AXWindowResized", "AXMenuOpened", "AXMenuClosed",
  "AXSelectedChildrenChanged", "AXSelectedRowsChanged", "AXSelectedCellsChanged", "AXRowCountChanged",
  "AXRowExpanded", "AXRowCollapsed", "AXElementBusyChanged",
  // Pages add these.
  "AXLoadComplete", "AXLiveRegionChanged", "AXExpandedChanged",
];

/** The runtime answers `notifications` once it has some, so an idle subscription costs nothing. */
export async function subscribe(call: Call, app: Process, onChange: (ref: Ref) => void): Promise<() => void> {
  const id = await call("subscribe", { app, notifications: NOTIFICATIONS });
  const passOn = async (): Promise<void> => {
    for (;;) {
      const batch = await call("notifications", { id });
      if (!batch) return;
      for (const { ref } of batch) onChange(ref);
    }
  };
  // These fail only once the runtime has gone, and the host ends with it.
  passOn().catch(() => {});
  return () => void call("unsubscribe", { id }).catch(() => {});
}
