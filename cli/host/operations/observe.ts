import type { Capture } from "../../drivers/driver.ts";
import { DesktopError, errorBody } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Failure, Inspection, Result, Snapshot } from "../../protocol/results.ts";
import { diff } from "../../tree/diff.ts";
import { type Item, isEntry, isInteractive } from "../../tree/items.ts";
import { parseSelector, type Selector } from "../../tree/selector.ts";
import type { Context } from "../context.ts";
import { Stage } from "../stage.ts";
import { nothingFound, onlyMatch, patiently, type Search, search, selectorIn } from "../targets/search.ts";
import {
  cutHint,
  type Draft,
  draftOutline,
  focusAmong,
  type Picture,
  pictureOf,
  publish,
  show,
} from "../views.ts";

type Encoding = Parameters<typeof import("../images/encode.ts").encodeImage>[1];

/** The contract's bound on an inspection. */
const INSPECTED_ELEMENTS = 200;

async function encode(capture: Capture, encoding: Encoding): Promise<Picture> {
  const { encodeImage } = await import("../images/encode.ts");
  return pictureOf(capture, await encodeImage(capture, encoding));
}

export async function observe(context: Context, request: Request<"observe">): Promise<Snapshot> {
  const earlier = request.diff === undefined ? undefined : context.snapshots.get(request.diff);
  const { access } = context;
  if (earlier) access.admit(earlier.app);
  const format = request.screenshot ?? (request.pixels ? "png" : undefined);
  const shoot = async ({ driver, where }: Stage, draft?: Draft): Promise<Picture | undefined> =>
    format &&
    encode(await driver.capture(where), {
      format,
      maxSide: request.max_side,
      marks: draft && marksOf(draft),
    });

  const [draft, picture] = await patiently(context.job, request.timeout_ms ?? 0, async () => {
    const allowed = isOfFrontWindow(request) ? access.runningToObserve(request) : access.running(request);
    const stage = await Stage.of(await allowed, request.window);
    // A search may end in another window, and marks need the elements; otherwise both reads run at once.
    if (!request.annotate && !request.find && !request.within)
      return Promise.all([draftFor(context, stage, request), shoot(stage)]);
    const drafted = await draftFor(context, stage, request);
    return [drafted, await shoot(drafted.stage, request.annotate ? drafted : undefined)] as const;
  });
  const result = publish(context, draft, { ...request, picture, pixelsOnly: request.pixels });
  return earlier ? { ...result, changes: diff(earlier.shown, draft.shown) } : result;
}

function isOfFrontWindow({ window, find, within, pixels, offscreen }: Request<"observe">): boolean {
  return window === undefined && !(find || within || pixels || offscreen);
}

async function draftFor(context: Context, stage: Stage, request: Request<"observe">): Promise<Draft> {
  if (request.pixels) return withoutElements(stage);
  const named = request.window !== undefined;
  const [within, wanted] = [request.within, request.find].map((text) =>
    text === undefined ? text : parseSelector(text),
  );
  if (wanted) {
    const selector = within ? { ...wanted, steps: [...within.steps, ...wanted.steps] } : wanted;
    return draftMatches(context, await search(stage, selector, { named }), request.max);
  }
  if (!within) return draftOutline(context, stage, request);
  const found = await search(stage, within, { named, single: true });
  return draftOutline(context, found.stage, { ...request, root: onlyMatch(found) });
}

const withoutElements = (stage: Stage): Draft => ({ stage, items: [], shown: [], isWhole: false });

function marksOf({ shown, search }: Draft): Encoding["marks"] {
  // A label on each cell would hide the table, so of those only the check boxes get one.
  const isWorthMarking = ({ node }: Item): boolean =>
    node.role === "cell" ? Boolean(node.actions?.includes("press")) : isInteractive(node) || isEntry(node);
  return shown
    .filter(({ item }) => item.node.visibility === "showing" && (search || isWorthMarking(item)))
    .map(({ element: { id, bounds } }) => ({ id, bounds }));
}

/** A search reads only names, so its matches are read in full here. Throws if there is none. */
export async function draftMatches(
  context: Context,
  found: Search,
  max: number = LIMITS.defaultElements,
): Promise<Draft> {
  const { stage, matches } = found;
  const first = matches.slice(0, max);
  const nodes =
    first.length > 0
      ? await stage.driver.describe({ ...stage.where, refs: first.map(({ node }) => node.ref) })
      : [];
  const items = first.flatMap((item, index) => {
    const node = nodes[index];
    return node ? [{ ...item, node, parent: item.parent && { ...item.parent, parent: undefined } }] : [];
  });
  if (items.length === 0) throw nothingFound(found);
  const cut =
    matches.length > max
      ? `Only the first ${max} of ${found.cut ? "at least " : ""}${matches.length} matches are shown; raise --max.`
      : cutHint(found.cut);
  return {
    stage,
    items,
    shown: show(context, stage, items),
    focus: focusAmong(found.items),
    isWhole: false,
    search: found.selector.text,
    cut,
  };
}

export async function find(context: Context, request: Request<"find">): Promise<Snapshot | Failure> {
  const selector = selectorIn(request) as Selector;
  const found = await patiently(context.job, request.timeout_ms ?? 0, async () => {
    const stage = await Stage.of(await context.access.running(request), request.window);
    return search(stage, selector, { named: request.window !== undefined });
  });
  if (found.matches.length > 0)
    return publish(context, await draftMatches(context, found, request.max), request);
  const none = { element_count: 0, truncated: found.cut !== undefined, ui_elements: [] };
  return { error: errorBody(nothingFound(found)), ...none };
}

export async function inspect(context: Context, request: Request<"inspect">): Promise<Inspection> {
  const startedAt = performance.now();
  const { mode = "accessibility", format = "png", quality, max_side } = request;
  const pixelsOnly = mode === "pixels";
  const stage = await Stage.of(await context.access.running(request), request.window);
  const shoot = async (): Promise<Picture> => {
    const capture = await stage.driver.capture(stage.where);
    return encode(capture, { format, quality, maxSide: max_side, width: Math.round(capture.bounds.width) });
  };
  const [draft, picture] = await Promise.all([
    pixelsOnly ? withoutElements(stage) : draftOutline(context, stage, { max: INSPECTED_ELEMENTS }),
    // Without Screen Recording the elements are still worth having.
    shoot().catch((error: unknown) =>
      pixelsOnly || !(error instanceof DesktopError) ? Promise.reject(error) : error,
    ),
  ]);
  const failed = picture instanceof DesktopError;
  return {
    inspection_mode: mode,
    note: pixelsOnly ? "Pixels only: act on it by point." : undefined,
    ...publish(context, draft, { attributes: true, pixelsOnly, picture: failed ? undefined : picture }),
    capture_warning: failed ? picture.message : undefined,
    diagnostics: { window_kind: stage.window.kind, blocked_by_window_id: stage.blocker?.id },
    timings: { total_ms: Math.round(performance.now() - startedAt) },
  };
}

export async function screenshot(
  { access }: Context,
  request: Request<"screenshot">,
): Promise<Result<"screenshot">> {
  const { format = "png", quality, max_side } = request;
  const { driver, where, app, window, receipt } = await Stage.of(
    await access.running(request),
    request.window,
  );
  const picture = await encode(await driver.capture(where), { format, quality, maxSide: max_side });
  return { application_name: app.name, window_title: window.title, target_receipt: receipt, ...picture };
}
