import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { elementOf } from "../../tree/element.ts";
import { contains } from "../../tree/geometry.ts";
import { itemsOf } from "../../tree/items.ts";
import { selectorFor } from "../../tree/naming.ts";
import { itemAt } from "../../tree/pointed.ts";
import type { Context } from "../context.ts";
import { AppWindow } from "../core/app-window.ts";

/** The control of this app that is under the pointer. Over another app it says nothing, not even where. */
export async function pointed(
  { access, ids }: Context,
  request: Request<"pointed">,
): Promise<Result<"pointed">> {
  const processes = await access.everyRunning(request);
  const { driver } = processes[0];
  const { pointer: at } = await driver.inputState({ at: { x: 0, y: 0 } });
  const under = at && (await driver.inputState({ at })).under;
  const allowed = processes.find(({ app }) => app.pid === under?.pid);
  if (!at || !allowed) return {};
  const { items: windows } = await driver.windows(allowed.app);
  const there = windows.filter(({ onScreen, bounds }) => onScreen && contains(bounds, at));
  const info = there.find(({ id }) => id === under?.windowId) ?? there[0];
  if (!info) return {};
  const window = new AppWindow(allowed, info, windows);
  const { nodes } = await window.tree();
  const items = itemsOf(nodes);
  const hit = await driver.hitTest?.({ ...window.where, at, target: itemAt(items, at)?.node.ref });
  const item = itemAt(items, at, hit);
  if (!item) return {};
  const whole =
    request.offscreen && nodes.some(({ clipped }) => clipped)
      ? await window.tree({ reach: "scrolled", detail: "names" })
      : undefined;
  const naming = { withRole: info.kind === "popup", alsoIn: whole && itemsOf(whole.nodes) };
  return {
    selector: item.parent ? selectorFor(items, item, naming) : "window",
    element: elementOf(item, ids.of(allowed.app)(item)),
    window_title: info.title,
  };
}
