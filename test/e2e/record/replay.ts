import { expect } from "bun:test";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TestDesktop } from "../../support/desktop.ts";
import { PASSWORD } from "./jobs.ts";
import { Person, startRecording } from "./person.ts";

/** Records the job once, and replays the script unedited on fresh apps, each time at another size and place. */
export async function recordAndReplay(job, pace, replays) {
  const outer = mkdtempSync(join(tmpdir(), "replay-"));
  const [folder, script] = [join(outer, "files"), join(outer, "job.sh")];

  async function onFreshApps(size, place, work) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    const desktop = await new TestDesktop().open({ allow: job.apps, size: "1600x1000" });
    let started;
    try {
      started = await job.start(desktop, folder);
      const app = job.apps.at(-1);
      await desktop.run(["window", "restore", app]);
      await desktop.json(["window", "move", app, "--to", place]);
      await desktop.run(["window", "resize", app, "--size", size]);
      await work(desktop, started.check);
    } finally {
      await started?.stop?.();
      await desktop.close();
    }
  }

  try {
    await onFreshApps("1000x760", "40,40", async (desktop, check) => {
      await desktop.json(["activate", job.apps[0]]);
      const recorder = await startRecording(desktop, [...job.apps, "-o", script]);
      await job.perform(new Person(desktop, pace, job.apps[0]), folder);
      await check();
      const { code, said } = await recorder.end();
      expect(code, said).toBe(0);
    });
    const text = readFileSync(script, "utf8");
    if (process.env.SHOW_SCRIPTS) console.log(text);
    expect(text).not.toMatch(/FIXME|--pixel|sleep /);
    expect(text).not.toContain(PASSWORD.slice(0, 6));
    for (let round = 1; round <= replays; round++) {
      const size = `${round % 2 ? 1120 - 4 * round : 900 + 4 * round}x${round % 2 ? 850 - 3 * round : 700 + 3 * round}`;
      await onFreshApps(size, `${50 + 3 * round},${110 - 5 * round}`, async (desktop, check) => {
        const { code, stdout, stderr } = await desktop.exec([script], { env: { PASSWORD } });
        expect(code, `Replay ${round} of\n${text}\n${stdout}${stderr}`).toBe(0);
        await check();
      });
    }
  } finally {
    rmSync(outer, { recursive: true });
  }
}
