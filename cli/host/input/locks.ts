import { DesktopError } from "../../protocol/errors.ts";
import { tryLock } from "../../system/file-lock.ts";
import type { Job } from "../core/job.ts";

/** Leaves time before the deadline, so that the refusal can name its cause. */
const MARGIN_MS = 2_000;

/** Runs `work` holding a lock that every host on this desktop shares. */
export async function holding<T>(job: Job, path: string, what: string, work: () => Promise<T>): Promise<T> {
  const unlock = await job.poll(job.endsAt - Date.now() - MARGIN_MS, async () => tryLock(path));
  if (!unlock)
    throw new DesktopError(
      "INPUT_BUSY",
      `Another action is using the ${what}.`,
      "Try again when it is done.",
    );
  try {
    return await work();
  } finally {
    unlock();
  }
}
