import { expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT, TestDesktop } from "../../support/desktop.ts";

export const JOBS = join(ROOT, "docs/jobs");

const REPEATS = Number(process.env.JOB_REPEATS || 1);
if (!Number.isInteger(REPEATS) || REPEATS < 1) throw new Error("JOB_REPEATS must be a whole number above 0.");

/** Only ends a job that hangs. */
const TIMEOUT_MS = 180_000;

/** A test that runs `JOB_REPEATS` times, each on a new desktop where only `app` is allowed and nothing runs. */
export function job(title, app, body) {
  for (let round = 1; round <= REPEATS; round++) {
    const once = async () => {
      const desktop = await new TestDesktop().open({ allow: app ? [app] : [], size: "1600x1000" });
      const run = async (script, ...args) => {
        const { code, stdout, stderr } = await desktop.exec([join(JOBS, script), ...args]);
        expect(code, stdout + stderr).toBe(0);
        return stdout;
      };
      try {
        await body(desktop, run);
      } finally {
        await desktop.close();
      }
    };
    test(REPEATS > 1 ? `${title} (${round} of ${REPEATS})` : title, once, TIMEOUT_MS);
  }
}
