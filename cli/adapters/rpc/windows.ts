import type { WindowRow } from "../../protocol/results.ts";
import { RpcError } from "./errors.ts";
import type { AppMethod } from "./exchange.ts";
import { clamp } from "./params.ts";
import { boundsOf } from "./reading.ts";

/** The window level of a pop-up menu on macOS. */
const POPUP_LAYER = 101;

const layerOf = (row: WindowRow): number => (row.kind === "popup" ? POPUP_LAYER : 0);
const areaOf = ({ bounds }: WindowRow): number => bounds.width * bounds.height;
const noSuchWindow = (): RpcError =>
  new RpcError("element_not_found", "The app has no such window. Call screenshot with list.");

export const screenshot: AppMethod = async (exchange, { pid, app, windows: frontToBack }) => {
  const { params } = exchange;
  const windows = frontToBack.toSorted((a, b) => layerOf(a) - layerOf(b) || areaOf(b) - areaOf(a));
  if (params.flag("list")) return { pid, window_count: windows.length, windows: windows.map(listed) };
  if (params.flag("display")) {
    const message = "A whole display may show apps that are not allowed. Capture one window.";
    throw new RpcError("permission_denied", message);
  }
  const id = params.integer("window_id");
  const row = id === undefined ? windows[0] : windows.find(({ window_id }) => window_id === id);
  if (!row)
    throw id === undefined ? new RpcError("action_failed", "The app has no windows.") : noSuchWindow();

  const quality = clamp(params.integer("quality") ?? 85, 1, 100);
  const { image, coordinate_context, window_title } = await exchange
    .read({ op: "screenshot", app, window: row.window_id, format: "jpeg", quality })
    .catch((error) => {
      const offscreen = error instanceof RpcError && error.code === "action_failed" && !row.is_on_screen;
      throw offscreen ? new RpcError("window_offscreen", error.message, error.reason) : error;
    });
  return {
    image_data: image.data,
    mime_type: image.mimeType,
    width: image.width,
    height: image.height,
    origin: coordinate_context.logical_bounds[0],
    scale: coordinate_context.output_scale,
    mode: "window",
    window_id: row.window_id,
    title: window_title,
  };
};

function listed(row: WindowRow): object {
  return {
    window_id: row.window_id,
    title: row.window_title,
    layer: layerOf(row),
    active: row.is_key,
    on_screen: row.is_on_screen,
    bounds: boundsOf(row.bounds),
  };
}

export const focusWindow: AppMethod = async (exchange, { pid, app, windows }) => {
  const id = exchange.params.integer("window_id");
  const title = exchange.params.string("title")?.toLowerCase();
  const row =
    id === undefined
      ? windows.find(({ window_title }) => title && window_title.toLowerCase().includes(title))
      : windows.find(({ window_id }) => window_id === id);
  if (!row && (id !== undefined || title)) throw noSuchWindow();
  const was_minimized = !!((await exchange.appRow(pid))?.is_hidden || row?.is_minimized);
  const started = performance.now();
  await exchange.act(row ? { op: "focus", app, window: row.window_id } : { op: "activate", app });
  return {
    ok: true,
    was_minimized,
    focus_elapsed_ms: Math.round(performance.now() - started),
    raised_window: !!row,
    ...(row && { title: row.window_title, window_id: row.window_id, method: "ax_raise" }),
  };
};
