import { errorBody, errorFrom } from "../protocol/errors.ts";
import { refused } from "../protocol/outcomes.ts";
import type { Op, Request } from "../protocol/requests.ts";
import type { Reply } from "../protocol/results.ts";
import { withEnvironment } from "../system/environment.ts";
import { connect } from "./connect.ts";
import { abortedBefore, CANCELLED_UNSENT, failure, type Session } from "./session.ts";

interface CallOptions {
  signal?: AbortSignal;
  start?: boolean;
}

/** Awaited before a request is sent. What it gives is awaited with the reply. */
type Watcher = (request: Request, start?: boolean) => Promise<(reply: object) => Promise<void>>;
let watcher: Watcher | undefined;

/** For `desktop trace`. */
export function watchCalls(given: Watcher): void {
  watcher = given;
}

/** One request on a connection of its own. Never rejects. */
export async function call<O extends Op>(
  request: Request<O> & { op: O },
  options: CallOptions = {},
): Promise<Reply<O>> {
  const report = await watcher?.(request as Request, options.start);
  const reply = await callUnwatched<O>(request, options);
  await report?.(reply);
  return reply;
}

export async function callUnwatched<O extends Op>(
  request: Request<O> & { op: O },
  { signal, start = true }: CallOptions,
): Promise<Reply<O>> {
  for (let mayAskNextHost = start; ; mayAskNextHost = false) {
    let session: Session;
    try {
      session = await unlessAborted(connect({ start }), signal);
    } catch (error) {
      return failure(request.op, errorBody(error), refused);
    }
    const reply = await session.request<O>(withEnvironment(request), signal);
    const answered = session.isOpen && !session.hasLostReply;
    session.close();
    if (!(mayAskNextHost && answered && isFromStoppingHost(reply))) return reply;
  }
}

/** A host that is draining takes no new request, and says so. Nothing was sent to any app. */
function isFromStoppingHost(reply: object): boolean {
  const { error, outcome } = reply as { error?: { code: string }; outcome?: string };
  return error?.code === "HOST_UNAVAILABLE" && (outcome ?? "refused") === "refused";
}

async function unlessAborted(connecting: Promise<Session>, signal?: AbortSignal): Promise<Session> {
  if (!(await abortedBefore(connecting, signal))) return connecting;
  connecting.then((session) => session.close()).catch(() => {});
  throw errorFrom(CANCELLED_UNSENT);
}
