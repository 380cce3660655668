import type { Driver } from "../drivers/driver.ts";
import { AllowList } from "../policy/allow-list.ts";
import { DesktopError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { isActionOp, type Request } from "../protocol/requests.ts";
import { isRecord } from "../protocol/schema.ts";
import { EPOCH, type HostFrame } from "../protocol/wire.ts";
import { parseJson } from "../system/failures.ts";
import { VERSION } from "../system/platform.ts";
import { Collector } from "./collector.ts";
import type { Context } from "./context.ts";
import { Access, type SeenApps } from "./core/access.ts";
import { ClipboardLoan } from "./core/clipboard-loan.ts";
import { Job, within } from "./core/job.ts";
import { Lanes } from "./core/lanes.ts";
import { Leases } from "./core/leases.ts";
import { Journal } from "./journal/journal.ts";
import { TextReader } from "./ocr/reader.ts";
import { type OcrSettings, WindowText } from "./ocr/window-text.ts";
import { answer } from "./operations.ts";
import { RECORDING_TERMS } from "./recording/recording.ts";
import { ElementIds } from "./snapshots/element-ids.ts";
import { SnapshotStore } from "./snapshots/store.ts";
import { WATCH_TERMS } from "./watches/watch.ts";

/** One caller's connection. Lines carry no newline. */
export interface Channel {
  receive(line: string): void;
  close(): void;
}

export interface Host {
  /** Greets a caller that has passed the transport's peer check. */
  accept(send: (line: string) => void): Channel;
  reload(): void;
  /** Takes no more requests, and resolves when those under way are answered. */
  drain(): Promise<void>;
}

/** How long a host that is stopping lets actions go on waiting for their targets. */
const DRAIN_WAIT_MS = LIMITS.defaultWaitMs + 1_000;
const BAD_FRAME = 'A frame is one line of JSON: {"id":1,"request":{"op":"apps"}}.';

export function createHost({ driver, socket }: { driver: Driver; socket: string }): Host {
  const allowList = new AllowList();
  const seen: SeenApps = new Map();
  const reader = new TextReader(driver);
  const snapshots = new SnapshotStore();
  const accessFor = (
    request: Pick<Request, "only_apps"> & OcrSettings & { snapshot?: string; diff?: string } = {},
    job?: Job,
  ): Access => {
    const earlier = snapshots.find(request.snapshot ?? request.diff ?? "")?.facts.ocr;
    const { ocr = earlier?.ocr, ocr_languages = earlier?.ocr_languages } = request;
    const prepare = (): Promise<void> | undefined =>
      driver.prepareRecognition && job?.withClocksStopped(driver.prepareRecognition(), LIMITS.ocrStartMs);
    const drawn = new WindowText(driver, reader, { ocr, ocr_languages }, prepare);
    return new Access(driver, allowList, seen, drawn, request);
  };
  const services: Omit<Context, "access" | "job"> = {
    snapshots,
    watches: new Leases(WATCH_TERMS),
    recordings: new Leases(RECORDING_TERMS),
    ids: new ElementIds(),
    lanes: new Lanes(),
    pressedToggles: new Map(),
    journal: new Journal(),
    clipboard: new ClipboardLoan(driver, accessFor()),
    reload: () => allowList.reload(),
    status: () => ({
      pid: process.pid,
      socket,
      platform: driver.platform,
      version: VERSION,
      epoch: EPOCH,
      executable: process.execPath,
      uptime_ms: Math.round(performance.now()),
    }),
  };
  const underWay = new Map<Job, { isAction: boolean; answered: Promise<void> }>();
  const collector = new Collector();
  let stopping: DesktopError | undefined;

  function accept(sendLine: (line: string) => void): Channel {
    const jobs = new Map<number, Job>();
    let open = true;
    const send = (frame: HostFrame): void => {
      if (open) sendLine(serialize(frame));
    };

    function start(id: number, request: unknown): void {
      const job = new Job(deadlineOf(request));
      if (stopping) job.stop(stopping);
      if (jobs.size >= LIMITS.requestsPerConnection) {
        const message = `A connection can have at most ${LIMITS.requestsPerConnection} requests under way.`;
        job.stop(new DesktopError("HOST_BUSY", message, "Wait for their replies."));
      }
      jobs.set(id, job);
      collector.busy();
      const contextFor = (checked: Request): Context => ({
        ...services,
        job,
        access: accessFor(checked, job),
      });
      const answered = answer(request, job, contextFor).then((reply) => {
        job.finish();
        jobs.delete(id);
        underWay.delete(job);
        send({ id, reply });
        if (underWay.size === 0) collector.quiet();
      });
      underWay.set(job, { answered, isAction: isRecord(request) && isActionOp(request.op) });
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
    const answered = (): Promise<unknown> => Promise.all([...underWay.values()].map((each) => each.answered));
    for (const [job, { isAction }] of underWay) if (!isAction && !job.hasSent) job.stop(stopping);
    await within(DRAIN_WAIT_MS, answered());
    for (const job of underWay.keys()) if (!job.hasSent) job.stop(stopping);
    await answered();
    await services.watches.close();
    await services.recordings.close();
    await services.clipboard.close();
    services.journal.close();
  }

  return { accept, drain, reload: () => void services.reload() };
}

/** Time that the caller asked to wait for a target comes on top of the deadline. */
function deadlineOf(request: unknown): number {
  const waitMs = isRecord(request) && typeof request.timeout_ms === "number" ? request.timeout_ms : 0;
  return LIMITS.deadlineMs + Math.min(Math.max(waitMs, 0), LIMITS.waitMs);
}

/** Apple's JSON parser rejects a whole reply over half a surrogate pair, which an app's text can hold. */
export function serialize(frame: object): string {
  const line = JSON.stringify(frame);
  if (!line.includes("\\ud")) return line;
  return JSON.stringify(frame, (_, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

function parseFrame(line: string): { id: number; request?: unknown; cancel: boolean } | undefined {
  const frame = parseJson(line);
  if (!isRecord(frame) || typeof frame.id !== "number") return undefined;
  return { id: frame.id, request: frame.request, cancel: frame.cancel === true };
}
