import type { InWindow, WindowCommand } from "../driver.ts";
import { beforeSending, inTurn, readAttributes, refOf, unsupported } from "./attributes.ts";
import { NO, performAction, setAttribute, YES } from "./changing.ts";
import { APP, type Call, type NativeValue } from "./runtime.ts";

export function commandWindow(call: Call, request: InWindow & WindowCommand): Promise<void> {
  const on = { app: request.app, ref: request.window.ref };
  switch (request.verb) {
    case "focus":
      return focus(call, request);
    case "minimize":
      return setAttribute(call, on, "AXMinimized", YES);
    case "restore":
      return setAttribute(call, on, "AXMinimized", NO);
    case "close":
      return close(call, request);
    case "move":
      return place(call, request, "AXPosition", { point: request.position });
    case "resize":
      return place(call, request, "AXSize", { size: request.size });
    default:
      return Promise.reject(unsupported(`${request.verb} a window`));
  }
}

/** Through Accessibility, since macOS ignores a background app's request to activate another. */
async function focus(call: Call, { app, window }: InWindow): Promise<void> {
  const application = { app, ref: APP };
  const own = await beforeSending(readAttributes(call, { app, ref: window.ref }, "AXWindow"));
  const on = { app, ref: (window.kind === "sheet" && refOf(own.AXWindow)) || window.ref };
  const unhide = () => setAttribute(call, application, "AXHidden", NO);
  const restore = () => setAttribute(call, on, "AXMinimized", NO);
  const raise = [() => setAttribute(call, on, "AXMain", YES), () => performAction(call, on, "AXRaise")];
  await inTurn([
    ...(window.onScreen ? [] : [unhide]),
    ...(window.minimized ? [restore] : []),
    // Some windows fail at these and come forward with their app all the same. The host looks whether it did.
    ...(window.kind === "popup" ? [] : raise.map((step) => () => step().catch(() => undefined))),
    () => setAttribute(call, application, "AXFrontmost", YES),
  ]);
}

async function close(call: Call, { app, window }: InWindow): Promise<void> {
  const on = { app, ref: window.ref };
  if (window.kind === "popup") return performAction(call, on, "AXCancel");
  const buttons = await beforeSending(readAttributes(call, on, "AXCloseButton", "AXCancelButton"));
  const ref = refOf(buttons.AXCloseButton) ?? refOf(buttons.AXCancelButton);
  if (!ref) throw unsupported("The window has no close or cancel button.");
  await performAction(call, { app, ref }, "AXPress");
}

/** While `AXEnhancedUserInterface` is on, as it is for Chrome's pages, windows animate and land elsewhere. */
async function place(
  call: Call,
  { app, window }: InWindow,
  attribute: string,
  value: NativeValue,
): Promise<void> {
  const name = "AXEnhancedUserInterface";
  const isEnhanced = (await beforeSending(readAttributes(call, { app, ref: APP }, name)))[name] === 1;
  const enhance = async (to: NativeValue): Promise<void> => {
    // Apps obey this while returning an error.
    if (isEnhanced)
      await call("set", { app, ref: APP, attribute: name, value: to, unlisted: true }).catch(() => undefined);
  };
  await enhance(NO);
  try {
    await setAttribute(call, { app, ref: window.ref }, attribute, value);
  } finally {
    await enhance(YES);
  }
}
