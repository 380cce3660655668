import type { Rect, WindowKind } from "../../protocol/results.ts";
import type { Listing, Process, Window } from "../driver.ts";
import { rectOf, refOf, textOf } from "./attributes.ts";
import type { Attributes, Call, NativeWindows } from "./runtime.ts";

type NativeWindow = NativeWindows["windows"][number];

export function isSamePlace(a: Rect, b: Rect): boolean {
  return (["x", "y", "width", "height"] as const).every((side) => Math.abs(a[side] - b[side]) <= 2);
}

/** Undefined for what is no window, such as Finder's desktop or a tooltip. */
function kindOf(window: Attributes, app: Attributes): WindowKind | undefined {
  const { AXRole, AXSubrole, AXIdentifier, AXModal, AXMinimized } = window;
  if (AXRole === "AXMenu") return "popup";
  if (AXRole === "AXSheet") return "sheet";
  if (AXRole === "AXPopover") return "dialog";
  if (AXRole !== "AXWindow") return undefined;
  if (AXModal || AXIdentifier === "open-panel" || AXIdentifier === "save-panel") return "dialog";
  // AppKit calls any window a dialog while it is minimized or hidden.
  return AXSubrole === "AXStandardWindow" || AXMinimized || app.AXHidden ? "main" : "dialog";
}

export async function listWindows(call: Call, app: Process): Promise<Listing<Window>> {
  return translateWindows(await call("windows", { app }));
}

export function translateWindows(native: NativeWindows): Listing<Window> {
  const { onScreen, offScreen } = native;
  const warnings: string[] = [];
  const taken = new Set(native.windows.map(({ id }) => id));
  const found = new Map<string, Window>();
  // The runtime lists a window before its sheets, unless the app itself lists them.
  for (const each of native.windows.toSorted(
    (a, b) => Number(Boolean(a.parent)) - Number(Boolean(b.parent)),
  )) {
    const [kind, bounds] = [kindOf(each.attributes, native.app), each.attributes.frame];
    if (!kind || !bounds) continue;
    const id =
      each.id ??
      [...onScreen, ...offScreen].find((it) => !taken.has(it.id) && isSamePlace(it.frame, bounds))?.id;
    if (id === undefined)
      warnings.push("One of its windows is unknown to the window server, and is left out.");
    else
      found.set(
        each.ref,
        translate(native, each, { id, kind, bounds: rectOf(bounds) }, found.get(each.parent ?? "")),
      );
    taken.add(id);
  }
  const items = frontToBack([...found.values()], native);
  const key = keyWindow(items, native);
  if (key) key.focused = true;

  // Closed windows linger in the window server, so these cannot be listed as open.
  const unlisted = offScreen.filter(
    ({ id, layer, frame }) => !taken.has(id) && layer === 0 && frame.height >= 100,
  );
  if (unlisted.some(({ hasTitle }) => hasTitle) || (items.length === 0 && unlisted.length > 0)) {
    warnings.push("It may have windows on another Space, which macOS lists only once you switch to it.");
  }
  return { items, warnings };
}

function translate(
  { app, onThisSpace, onScreen }: NativeWindows,
  { ref, attributes }: NativeWindow,
  known: Pick<Window, "id" | "kind" | "bounds">,
  parent?: Window,
): Window {
  const minimized = parent?.minimized ?? attributes.AXMinimized === 1;
  const isAway =
    attributes.AXRole === "AXWindow" &&
    !onThisSpace.includes(ref) &&
    !onScreen.some(({ id }) => id === known.id);
  const unreadable =
    parent?.unreadable ?? (isAway && !minimized && !app.AXHidden ? "it is on another Space" : undefined);
  return {
    ...known,
    ref,
    title: textOf(attributes.AXTitle) || textOf(attributes.AXDescription),
    modal: known.kind === "sheet" || attributes.AXModal === 1,
    blocks: parent?.id,
    focused: false,
    minimized,
    onScreen: !minimized && !unreadable && app.AXHidden !== 1,
    unreadable,
  };
}

function frontToBack(windows: Window[], { onScreen }: NativeWindows): Window[] {
  const depth = ({ id, kind }: Window): number => {
    const index = onScreen.findIndex((window) => window.id === id);
    return kind === "popup" ? index - onScreen.length : index < 0 ? onScreen.length : index;
  };
  const withSheets = (window: Window): Window[] => [
    ...windows.filter(({ blocks, id }) => blocks === window.id && id !== window.id).flatMap(withSheets),
    window,
  ];
  return windows
    .filter(({ blocks, id }) => blocks === undefined || blocks === id)
    .sort((a, b) => depth(a) - depth(b))
    .flatMap(withSheets);
}

/** Some apps name the sheet as their focused window, and some the window under it. */
function keyWindow(windows: Window[], { app }: NativeWindows): Window | undefined {
  if (app.AXFrontmost !== 1) return undefined;
  let key = windows.find(({ ref, onScreen }) => onScreen && ref === refOf(app.AXFocusedWindow));
  for (const window of windows.toReversed()) if (key && window.blocks === key.id) key = window;
  return key;
}
