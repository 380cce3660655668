import { RpcError } from "./errors.ts";
import type { Exchange, Gated, Method } from "./exchange.ts";
import { clamp } from "./params.ts";
import { offers, onElement, onPoint, pairOf, targetOf } from "./pointer.ts";

export const type: Method = async (exchange) => {
  const { params } = exchange;
  const gated = await exchange.gate();
  const text = params.text();
  const secure = params.flag("allow_secure_field");
  const { held, at } = targetOf(exchange, gated);
  if (!held) {
    const place = onPoint(gated, at);
    await exchange.act({ op: "click", ...place });
    if (text)
      await exchange.act({
        op: "insert",
        app: gated.app,
        window: place.window,
        text,
        secure,
        method: "paste",
      });
    return { ok: true, method: "ClipboardPaste", at: pairOf(at) };
  }
  await exchange.act({ op: "type", ...onElement(held), text, secure });
  const committed = params.flag("commit");
  if (committed && offers(held, "confirm")) {
    await exchange.act({ op: "perform", action: "confirm", ...onElement(held) });
  } else if (committed) {
    await exchange.act({ op: "perform", action: "focus", ...onElement(held) });
    await exchange.act({ op: "key", app: gated.app, window: held.window, chords: ["enter"] });
  }
  return { ok: true, committed };
};

export const typeText: Method = async (exchange) => {
  const { params } = exchange;
  const gated = await exchange.gate();
  const { app } = gated;
  const text = params.text();
  const secure = params.flag("allow_secure_field");
  const char_delay_ms = clamp(params.integer("char_delay_ms") ?? 4, 1, 250);
  const frontmost = await isFrontmost(exchange, gated);
  if (text) await exchange.act({ op: "insert", app, text, secure, method: "keys", char_delay_ms });
  if (params.flag("commit")) await exchange.act({ op: "key", app, chords: ["enter"] });
  return { ok: true, chars: [...text].length, frontmost: frontmost || exchange.mayHaveSent };
};

export const key: Method = async (exchange) => {
  const gated = await exchange.gate();
  const chord = exchange.params
    .requiredString("keys")
    .split("+")
    .map((part) => part.trim().replace(/^delete$/i, "backspace"))
    .join("+");
  await isFrontmost(exchange, gated);
  await exchange.act({ op: "key", app: gated.app, chords: [chord] });
  // The host brings an app to the front before it sends keys.
  return { ok: true, frontmost: true };
};

/** Throws where the request requires that it is. */
async function isFrontmost(exchange: Exchange, { pid }: Gated): Promise<boolean> {
  const active = (await exchange.appRow(pid))?.is_active ?? false;
  if (active || !exchange.params.flag("require_frontmost")) return active;
  throw new RpcError("not_frontmost", "The app is not at the front. Call focus_window first.");
}
