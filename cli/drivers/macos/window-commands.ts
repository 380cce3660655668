import type { Rect } from "../../protocol/results.ts";
import { intersection } from "../../tree/geometry.ts";
import { type InWindow, ifOffered, unsupported, type WindowCommand } from "../driver.ts";
import { beforeSending, inTurn, readAttributes, refOf } from "./attributes.ts";
import { NO, performAction, setAttribute, YES } from "./changing.ts";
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
  if (window.kind === "bar")
    throw unsupported("The status items and the Dock are no windows to arrange or focus.");
  switch (request.verb) {
    case "focus":
      return focus(call, request);
    case "minimize":
      return setAttribute(call, { app, ref: window.ref }, "AXMinimized", YES);
    case "restore":
      return restore(call, former, request);
    case "maximize":
      return maximize(call, former, request);
    case "hide":
      return setAttribute(call, { app, ref: APP }, "AXHidden", YES);
    case "close":
      return close(call, request);
    case "move":
      return place(call, request, ["AXPosition", { point: request.position }]);
    case "resize":
      return place(call, request, ["AXSize", { size: request.size }]);
  }
}

/** The green button would go to full screen or fit the content, so the window is given its display's free area. */
async function maximize(call: Call, former: FormerPlaces, { app, window }: InWindow): Promise<void> {
  const { workAreas } = await beforeSending(call("windows", { app }));
  const [area] = workAreas.toSorted((a, b) => overlap(b, window.bounds) - overlap(a, window.bounds));
  const canResize = await beforeSending(call("isSettable", { app, ref: window.ref, attribute: "AXSize" }));
  if (!area || !canResize) throw unsupported("The window has a fixed size.");
  if (!window.maximized) former.set(window.id, window.bounds);
  for (const id of former.keys()) if (former.size > REMEMBERED_PLACES) former.delete(id);
  await inTurn([...reappearing(call, { app, window }), () => giveFrame(call, { app, window }, area)]);
}

function overlap(a: Rect, b: Rect): number {
  const shared = intersection(a, b);
  return shared ? shared.width * shared.height : 0;
}

async function restore(call: Call, former: FormerPlaces, { app, window }: InWindow): Promise<void> {
  if (!window.onScreen) return inTurn(reappearing(call, { app, window }));
  if (!window.maximized) return;
  const frame = former.get(window.id);
  if (frame) return giveFrame(call, { app, window }, frame);
  // The user zoomed it, so only the app knows where it was.
  const buttons = await beforeSending(readAttributes(call, { app, ref: window.ref }, "AXZoomButton"));
  const ref = refOf(buttons.AXZoomButton);
  if (!ref) throw unsupported("The window has no zoom button.");
  await performAction(call, { app, ref }, "AXZoomWindow");
}

/** The changes that bring back a window that is hidden with its app, or minimized. */
function reappearing(call: Call, { app, window }: InWindow, ref = window.ref): (() => Promise<void>)[] {
  const unhide = () => setAttribute(call, { app, ref: APP }, "AXHidden", NO);
  const unminimize = () => setAttribute(call, { app, ref }, "AXMinimized", NO);
  return [...(window.onScreen ? [] : [unhide]), ...(window.minimized ? [unminimize] : [])];
}

/** macOS limits a size to what fits at the window's present position, so it is set before and after the move. */
function giveFrame(call: Call, where: InWindow, { x, y, width, height }: Rect): Promise<void> {
  const size: Assignment = ["AXSize", { size: { width, height } }];
  return place(call, where, size, ["AXPosition", { point: { x, y } }], size);
}

/** Through Accessibility, since macOS ignores a background app's request to activate another. */
async function focus(call: Call, { app, window }: InWindow): Promise<void> {
  const application = { app, ref: APP };
  const own = await beforeSending(readAttributes(call, { app, ref: window.ref }, "AXWindow"));
  const on = { app, ref: (window.kind === "sheet" && refOf(own.AXWindow)) || window.ref };
  const raise = [() => setAttribute(call, on, "AXMain", YES), () => performAction(call, on, "AXRaise")];
  await inTurn([
    ...reappearing(call, { app, window }, on.ref),
    // Some windows fail at these and come forward with their app all the same. The host looks whether it did.
    ...(window.kind === "popup" ? [] : raise.map((step) => () => step().catch(() => undefined))),
    () => setAttribute(call, application, "AXFrontmost", YES),
  ]);
}

async function close(call: Call, { app, window }: InWindow): Promise<void> {
  const on = { app, ref: window.ref };
  if (window.kind === "popup" && (await ifOffered(performAction(call, on, "cancel")))) return;
  const buttons = await beforeSending(readAttributes(call, on, "AXCloseButton", "AXCancelButton"));
  const ref = refOf(buttons.AXCloseButton) ?? refOf(buttons.AXCancelButton);
  if (!ref) throw unsupported("The window has no close or cancel button.");
  await performAction(call, { app, ref }, "AXPress");
}

/** While `AXEnhancedUserInterface` is on, as it is for Chrome's pages, windows animate and land elsewhere. */
async function place(call: Call, { app, window }: InWindow, ...assignments: Assignment[]): Promise<void> {
  const name = "AXEnhancedUserInterface";
  const isEnhanced = (await beforeSending(readAttributes(call, { app, ref: APP }, name)))[name] === 1;
  const enhance = async (to: NativeValue): Promise<void> => {
    // Apps obey this while returning an error.
    if (isEnhanced)
      await call("set", { app, ref: APP, attribute: name, value: to, unchecked: true }).catch(
        () => undefined,
      );
  };
  await enhance(NO);
  try {
    await inTurn(assignments.map((each) => () => setAttribute(call, { app, ref: window.ref }, ...each)));
  } finally {
    await enhance(YES);
  }
}
