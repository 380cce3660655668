import type { Driver } from "../drivers/driver.ts";
import { DesktopError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { isRecord } from "../protocol/schema.ts";
import { EPOCH, type HostFrame } from "../protocol/wire.ts";
import { VERSION } from "../system/platform.ts";
import { Job, within } from "./core/job.ts";
import { Pipeline } from "./pipeline.ts";
import { Tidier } from "./tidier.ts";

/** One caller's connection. Lines carry no newline. */
export interface Channel {
  receive(line: string): void;
  close(): void;
}

export interface Host {
  /** Greets a caller that has passed the transport's peer check. */
  accept(send: (line: string) => void): Channel;
  reload(): void;
  /** Takes no more requests, and resolves when those in hand are answered. */
  drain(): Promise<void>;
}

/** How long a host that is stopping lets actions go on waiting for their targets. */
const DRAIN_PATIENCE_MS = LIMITS.defaultWaitMs + 1_000;
const BAD_FRAME = 'A frame is one line of JSON: {"id":1,"request":{"op":"apps"}}.';

export function createHost({ driver, socket }: { driver: Driver; socket: string }): Host {
  const pipeline = new Pipeline(driver, socket);
  const inHand = new Map<Job, Promise<void>>();
  const tidier = new Tidier();
  let stopping: DesktopError | undefined;

  function accept(sendLine: (line: string) => void): Channel {
    const jobs = new Map<number, Job>();
    let open = true;
    const send = (frame: HostFrame): void => {
      if (open) sendLine(serialize(frame));
    };

    function start(id: number, request: unknown): void {
      const job = new Job(pipeline.deadlineOf(request));
      if (stopping) job.stop(stopping);
      if (jobs.size >= LIMITS.requestsPerConnection) {
        const message = `A connection can have at most ${LIMITS.requestsPerConnection} requests under way.`;
        job.stop(new DesktopError("HOST_BUSY", message, "Wait for their replies."));
      }
      jobs.set(id, job);
      tidier.busy();
      const answered = pipeline.answer(request, job).then((reply) => {
        job.finish();
        jobs.delete(id);
        inHand.delete(job);
        send({ id, reply });
        if (inHand.size === 0) tidier.quiet();
      });
      inHand.set(job, answered);
    }

    send({ hello: { epoch: EPOCH, version: VERSION, pid: process.pid } });
    return {
      receive(line) {
        const frame = parseFrame(line);
        if (frame?.cancel)
          jobs.get(frame.id)?.stop(new DesktopError("CANCELLED", "The caller cancelled it."));
        else if (frame && !jobs.has(frame.id)) start(frame.id, frame.request);
        else send({ id: null, error: { code: "bad_request", message: BAD_FRAME } });
      },
      close() {
        open = false;
        for (const job of jobs.values()) job.stop(new DesktopError("CANCELLED", "The caller left."));
      },
    };
  }

  async function drain(): Promise<void> {
    stopping = new DesktopError("HOST_UNAVAILABLE", "The host is stopping.", "Run the command again.");
    const answered = (): Promise<unknown> => Promise.all(inHand.values());
    for (const job of inHand.keys()) if (!pipeline.actionOf(job)) job.stop(stopping);
    await within(DRAIN_PATIENCE_MS, answered());
    for (const job of inHand.keys()) if (!pipeline.actionOf(job)?.dispatched) job.stop(stopping);
    await answered();
    pipeline.close();
  }

  return { accept, drain, reload: () => void pipeline.services.reload() };
}

/** Apple's JSON parser rejects a whole reply over half a surrogate pair, which an app's text can hold. */
function serialize(frame: HostFrame): string {
  const line = JSON.stringify(frame);
  if (!line.includes("\\ud")) return line;
  return JSON.stringify(frame, (_, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

function parseFrame(line: string): { id: number; request?: unknown; cancel: boolean } | undefined {
  try {
    const frame: unknown = JSON.parse(line);
    if (!isRecord(frame) || typeof frame.id !== "number") return undefined;
    return { id: frame.id, request: frame.request, cancel: frame.cancel === true };
  } catch {
    return undefined;
  }
}
