import type { ActionResult, Point, Rect } from "../../protocol/results.ts";
import { contains, pointIn } from "../../tree/geometry.ts";
import { invalid, RpcError } from "./errors.ts";
import type { AllowedApp, Exchange, Method } from "./exchange.ts";
import type { KnownElement } from "./state.ts";
import { currentElement } from "./tree.ts";

const CLICK_KINDS = [undefined, "single", "double", "triple"] as const;
const PIXELS_PER_NOTCH = 40;
const NOTCHES_PER_STEP = 20;
const MOST_PIXELS = 8_000;

export const onElement = ({ snapshot, element }: KnownElement) => ({ snapshot, element: element.id });

export const offers = (known: KnownElement | undefined, action: string): boolean =>
  known?.element.actions?.includes(action) ?? false;

const windowAt = ({ windows }: AllowedApp, at: Point): number | undefined =>
  windows.find((row) => row.is_on_screen && contains(row.bounds, at))?.window_id;

/** The host refuses a point that is not on this app's own window. */
export const onPoint = (allowed: AllowedApp, at: Point) => ({
  app: allowed.app,
  window: windowAt(allowed, at),
  at,
});

export const pairOf = (at?: Point): number[] | undefined => at && [at.x, at.y].map(Math.round);

/** The element that `element_id` names, else the point of `x` and `y`. */
export function targetOf(
  exchange: Exchange,
  allowed: AllowedApp,
): { known: KnownElement; at?: undefined } | { known?: undefined; at: Point } {
  const id = exchange.params.string("element_id");
  if (id !== undefined) return { known: exchange.element(allowed, id) };
  const at = exchange.params.point();
  if (!at) throw invalid("Give element_id, or x and y.");
  return { at };
}

function refuseBackground({ params }: Exchange): void {
  if (!params.flag("background")) return;
  throw new RpcError(
    "action_unsupported",
    "This needs the real pointer, so it cannot run in the background.",
  );
}

const routeOf = (result: ActionResult, axAction: string): string =>
  result.delivery === "pointer" ? "hidTap" : axAction;

export const click: Method = async (exchange) => {
  const allowed = await exchange.allowedApp();
  const { known, at } = targetOf(exchange, allowed);
  if (known && offers(known, "press")) {
    const request = exchange.params.flag("background")
      ? ({ op: "perform", action: "press" } as const)
      : ({ op: "click" } as const);
    const result = await exchange.act({ ...request, ...onElement(known) });
    return { ok: true, action: routeOf(result, "AXPress"), at: pairOf(result.at) };
  }
  refuseBackground(exchange);
  const kind = CLICK_KINDS[exchange.params.integer("count") ?? 1];
  if (!kind) throw invalid("count must be 1, 2 or 3.");
  const result = await exchange.act({
    op: "click",
    kind,
    ...(known ? onElement(known) : onPoint(allowed, at)),
  });
  return { ok: true, action: routeOf(result, "AXPress"), at: pairOf(result.at ?? at) };
};

export const rightClick: Method = async (exchange) => {
  const allowed = await exchange.allowedApp();
  const { known, at } = targetOf(exchange, allowed);
  if (known && offers(known, "showMenu")) {
    await exchange.act({ op: "perform", action: "showMenu", ...onElement(known) });
    return { ok: true, method: "AXShowMenu" };
  }
  refuseBackground(exchange);
  const place = known ? onElement(known) : onPoint(allowed, at);
  const result = await exchange.act({ op: "click", kind: "right", ...place });
  return { ok: true, method: routeOf(result, "AXShowMenu"), at: pairOf(at) };
};

export const scroll: Method = async (exchange) => {
  const { params } = exchange;
  const allowed = await exchange.allowedApp();
  const id = params.string("element_id");
  const known = id === undefined ? undefined : exchange.element(allowed, id);
  if (known && offers(known, "AXScrollToVisible")) {
    await exchange.act({ op: "perform", action: "AXScrollToVisible", ...onElement(known) });
    return { ok: true, method: "AXScrollToVisible" };
  }
  const [dx, dy] = [params.integer("dx") ?? 0, params.integer("dy") ?? 0];
  if (dx === 0 && dy === 0) throw invalid("scroll needs a dx or dy that is not 0.");
  if (Math.max(Math.abs(dx), Math.abs(dy)) > MOST_PIXELS) throw invalid(`dx and dy go up to ${MOST_PIXELS}.`);
  const at = params.point();
  const place = known && !at ? onElement(known) : onPoint(allowed, at ?? pointIn(frontWindow(allowed)));
  const turns = [
    [dy < 0 ? "down" : "up", dy],
    [dx < 0 ? "right" : "left", dx],
  ] as const;
  for (const [direction, pixels] of turns) {
    for (let left = Math.ceil(Math.abs(pixels) / PIXELS_PER_NOTCH); left > 0; left -= NOTCHES_PER_STEP) {
      await exchange.act({ op: "scroll", direction, amount: Math.min(left, NOTCHES_PER_STEP), ...place });
    }
  }
  return { ok: true, method: "CGEvent", at: pairOf(at) };
};

function frontWindow({ windows }: AllowedApp): Rect {
  const front = windows.find((row) => row.is_on_screen);
  if (!front) throw new RpcError("action_failed", "The app has no window on the screen.");
  return front.bounds;
}

export const drag: Method = async (exchange) => {
  const { params } = exchange;
  const allowed = await exchange.allowedApp();
  const endOf = (idName: string, pairName: string): KnownElement | Point => {
    const id = params.string(idName);
    const end = id === undefined ? params.pair(pairName) : exchange.element(allowed, id);
    if (!end) throw invalid(`Give ${idName}, or ${pairName} as [x, y].`);
    return end;
  };
  const [from, to] = [endOf("element_id", "from"), endOf("to_element_id", "to")];
  const button = params.string("button") ?? "left";
  if (button !== "left" && button !== "right") throw invalid("button must be left or right.");
  refuseBackground(exchange);

  const window = "x" in from ? windowAt(allowed, from) : from.window;
  const start =
    "x" in from
      ? { app: allowed.app, window, from: { at: from } }
      : { snapshot: from.snapshot, from: { element: from.element.id } };
  if (!("x" in to) && to.snapshot === start.snapshot) {
    await exchange.act({ op: "drag", button, ...start, to: { element: to.element.id } });
  } else {
    // A request holds one snapshot, so an element of another goes as the place where it is now.
    const at = "x" in to ? to : pointIn((await currentElement(exchange, to)).bounds);
    const other = "x" in to ? windowAt(allowed, at) : to.window;
    await exchange.act({
      op: "drag",
      button,
      ...start,
      to: { at },
      to_window: other === window ? undefined : other,
    });
  }
  return { ok: true, method: "hidTap" };
};
