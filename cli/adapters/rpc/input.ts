import type { ActionResult, Point, Rect } from "../../protocol/results.ts";
import { contains, pointIn } from "../../tree/geometry.ts";
import { invalid, RpcError } from "./errors.ts";
import type { AllowedApp, AppMethod, Exchange } from "./exchange.ts";
import { clamp } from "./params.ts";
import { currentElement } from "./reading.ts";
import type { KnownElement } from "./state.ts";

const CLICK_KINDS = [undefined, "single", "double", "triple"] as const;
const PIXELS_PER_NOTCH = 40;
const NOTCHES_PER_STEP = 20;
const MOST_PIXELS = 8_000;

export const onElement = ({ snapshot, element }: KnownElement) => ({ snapshot, element: element.id });

const offers = (known: KnownElement | undefined, action: string): boolean =>
  known?.element.actions?.includes(action) ?? false;

const windowAt = ({ windows }: AllowedApp, at: Point): number | undefined =>
  windows.find((row) => row.is_on_screen && contains(row.bounds, at))?.window_id;

/** The host refuses a point that is not on this app's own window. */
const onPoint = (allowed: AllowedApp, at: Point) => ({
  app: allowed.app,
  window: windowAt(allowed, at),
  at,
});

const pairOf = (at?: Point): number[] | undefined => at && [at.x, at.y].map(Math.round);

/** The element that `element_id` names, else the point of `x` and `y`. */
function targetOf(exchange: Exchange, allowed: AllowedApp) {
  const id = exchange.params.string("element_id");
  const known = id === undefined ? undefined : exchange.element(allowed, id);
  if (known) return { known, place: onElement(known) };
  const at = exchange.params.point();
  if (!at) throw invalid("Give element_id, or x and y.");
  return { at, place: onPoint(allowed, at) };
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

export const click: AppMethod = async (exchange, allowed) => {
  const { known, at, place } = targetOf(exchange, allowed);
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
  const result = await exchange.act({ op: "click", kind, ...place });
  return { ok: true, action: routeOf(result, "AXPress"), at: pairOf(result.at ?? at) };
};

export const rightClick: AppMethod = async (exchange, allowed) => {
  const { known, at, place } = targetOf(exchange, allowed);
  if (known && offers(known, "showMenu")) {
    await exchange.act({ op: "perform", action: "showMenu", ...onElement(known) });
    return { ok: true, method: "AXShowMenu" };
  }
  refuseBackground(exchange);
  const result = await exchange.act({ op: "click", kind: "right", ...place });
  return { ok: true, method: routeOf(result, "AXShowMenu"), at: pairOf(at) };
};

export const scroll: AppMethod = async (exchange, allowed) => {
  const { params } = exchange;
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

export const drag: AppMethod = async (exchange, allowed) => {
  const { params } = exchange;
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
    const to_window = other === window ? undefined : other;
    await exchange.act({ op: "drag", button, ...start, to: { at }, to_window });
  }
  return { ok: true, method: "hidTap" };
};

export const type: AppMethod = async (exchange, allowed) => {
  const { params } = exchange;
  const text = params.text();
  const secure = params.flag("allow_secure_field");
  const { known, at, place } = targetOf(exchange, allowed);
  if (!known) {
    const { app, window } = place;
    await exchange.act({ op: "click", ...place });
    if (text) await exchange.act({ op: "insert", app, window, text, secure, method: "paste" });
    return { ok: true, method: "ClipboardPaste", at: pairOf(at) };
  }
  await exchange.act({ op: "type", ...place, text, secure });
  const committed = params.flag("commit");
  if (committed && offers(known, "confirm")) {
    await exchange.act({ op: "perform", action: "confirm", ...place });
  } else if (committed) {
    await exchange.act({ op: "perform", action: "focus", ...place });
    await exchange.act({ op: "key", app: allowed.app, window: known.window, chords: ["enter"] });
  }
  return { ok: true, committed };
};

export const typeText: AppMethod = async (exchange, allowed) => {
  const { params } = exchange;
  const { app } = allowed;
  const text = params.text();
  const secure = params.flag("allow_secure_field");
  const char_delay_ms = clamp(params.integer("char_delay_ms") ?? 4, 1, 250);
  const frontmost = await isFrontmost(exchange, allowed);
  if (text) await exchange.act({ op: "insert", app, text, secure, method: "keys", char_delay_ms });
  if (params.flag("commit")) await exchange.act({ op: "key", app, chords: ["enter"] });
  return { ok: true, chars: [...text].length, frontmost: frontmost || exchange.mayHaveSent };
};

export const key: AppMethod = async (exchange, allowed) => {
  const parts = exchange.params.requiredString("keys").split("+");
  const chord = parts.map((part) => part.trim().replace(/^delete$/i, "backspace")).join("+");
  await isFrontmost(exchange, allowed);
  await exchange.act({ op: "key", app: allowed.app, chords: [chord] });
  // The host brings an app to the front before it sends keys.
  return { ok: true, frontmost: true };
};

/** Throws where the request requires that it is. */
async function isFrontmost(exchange: Exchange, { pid }: AllowedApp): Promise<boolean> {
  const active = (await exchange.appRow(pid))?.is_active ?? false;
  if (active || !exchange.params.flag("require_frontmost")) return active;
  throw new RpcError("not_frontmost", "The app is not at the front. Call focus_window first.");
}
