import { expect } from "bun:test";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TestDesktop } from "../../support/desktop.ts";
import { PASSWORD } from "./jobs.ts";
import { Person, startRecording } from "./person.ts";

/** One job's recordings and replays, each on fresh apps. */
export class Trial {
  private readonly outer = mkdtempSync(join(tmpdir(), "replay-"));
  private readonly folder = join(this.outer, "files");
  private readonly file = join(this.outer, "job.sh");

  constructor(private readonly job) {}

  /** Performs the job while `desktop record` watches, and gives the script. */
  async record(pace) {
    const { job, file, folder } = this;
    await this.onFreshApps("1000x760", "40,40", async (desktop, check) => {
      await desktop.json(["activate", job.apps[0]]);
      const recorder = await startRecording(desktop, [...job.apps, "-o", file]);
      await job.perform(new Person(desktop, pace, job.apps[0]), folder);
      await check();
      const { code, said } = await recorder.end();
      expect(code, said).toBe(0);
      for (const word of PASSWORD.split(" ")) expect(said + readFileSync(file, "utf8")).not.toContain(word);
    });
    const script = readFileSync(file, "utf8");
    expect(script).not.toMatch(/FIXME|--pixel|sleep /);
    return script;
  }

  /** Runs the last recording unedited. Each round has a size and place of its own. */
  replay(round) {
    const size = round % 2 ? [1120 - 4 * round, 850 - 3 * round] : [900 + 4 * round, 700 + 3 * round];
    return this.onFreshApps(
      size.join("x"),
      `${50 + 3 * round},${110 - 5 * round}`,
      async (desktop, check) => {
        const { code, stdout, stderr } = await desktop.exec([this.file], { env: { PASSWORD } });
        expect(code, stdout + stderr).toBe(0);
        await check();
      },
    );
  }

  [Symbol.dispose]() {
    rmSync(this.outer, { recursive: true });
  }

  private async onFreshApps(size, place, work) {
    const { job, folder } = this;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    const desktop = await new TestDesktop().open({ allow: job.apps, size: "1600x1000" });
    let started;
    try {
      started = await job.start(desktop, folder);
      const app = job.apps.at(-1);
      await desktop.run(["window", "restore", app]);
      await desktop.json(["window", "move", app, "--to", place]);
      await desktop.json(["window", "resize", app, "--size", size]);
      await work(desktop, started.check);
    } finally {
      await started?.stop?.();
      await desktop.close();
    }
  }
}
