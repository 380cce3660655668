import { DesktopError } from "../../protocol/errors.ts";
import type { Place } from "../../protocol/requests.ts";
import type { Point, Rect } from "../../protocol/results.ts";
import { contains, pointIn, sameSize } from "../../tree/geometry.ts";
import { type Item, isInteractive } from "../../tree/items.ts";
import { systemMenuRefusal } from "../../tree/menus.ts";
import { type AppWindow, TargetChanged } from "../core/app-window.ts";
import { stale } from "../snapshots/store.ts";
import type { Located } from "./locate.ts";
import { assertIsNoSystemMenu, reread, spellItem } from "./recheck.ts";

/** The screen point that `place` names now. A snapshot's points move with its window. */
export async function pointOf({ window, snapshot }: Located, { point, at, pixel }: Place): Promise<Point> {
  const { bounds } = window.info;
  const seen = snapshot?.facts.window.bounds ?? bounds;
  if (snapshot?.disturbed) throw stale("an action has reached its app since, so its points may have moved");
  if (!sameSize(seen, bounds)) throw stale("its window has another size");
  if (point) return pointIn(bounds, point);
  const given = (pixel ?? at) as Point;
  const frame = pixel ? await screenshotArea({ window, snapshot }) : seen;
  if (!contains(frame, given)) {
    const area = `${frame.x},${frame.y} to ${frame.x + frame.width},${frame.y + frame.height}`;
    const message = `${given.x},${given.y} is outside the ${pixel ? "screenshot" : "window"}, which spans ${area}.`;
    throw new DesktopError("POINT_OUTSIDE_WINDOW", message, "Give a point inside it.");
  }
  return pointIn(bounds, { x: (given.x - frame.x) / frame.width, y: (given.y - frame.y) / frame.height });
}

/** Without a snapshot, a pixel is one of a full-size screenshot. */
async function screenshotArea({ window, snapshot }: Located): Promise<Rect> {
  const size = snapshot ? snapshot.facts.imageSize : await window.driver.capture(window.where);
  if (size) return { x: 0, y: 0, width: size.width, height: size.height };
  throw new DesktopError(
    "INVALID_REQUEST",
    "A pixel needs a snapshot with a screenshot.",
    "Observe with --screenshot.",
  );
}

/** The control that a snapshot showed at a point must still be there. */
export async function recheckPoint(located: Located, at: Point): Promise<void> {
  const [item] = await Promise.all([controlAt(located, at), assertShowsNoOtherApp(located.window, at)]);
  if (!item) return;
  const { bounds } = await reread(located.window, item);
  if (!bounds || !contains(bounds, at))
    throw new TargetChanged(`the ${spellItem(item)} has moved from that point`);
}

/** A point must be no way to a system menu, or to the Dock icon or banner of an app that is not allowed. */
async function assertShowsNoOtherApp(window: AppWindow, at: Point): Promise<void> {
  const { driver, where, allowed, info } = window;
  if (info.unreadable) return;
  const [chain] = await Promise.all([driver.hitTest?.({ ...where, at }), assertIsNoSystemMenu(window)]);
  if (chain?.some(({ systemMenu }) => systemMenu)) throw systemMenuRefusal();
  if (!chain?.some(({ represents }) => represents && !allowed.allows(represents))) return;
  throw new DesktopError(
    "APP_NOT_ALLOWED",
    "What is at that point stands for an app that is not allowed.",
    "Allow that app first.",
  );
}

/** The smallest control, or part of a row, that the snapshot showed at what is now this screen point. */
function controlAt({ window, snapshot }: Located, at: Point): Item | undefined {
  if (!snapshot) return undefined;
  const [now, seen] = [window.info.bounds, snapshot.facts.window.bounds];
  const then = { x: at.x - now.x + seen.x, y: at.y - now.y + seen.y };
  const sizeOf = ({ node: { bounds } }: Item): number => (bounds ? bounds.width * bounds.height : 0);
  return snapshot.elements.items
    .filter(({ node }) => node.visibility === "showing" && node.bounds && contains(node.bounds, then))
    .filter(({ node, parent, row }) => parent && (row || node.ocr || isInteractive(node)))
    .sort((a, b) => sizeOf(a) - sizeOf(b))[0];
}
