import { callUnwatched } from "../../client/call.ts";
import { isActionOp, type Request } from "../../protocol/requests.ts";
import type { Receipt } from "../../protocol/results.ts";
import { type AnyReply, packPicture, type View } from "./report.ts";

/** Looks at the window of a request. It only reads, and the host keeps no snapshot of it. */

interface Where {
  app: string;
  window?: number | string;
}

/** A look must end well within the time that a caller waits past the host's deadline. */
const LOOK_MS = 4_000;
/** Apps draw the effect of input a moment after taking it. */
const EFFECT_MS = 400;
const POLL_MS = 40;
const PICTURE_SIDE = 1_400;

export async function viewBefore(request: Request, start: boolean): Promise<View | undefined> {
  if (!isActionOp(request.op)) return undefined;
  const look = new WindowReader(request, start);
  const where = await look.whereOfRequest();
  return look.withPicture(where && (await look.tree(where)));
}

export async function viewAfter(request: Request, reply: AnyReply, before?: View): Promise<View | undefined> {
  if (reply.error?.code === "APP_UNRESPONSIVE" || reply.terminated) return undefined;
  const look = new WindowReader(request, false);
  const receipt = reply.target_receipt ?? reply.application?.target;
  const where = receipt ? whereOf(receipt) : await look.whereOfRequest();
  if (!where) return undefined;
  const window = reply.opened?.window_id ?? where.window;
  // The action may have closed its window.
  const read = async () => (await look.tree({ ...where, window })) ?? look.tree({ app: where.app });

  let view = await read();
  const maySettle = before && reply.outcome !== "refused" && reply.delivery !== "none";
  for (const end = performance.now() + EFFECT_MS; maySettle && view && performance.now() < end; ) {
    await Bun.sleep(POLL_MS);
    const earlier: View = view;
    view = (await read()) ?? earlier;
    if (readsAlike(view, earlier) && !readsAlike(view, before)) break;
  }
  return look.withPicture(view);
}

const readsAlike = (a: View, b: View): boolean => Bun.deepEquals(a.elements, b.elements);

const whereOf = ({ pid, window_id }: Receipt): Where => ({ app: String(pid), window: window_id });

class WindowReader {
  private readonly options: { signal: AbortSignal; start: boolean };
  /** A caller that has narrowed the allow list sees no more through a trace. */
  private readonly narrowing: Pick<Request, "only_apps">;

  constructor(
    private readonly request: Request,
    start: boolean,
  ) {
    this.options = { signal: AbortSignal.timeout(LOOK_MS), start };
    this.narrowing = { only_apps: request.only_apps };
  }

  async whereOfRequest(): Promise<Where | undefined> {
    const named = this.request as Partial<Where & { snapshot: string; pid: number; target: Receipt }>;
    const { snapshot, target, pid, app = pid?.toString(), window } = named;
    if (target) return whereOf(target);
    if (!snapshot) return app ? { app, window } : undefined;
    const taken = await callUnwatched({ op: "snapshot", snapshot, ...this.narrowing }, this.options);
    return "error" in taken ? undefined : whereOf(taken.target_receipt);
  }

  async tree(where: Where): Promise<View | undefined> {
    const seen = await callUnwatched(
      { op: "observe", ...where, keep: false, ...this.narrowing },
      this.options,
    );
    if ("error" in seen) return undefined;
    const { application_name: app, window_title: title, ui_elements: elements, truncated } = seen;
    const { pid, window_id: windowId } = seen.target_receipt;
    return { app, title, pid, windowId, elements, truncated };
  }

  async withPicture(view: View | undefined): Promise<View | undefined> {
    if (!view) return undefined;
    const where = { app: String(view.pid), window: view.windowId, ...this.narrowing };
    const shot = await callUnwatched({ op: "screenshot", ...where, max_side: PICTURE_SIDE }, this.options);
    if ("error" in shot) return { ...view, whyNoPicture: shot.error.message };
    const [[x, y], [width, height]] = shot.coordinate_context.logical_bounds;
    const data = await packPicture(new Bun.Image(Buffer.from(shot.image.data, "base64"))).catch(() => "");
    if (!data) return view;
    return { ...view, picture: { data, bounds: { x, y, width, height }, erased: [] } };
  }
}
