import { callUnwatched } from "../../client/call.ts";
import { isActionOp, type Op, type Request } from "../../protocol/requests.ts";
import type { Receipt, Reply } from "../../protocol/results.ts";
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
  const look = lookFor(request, start);
  const where = await whereOfRequest(look, request);
  return withPicture(look, where && (await treeOf(look, where)));
}

export async function viewAfter(request: Request, reply: AnyReply, before?: View): Promise<View | undefined> {
  if (reply.error?.code === "APP_UNRESPONSIVE" || reply.terminated) return undefined;
  const look = lookFor(request, false);
  const receipt = reply.target_receipt ?? reply.application?.target;
  const where = receipt ? whereOf(receipt) : await whereOfRequest(look, request);
  if (!where) return undefined;
  const window = reply.opened?.window_id ?? where.window;
  // The action may have closed its window.
  const read = async () => (await treeOf(look, { ...where, window })) ?? treeOf(look, { app: where.app });

  let view = await read();
  const maySettle = before && reply.outcome !== "refused" && reply.delivery !== "none";
  for (const end = performance.now() + EFFECT_MS; maySettle && view && performance.now() < end; ) {
    await Bun.sleep(POLL_MS);
    const earlier: View = view;
    view = (await read()) ?? earlier;
    if (readsAlike(view, earlier) && !readsAlike(view, before)) break;
  }
  return withPicture(look, view);
}

const readsAlike = (a: View, b: View): boolean => Bun.deepEquals(a.elements, b.elements);

const whereOf = ({ pid, window_id }: Receipt): Where => ({ app: String(pid), window: window_id });

/** Sends a read, and never rejects. */
type Look = <O extends Op>(read: Request<O> & { op: O }) => Promise<Reply<O>>;

/** A caller that has narrowed the allow list sees no more through a trace. */
function lookFor({ only_apps }: Request, start: boolean): Look {
  const signal = AbortSignal.timeout(LOOK_MS);
  return (read) => callUnwatched({ ...read, only_apps }, { signal, start });
}

async function whereOfRequest(look: Look, request: Request): Promise<Where | undefined> {
  const named = request as Partial<Where & { snapshot: string; pid: number; target: Receipt }>;
  const { snapshot, target, pid, app = pid?.toString(), window } = named;
  if (target) return whereOf(target);
  if (!snapshot) return app ? { app, window } : undefined;
  const taken = await look({ op: "snapshot", snapshot });
  return "error" in taken ? undefined : whereOf(taken.target_receipt);
}

async function treeOf(look: Look, where: Where): Promise<View | undefined> {
  const seen = await look({ op: "observe", ...where, keep: false });
  if ("error" in seen) return undefined;
  const { application_name: app, window_title: title, ui_elements: elements, truncated } = seen;
  const { pid, window_id: windowId } = seen.target_receipt;
  return { app, title, pid, windowId, elements, truncated };
}

async function withPicture(look: Look, view: View | undefined): Promise<View | undefined> {
  if (!view) return undefined;
  const shot = await look({
    op: "screenshot",
    app: String(view.pid),
    window: view.windowId,
    max_side: PICTURE_SIDE,
  });
  if ("error" in shot) return { ...view, whyNoPicture: shot.error.message };
  const [[x, y], [width, height]] = shot.coordinate_context.logical_bounds;
  const data = await packPicture(new Bun.Image(Buffer.from(shot.image.data, "base64"))).catch(() => "");
  return data ? { ...view, picture: { data, bounds: { x, y, width, height }, erased: [] } } : view;
}
