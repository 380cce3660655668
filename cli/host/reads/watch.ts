import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { assertWellSpelt } from "../../tree/misspelling.ts";
import { namesCell } from "../../tree/selector.ts";
import type { Context } from "../context.ts";
import { AppWindow } from "../core/app-window.ts";
import { within } from "../core/job.ts";
import { selectorIn } from "../targets/search.ts";
import { Watch } from "../watches/watch.ts";

/** With `app` it starts a watch. With `watch_id` it gives that watch's changes since it was last asked. */
export function watch(context: Context, request: Request<"watch">): Promise<Result<"watch">> {
  return request.watch_id === undefined ? start(context, request) : next(context, request.watch_id, request);
}

async function start(
  { access, ids, job, watches }: Context,
  request: Request<"watch">,
): Promise<Result<"watch">> {
  const { window, offscreen, timeout_ms = LIMITS.defaultWaitMs } = request;
  const selector = selectorIn(request);
  const allowed = await job.retry(timeout_ms, async () => {
    const running = await access.running(request);
    // An app may have no window yet. But one that cannot be read would stay silent for no plain reason.
    const { items } = await running.driver.windows(running.app);
    if (window !== undefined || (items.length > 0 && items.every(({ unreadable }) => unreadable)))
      await (await AppWindow.of(running, window)).tree({ maxNodes: 1 });
    return running;
  });
  const reach = offscreen || selector?.steps.some(namesCell) ? "scrolled" : "showing";
  const started = new Watch(allowed, access, ids, { window, selector, reach });
  try {
    const { items, count } = await started.start();
    if (selector && count === 0) assertWellSpelt(items, selector);
    job.checkpoint();
    const watch_id = await watches.add(async () => started);
    return { watch_id, application_name: allowed.app.name, element_count: count, changes: [] };
  } catch (error) {
    started.end(error);
    throw error;
  }
}

function next(
  { access, job, watches }: Context,
  id: string,
  { stop, timeout_ms = LIMITS.defaultWaitMs }: Request<"watch">,
): Promise<Result<"watch">> {
  return watches.use(id, async (running) => {
    const { app } = running.allowed;
    access.admit(app);
    if (!stop) await job.race(within(timeout_ms, running.hasNews));
    access.admit(app);
    const changes = running.take();
    if (stop) await watches.end(id);
    else if (running.ending && changes.length === 0) throw running.ending;
    return { watch_id: id, application_name: app.name, changes };
  });
}
