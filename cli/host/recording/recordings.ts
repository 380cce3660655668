import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import type { Access } from "../core/access.ts";
import type { Job } from "../core/job.ts";
import { Recording } from "./recording.ts";

/** A request for the next steps is answered after this long even if there are none. */
const LONGEST_WAIT_MS = 10_000;
/** A recording ends once its caller has not asked for this long. */
const LEASE_MS = 5_000;

/** The recordings under way. Each lasts only while its caller keeps asking for the next steps. */
export class Recordings {
  private readonly all = new Map<string, { recording: Recording; lease?: Timer }>();
  private starting = 0;

  async answer(
    { access, job }: { access: Access; job: Job },
    request: Request<"record">,
  ): Promise<Result<"record">> {
    const id = request.recording_id ?? (await this.start(access, request.apps ?? []));
    const held = this.all.get(id);
    if (!held) {
      const message = "The recording has ended: its host has stopped, or its command was suspended.";
      throw new DesktopError("CANCELLED", message, "Record the rest as another script.");
    }
    const { recording } = held;
    clearTimeout(held.lease);
    try {
      job.checkpoint();
      const hasNews = async (): Promise<boolean> =>
        recording.transcript.hasChanges || recording.ended !== undefined || !this.all.has(id);
      if (!request.end && request.recording_id) await job.poll(LONGEST_WAIT_MS, hasNews);
    } catch (error) {
      // The caller has left.
      await this.end(id);
      throw error;
    }
    if (request.end || recording.ended) await this.end(id);
    else if (!this.all.has(id)) return { recording_id: id, steps: [] };
    else held.lease = setTimeout(() => void this.end(id), LEASE_MS).unref();
    return { recording_id: id, ...recording.transcript.takeChanges(), ended: recording.ended };
  }

  async close(): Promise<void> {
    await Promise.all([...this.all.keys()].map((id) => this.end(id)));
  }

  private async start(access: Access, apps: string[]): Promise<string> {
    if (this.all.size + this.starting >= LIMITS.recordings) {
      const message = `At most ${LIMITS.recordings} recordings can run at once.`;
      throw new DesktopError("HOST_BUSY", message, "End one of them.");
    }
    this.starting++;
    const recording = await Recording.start(access, apps).finally(() => this.starting--);
    const id = crypto.randomUUID();
    this.all.set(id, { recording });
    return id;
  }

  private async end(id: string): Promise<void> {
    const held = this.all.get(id);
    this.all.delete(id);
    clearTimeout(held?.lease);
    await held?.recording.stop();
  }
}
