import { type ErrorBody, errorBody } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Failure, Snapshot } from "../../protocol/results.ts";
import { contentsOf } from "../../tree/items.ts";
import { assertWellSpelt } from "../../tree/misspelling.ts";
import type { Selector } from "../../tree/selector.ts";
import type { Context } from "../context.ts";
import type { Job } from "../core/job.ts";
import { type Draft, focusAmong, publish, show, withDigests } from "../snapshots/draft.ts";
import type { ElementIds } from "../snapshots/element-ids.ts";
import { searchApp } from "../targets/locate.ts";
import { LOADING, nothingFound, type Search, selectorIn } from "../targets/search.ts";

export async function find(
  { access, ids, job, snapshots }: Context,
  request: Request<"find">,
): Promise<Snapshot | Failure> {
  const selector = selectorIn(request) as Selector;
  const look = (): Promise<Search> =>
    job.retry(request.timeout_ms ?? 0, () => searchApp(access, request, selector));
  const found = await onceLoaded(job, request.timeout_ms ?? LIMITS.defaultWaitMs, look, ({ gap }) => gap);
  const max = request.max ?? LIMITS.treeNodes;
  const draft = await draftMatches(ids, found, max);
  if (draft.shown.length === 0) {
    assertWellSpelt(found.items, selector);
    const none = { element_count: 0, truncated: found.gap !== undefined, ui_elements: [] };
    return { error: errorBody(nothingFound(found)), ...none };
  }
  const result = publish(snapshots, draft, request);
  // A caller who asked for the first few has all that they asked for.
  return found.gap && found.matches.length < max
    ? { ...result, error: incomplete("There may be more matches.", found.gap) }
    : result;
}

/** Goes beside the part of an answer that could be had, so that it never passes for the whole. */
export const incomplete = (message: string, hint: string): ErrorBody => ({
  code: "RESULT_INCOMPLETE",
  message,
  hint,
});

/** Looks again while a page is loading, and gives the last look. */
export async function onceLoaded<T>(
  job: Job,
  withinMs: number,
  look: () => Promise<T>,
  gapIn: (found: T) => string | undefined,
): Promise<T> {
  let last: T | undefined;
  await job.poll(withinMs, async () => {
    last = await look();
    return gapIn(last) !== LOADING;
  });
  return last as T;
}

/** A search reads only names, so its matches are read in full here. */
export async function draftMatches(ids: ElementIds, found: Search, max: number): Promise<Draft> {
  const { window, matches, selector, gap } = found;
  const first = matches.slice(0, max);
  const nodes = await window.describeAll(first.map(({ node }) => node.ref));
  const items = first.flatMap((item, index) => (nodes[index] ? [{ ...item, node: nodes[index] }] : []));
  const shown = show(ids, window, items);
  for (const { item, element } of shown) element.contents = contentsOf(item);
  const count = `${gap ? "at least " : ""}${matches.length}`;
  return {
    window,
    scope: { find: selector.text, within: selector.within?.text, max },
    items,
    shown: await withDigests(window, shown),
    focus: focusAmong(found.items),
    isWhole: false,
    cut: matches.length > max ? `Only the first ${max} of ${count} matches are shown; raise --max.` : gap,
  };
}
