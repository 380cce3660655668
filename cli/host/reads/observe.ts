import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Inspection, Result, Snapshot } from "../../protocol/results.ts";
import { type Item, isEntry, isInteractive } from "../../tree/items.ts";
import { assertWellSpelt } from "../../tree/misspelling.ts";
import type { Context } from "../context.ts";
import { AppWindow } from "../core/app-window.ts";
import { hasCode } from "../core/job.ts";
import type { Encoding } from "../images/encode.ts";
import { changesSince, type Draft, draftOutline, type Picture, publish } from "../snapshots/draft.ts";
import type { Scope } from "../snapshots/store.ts";
import { nothingFound, onlyMatch, search, selectorIn } from "../targets/search.ts";
import { draftMatches, incomplete } from "./find.ts";

/** As in desktop-tools, an inspection lists at most this many elements. */
const INSPECTED_ELEMENTS = 200;

/** The window's picture, and how its pixels lie on the screen. */
async function pictureOf({ driver, where }: AppWindow, encoding: Encoding): Promise<Picture> {
  const [capture, { encodeImage }] = await Promise.all([
    driver.capture(where),
    import("../images/encode.ts"),
  ]);
  const image = await encodeImage(capture, encoding);
  const { x, y, width, height } = capture.bounds;
  return {
    image,
    coordinate_context: {
      version: 1,
      logical_space: "global_display_points",
      origin: "top_left",
      logical_bounds: [
        [x, y],
        [width, height],
      ],
      delivered_image_size: [image.width, image.height],
      output_scale: image.width / width,
    },
  };
}

export async function observe(context: Context, request: Request<"observe">): Promise<Snapshot> {
  const { access, ids, job, snapshots } = context;
  const earlier = request.diff === undefined ? undefined : snapshots.get(request.diff);
  if (earlier) access.admit(earlier.facts.app);
  const { find, within, offscreen, interactive, depth, max, pixels } = request;
  const scope = { find, within, offscreen, interactive, depth, max };
  const thisWindowOnly = request.window !== undefined;
  const format = request.screenshot ?? (pixels ? "png" : undefined);
  const shoot = (window: AppWindow, marked?: Draft): Promise<Picture> | undefined =>
    format && pictureOf(window, { format, maxSide: request.max_side, marks: marked && marksOf(marked) });

  const look = async () => {
    const isOfFrontWindow = !(thisWindowOnly || find || within || pixels || offscreen);
    const allowed = await (isOfFrontWindow ? access.readingAhead(request) : access).running(request);
    const window = await AppWindow.of(allowed, request.window);
    const drafting = pixels
      ? withoutElements(window)
      : draftScope(context, window, scope, { thisWindowOnly });
    // A search may end in another window, and marks need the elements; otherwise both reads run at once.
    if (!request.annotate && !find && !within) return Promise.all([drafting, shoot(window)]);
    const drafted = await drafting;
    return [drafted, await shoot(drafted.window, request.annotate ? drafted : undefined)] as const;
  };
  const [draft, picture] = await job.retry(request.timeout_ms ?? 0, look).catch((error: unknown) => {
    const selector = selectorIn({ selector: find, within });
    if (selector && hasCode(error, "ELEMENT_NOT_FOUND")) assertWellSpelt([], selector);
    throw error;
  });
  const gap = find !== undefined && draft.shown.length < (max ?? LIMITS.defaultElements) && draft.cut;
  const result = {
    ...publish(snapshots, draft, { ...request, picture, pixelsOnly: pixels }),
    ...(gap && { error: incomplete("There may be more matches.", gap) }),
  };
  if (!earlier) return result;
  // Only what the earlier snapshot looked at can be compared with it.
  const { facts, elements } = earlier;
  const now =
    Bun.deepEquals(facts.scope, scope) && !pixels
      ? draft
      : await draftScope(context, draft.window, facts.scope, { thisWindowOnly, mayBeEmpty: true });
  return { ...result, changes: changesSince(ids, { window: facts.window, shown: elements.shown }, now) };
}

async function draftScope(
  { ids }: Context,
  window: AppWindow,
  scope: Scope,
  { thisWindowOnly, mayBeEmpty }: { thisWindowOnly: boolean; mayBeEmpty?: boolean },
): Promise<Draft> {
  const { find, within } = scope;
  const selector = selectorIn({ selector: find, within });
  if (!selector) return draftOutline(ids, window, scope);
  const needs = find === undefined ? "one" : undefined;
  const found = await search(window, selector, { thisWindowOnly, needs });
  if (find === undefined && found.matches.length > 0)
    return draftOutline(ids, found.window, scope, onlyMatch(found));
  const draft = await draftMatches(ids, found, scope.max ?? LIMITS.defaultElements);
  if (draft.shown.length === 0 && !mayBeEmpty) throw nothingFound(found);
  return { ...draft, scope };
}

const withoutElements = (window: AppWindow): Draft => ({
  window,
  scope: {},
  items: [],
  shown: [],
  isWhole: false,
});

function marksOf({ shown, scope }: Draft): Encoding["marks"] {
  // A label on each cell would hide the table, so of those only the check boxes get one.
  const isWorthMarking = ({ node }: Item): boolean =>
    node.role === "cell"
      ? Boolean(node.actions?.includes("press"))
      : Boolean(node.ocr) || isInteractive(node) || isEntry(node);
  return shown
    .filter(({ item }) => item.node.visibility === "showing" && (scope.find || isWorthMarking(item)))
    .map(({ element: { id, bounds } }) => ({ id, bounds }));
}

export async function inspect(context: Context, request: Request<"inspect">): Promise<Inspection> {
  const startedAt = performance.now();
  const { mode = "accessibility", format = "png", quality, max_side } = request;
  const pixelsOnly = mode === "pixels";
  const window = await AppWindow.of(await context.access.running(request), request.window);
  const encoding = { format, quality, maxSide: max_side, inPoints: true };
  const [draft, picture] = await Promise.all([
    pixelsOnly ? withoutElements(window) : draftOutline(context.ids, window, { max: INSPECTED_ELEMENTS }),
    // Without Screen Recording the elements are still worth having.
    pictureOf(window, encoding).catch((error: unknown) =>
      pixelsOnly || !(error instanceof DesktopError) ? Promise.reject(error) : error,
    ),
  ]);
  const failed = picture instanceof DesktopError;
  return {
    inspection_mode: mode,
    ...publish(context.snapshots, draft, {
      attributes: true,
      pixelsOnly,
      picture: failed ? undefined : picture,
    }),
    ...(pixelsOnly && { note: "Pixels only: act on it by point." }),
    capture_warning: failed ? picture.message : undefined,
    diagnostics: { window_kind: window.info.kind, blocked_by_window_id: window.blocker?.id },
    timings: { total_ms: Math.round(performance.now() - startedAt) },
  };
}

export async function screenshot(
  { access }: Context,
  request: Request<"screenshot">,
): Promise<Result<"screenshot">> {
  const { format = "png", quality, max_side } = request;
  const window = await AppWindow.of(await access.running(request), request.window);
  const { app, info, receipt } = window;
  const picture = await pictureOf(window, { format, quality, maxSide: max_side });
  return { application_name: app.name, window_title: info.title, target_receipt: receipt, ...picture };
}
