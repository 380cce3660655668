import { RpcError } from "./errors.ts";
import type { AllowedApp, Exchange, Method } from "./exchange.ts";
import { clamp } from "./params.ts";
import { offers, onElement, onPoint, pairOf, targetOf } from "./pointer.ts";

export const type: Method = async (exchange) => {
  const { params } = exchange;
  const allowed = await exchange.allowedApp();
  const text = params.text();
  const secure = params.flag("allow_secure_field");
  const { known, at } = targetOf(exchange, allowed);
  if (!known) {
    const place = onPoint(allowed, at);
    await exchange.act({ op: "click", ...place });
    if (text)
      await exchange.act({
        op: "insert",
        app: allowed.app,
        window: place.window,
        text,
        secure,
        method: "paste",
      });
    return { ok: true, method: "ClipboardPaste", at: pairOf(at) };
  }
  await exchange.act({ op: "type", ...onElement(known), text, secure });
  const committed = params.flag("commit");
  if (committed && offers(known, "confirm")) {
    await exchange.act({ op: "perform", action: "confirm", ...onElement(known) });
  } else if (committed) {
    await exchange.act({ op: "perform", action: "focus", ...onElement(known) });
    await exchange.act({ op: "key", app: allowed.app, window: known.window, chords: ["enter"] });
  }
  return { ok: true, committed };
};

export const typeText: Method = async (exchange) => {
  const { params } = exchange;
  const allowed = await exchange.allowedApp();
  const { app } = allowed;
  const text = params.text();
  const secure = params.flag("allow_secure_field");
  const char_delay_ms = clamp(params.integer("char_delay_ms") ?? 4, 1, 250);
  const frontmost = await isFrontmost(exchange, allowed);
  if (text) await exchange.act({ op: "insert", app, text, secure, method: "keys", char_delay_ms });
  if (params.flag("commit")) await exchange.act({ op: "key", app, chords: ["enter"] });
  return { ok: true, chars: [...text].length, frontmost: frontmost || exchange.mayHaveSent };
};

export const key: Method = async (exchange) => {
  const allowed = await exchange.allowedApp();
  const chord = exchange.params
    .requiredString("keys")
    .split("+")
    .map((part) => part.trim().replace(/^delete$/i, "backspace"))
    .join("+");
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
