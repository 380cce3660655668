import { DesktopError } from "../../protocol/errors.ts";
import type { Job } from "./job.ts";

interface Lane {
  holder: Job;
  /** Settles when the last in the queue has left. */
  end: Promise<void>;
}

/** Actions with the same key run one at a time, in the order that they came. */
export class Lanes {
  private readonly lanes = new Map<string, Lane>();

  /** The lane is held until `work` settles, however long after its caller has left. */
  async run<T>(key: string, job: Job, work: () => Promise<T>): Promise<T> {
    const lane = this.lanes.get(key) ?? { holder: job, end: Promise.resolve() };
    if (lane.holder !== job && lane.holder.isOverdue) {
      const message = "The app is still busy with an earlier action that passed its deadline.";
      throw new DesktopError("APP_UNRESPONSIVE", message, "Wait until it responds again, or quit it.");
    }
    const turn = lane.end.then(() => {
      job.checkpoint();
      lane.holder = job;
      return work();
    });
    const leave = (): void => {
      if (lane.end === end) this.lanes.delete(key);
    };
    const end = turn.then(leave, leave);
    lane.end = end;
    this.lanes.set(key, lane);
    return turn;
  }
}
