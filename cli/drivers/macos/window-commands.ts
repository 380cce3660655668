import type { Window } from "../../protocol/model.ts";
import type { Rect } from "../../protocol/results.ts";
import { intersection } from "../../tree/geometry.ts";
import { type InWindow, ifOffered, unsupported, type WindowCommand } from "../driver.ts";
import { AXElement, beforeSending, inTurn, NO, YES } from "./element.ts";
import { APP, type Call, type NativeValue } from "./runtime.ts";

/** Where each window was before it was maximized, by window id. Ids are not reused within a login. */
export type FormerPlaces = Map<number, Rect>;

type Assignment = [attribute: string, value: NativeValue];

const REMEMBERED_PLACES = 256;

export async function commandWindow(
  call: Call,
  former: FormerPlaces,
  request: InWindow & WindowCommand,
): Promise<void> {
  const { app, window } = request;
  const own = new AXElement(call, app, window.ref);
  if (window.kind === "bar")
    throw unsupported("The status items and the Dock are no windows to arrange or focus.");
  switch (request.verb) {
    case "focus":
      return focus(own, window);
    case "minimize":
      return own.set("AXMinimized", YES);
    case "restore":
      return restore(own, window, former);
    case "maximize":
      return maximize(own, window, former);
    case "hide":
      return own.at(APP).set("AXHidden", YES);
    case "close":
      return close(own, window);
    case "move":
      return place(own, ["AXPosition", { point: request.position }]);
    case "resize":
      return place(own, ["AXSize", { size: request.size }]);
  }
}

/** The green button would go to full screen or fit the content, so the window is given its display's free area. */
async function maximize(own: AXElement, window: Window, former: FormerPlaces): Promise<void> {
  const { workAreas } = await beforeSending(own.call("windows", { app: own.app }));
  const [area] = workAreas.toSorted((a, b) => overlap(b, window.bounds) - overlap(a, window.bounds));
  if (!area || !(await own.isSettable("AXSize"))) throw unsupported("The window has a fixed size.");
  if (!window.maximized) former.set(window.id, window.bounds);
  for (const id of former.keys()) if (former.size > REMEMBERED_PLACES) former.delete(id);
  await inTurn([...reappearing(own, window), () => giveFrame(own, area)]);
}

function overlap(a: Rect, b: Rect): number {
  const shared = intersection(a, b);
  return shared ? shared.width * shared.height : 0;
}

async function restore(own: AXElement, window: Window, former: FormerPlaces): Promise<void> {
  if (!window.onScreen) return inTurn(reappearing(own, window));
  if (!window.maximized) return;
  const frame = former.get(window.id);
  if (frame) return giveFrame(own, frame);
  // The user zoomed it, so only the app knows where it was.
  const button = await own.linked("AXZoomButton");
  if (!button) throw unsupported("The window has no zoom button.");
  await button.perform("AXZoomWindow");
}

/** The changes that bring back a window that is hidden with its app, or minimized. */
function reappearing(own: AXElement, window: Window): (() => Promise<void>)[] {
  const unhide = () => own.at(APP).set("AXHidden", NO);
  const unminimize = () => own.set("AXMinimized", NO);
  return [...(window.onScreen ? [] : [unhide]), ...(window.minimized ? [unminimize] : [])];
}

/** macOS limits a size to what fits at the window's present position, so it is set before and after the move. */
function giveFrame(own: AXElement, { x, y, width, height }: Rect): Promise<void> {
  const size: Assignment = ["AXSize", { size: { width, height } }];
  return place(own, size, ["AXPosition", { point: { x, y } }], size);
}

/** Through Accessibility, since macOS ignores a background app's request to activate another. */
async function focus(own: AXElement, window: Window): Promise<void> {
  const top = (window.kind === "sheet" && (await own.linked("AXWindow"))) || own;
  const raise = [() => top.set("AXMain", YES), () => top.perform("AXRaise")];
  await inTurn([
    ...reappearing(top, window),
    // Some windows fail at these and come forward with their app all the same. The host looks whether it did.
    ...(window.kind === "popup" ? [] : raise.map((step) => () => step().catch(() => undefined))),
    () => own.at(APP).set("AXFrontmost", YES),
  ]);
}

async function close(own: AXElement, window: Window): Promise<void> {
  if (window.kind === "popup" && (await ifOffered(own.perform("cancel")))) return;
  const button = await own.linked("AXCloseButton", "AXCancelButton");
  if (!button) throw unsupported("The window has no close or cancel button.");
  await button.perform("AXPress");
}

/** While `AXEnhancedUserInterface` is on, as it is for Chrome's pages, windows animate and land elsewhere. */
async function place(own: AXElement, ...assignments: Assignment[]): Promise<void> {
  const attribute = "AXEnhancedUserInterface";
  const isEnhanced = (await own.at(APP).read(attribute))[attribute] === 1;
  // Apps obey this while returning an error.
  const enhance = (value: NativeValue) =>
    isEnhanced &&
    own.call("set", { app: own.app, ref: APP, attribute, value, unchecked: true }).catch(() => {});
  await enhance(NO);
  try {
    await inTurn(assignments.map((each) => () => own.set(...each)));
  } finally {
    await enhance(YES);
  }
}
