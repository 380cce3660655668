import { fileURLToPath } from "node:url";
import type { Process, Window } from "../../protocol/model.ts";
import type { Rect, WindowKind } from "../../protocol/results.ts";
import type { Listing } from "../driver.ts";
import { around, rectOf, refOf, textOf, visible } from "./attributes.ts";
import type { Attributes, Call, NativeWindows } from "./runtime.ts";

type NativeWindow = NativeWindows["windows"][number];

const WIDEST_MARGIN = 100;
/** The window server counts from 1 at each login, and never gets here. */
const MADE_UP_IDS = 2 ** 31;

const MENU_LAYER = 101;

export function isSamePlace(a: Rect, b: Rect, tolerance = 2): boolean {
  return (["x", "y", "width", "height"] as const).every((side) => Math.abs(a[side] - b[side]) <= tolerance);
}

/** The window of a SwiftUI alert has a transparent margin around the sheet. */
function surrounds(outer: Rect, inner: Rect): boolean {
  const [dx, dy] = [(outer.width - inner.width) / 2, (outer.height - inner.height) / 2];
  const centred = { ...inner, x: outer.x + dx, y: outer.y + dy };
  return [dx, dy].every((margin) => margin >= -1 && margin <= WIDEST_MARGIN) && isSamePlace(centred, inner);
}

/** Undefined for what is no window, such as Finder's desktop or a tooltip. */
function kindOf({ ref, attributes }: NativeWindow, app: Attributes, layer: number): WindowKind | undefined {
  const { AXRole, AXSubrole, AXIdentifier, AXModal, AXMinimized, AXMain, AXTitle, AXCloseButton } =
    attributes;
  if (AXRole === "AXMenu") return "popup";
  if (AXRole === "AXSheet") return "sheet";
  if (AXRole === "AXPopover") return "dialog";
  if (AXRole !== "AXWindow") return undefined;
  if (AXModal || AXIdentifier === "open-panel" || AXIdentifier === "save-panel") return "dialog";
  // AppKit calls any window a dialog while it is minimized or hidden.
  if (AXSubrole === "AXStandardWindow" || AXMinimized || app.AXHidden) return layer > 0 ? "dialog" : "main";

  const isKey = refOf(app.AXFocusedWindow) === ref;
  const { width = 0, height = 0 } = attributes.frame ?? {};
  if (width * height <= 1) return undefined;
  // A window without a title bar can still be the one that the app works in.
  if (AXMain || (isKey && !app.AXMainWindow)) return layer > 0 ? "dialog" : "main";
  const isTiny = height < 25 || Math.max(width, height) < 100;
  // Tooltips, and the bubble that shows Caps Lock.
  if (isTiny && !isKey && !AXCloseButton) return undefined;
  // Java, Qt and Chrome draw menus as windows. A palette or picker takes the keys until it is dismissed.
  const isPlain = AXSubrole === "AXUnknown" || !AXTitle;
  return isPlain && (isKey || layer === MENU_LAYER) ? "popup" : "dialog";
}

/** Terminals round their size to whole characters, so a maximized window may fall a little short. */
const fills = (bounds: Rect, area: Rect): boolean => isSamePlace(bounds, area, 24);

export async function listWindows(call: Call, app: Process): Promise<Listing<Window>> {
  return translateWindows(await call("windows", { app }));
}

export function translateWindows(native: NativeWindows): Listing<Window> {
  const { onScreen, offScreen } = native;
  const warnings: string[] = [];
  const taken = new Set(native.windows.map(({ id }) => id));
  const found = new Map<string, Window>();
  // The runtime lists a window before its sheets, unless the app itself lists them.
  const rank = ({ attributes, parent }: NativeWindow): number =>
    Number(attributes.AXRole === "AXSheet") + Number(Boolean(parent));
  for (const each of native.windows.toSorted((a, b) => rank(a) - rank(b))) {
    const { frame, AXRole } = each.attributes;
    if (!frame) continue;
    const isSheet = AXRole === "AXSheet";
    // A sheet may give the id of the window under it.
    const ownId = isSheet && [...found.values()].some(({ id }) => id === each.id) ? undefined : each.id;
    const fits = isSheet ? surrounds : isSamePlace;
    const server = [...onScreen, ...offScreen].find((it) =>
      ownId === undefined ? !taken.has(it.id) && fits(it.frame, frame) : it.id === ownId,
    );
    const layer = server?.layer ?? 0;
    const kind = kindOf(each, native.app, layer);
    if (!kind) continue;
    // Left out, a sheet would seem not to block its window, and could not be answered.
    const id = ownId ?? server?.id ?? (isSheet ? MADE_UP_IDS + Number(each.ref) : undefined);
    if (id === undefined) {
      warnings.push("One of its windows is unknown to the window server, and is left out.");
      continue;
    }
    const bounds = rectOf(isSheet && server ? server.frame : frame);
    found.set(each.ref, translate(native, each, { id, kind, bounds }, layer, found.get(each.parent ?? "")));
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
  return { items: [...items, ...barOf(native)], warnings };
}

function translate(
  { app, onThisSpace, onScreen, workAreas }: NativeWindows,
  { ref, attributes }: NativeWindow,
  known: Pick<Window, "id" | "kind" | "bounds">,
  layer: number,
  parent?: Window,
): Window {
  const minimized = parent?.minimized ?? attributes.AXMinimized === 1;
  const isAway =
    attributes.AXRole === "AXWindow" &&
    !onThisSpace.includes(ref) &&
    !onScreen.some(({ id }) => id === known.id);
  const unreadable =
    parent?.unreadable ?? (isAway && !minimized && !app.AXHidden ? "it is on another Space" : undefined);
  const modal = known.kind === "sheet" || attributes.AXModal === 1;
  const isPanel = known.kind === "dialog" && attributes.AXRole === "AXWindow" && !modal;
  const isInUse = attributes.AXMain === 1 || refOf(app.AXFocusedWindow) === ref;
  return {
    ...known,
    ref,
    title: visible(textOf(attributes.AXTitle) || textOf(attributes.AXDescription)),
    modal,
    floating: (isPanel && (layer > 0 || !isInUse)) || undefined,
    maximized: known.kind === "main" ? workAreas.some((area) => fills(known.bounds, area)) : undefined,
    document: pathOf(textOf(attributes.AXDocument)),
    blocks: parent?.id,
    focused: false,
    minimized,
    onScreen: !minimized && !unreadable && app.AXHidden !== 1,
    unreadable,
  };
}

function pathOf(document: string): string | undefined {
  const url = URL.parse(document);
  // A browser gives the address of its page here.
  return url?.protocol === "file:" && !url.host && !/%2f/i.test(document) ? fileURLToPath(url) : undefined;
}

/** Status items and the Dock's icons are in no window of the app, so a window is made up for them. */
function barOf({ bar }: NativeWindows): Window[] {
  const bounds = around(bar?.frames.filter(({ width, height }) => width > 0 && height > 0) ?? []);
  if (!bar || !bounds) return [];
  const state = { modal: false, focused: false, minimized: false, onScreen: true, floating: true };
  return [
    { id: MADE_UP_IDS + Number(bar.ref), ref: bar.ref, title: bar.title, kind: "bar", bounds, ...state },
  ];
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
