import { expect, test } from "bun:test";
import { JOBS } from "./jobs.ts";
import { PACES } from "./person.ts";
import { Trial } from "./replay.ts";

const REPLAYS = Number(process.env.REPLAYS || 10);
if (!Number.isInteger(REPLAYS) || REPLAYS < 1 || REPLAYS > 20)
  throw new Error("REPLAYS must be from 1 to 20.");

test.each(Object.entries(JOBS))(
  `%s replays ${REPLAYS} times, from either pace`,
  async (title, job) => {
    using trial = new Trial(job);
    const replayed = new Set();
    let failures = 0;
    const report = (error) => {
      failures++;
      console.error(error.message);
    };
    for (const [name, pace] of Object.entries(PACES)) {
      const say = (result) => console.log(`${title}, at a ${name} pace: ${result}`);
      const script = await trial.record(pace).catch(report);
      if (!script) say("no script");
      else if (replayed.has(script)) say("the same script");
      else {
        replayed.add(script);
        console.log(script.slice(script.search(/^(desktop|printf) /m)));
        const before = failures;
        for (let round = 1; round <= REPLAYS; round++) await trial.replay(round).catch(report);
        say(`${REPLAYS - (failures - before)} of ${REPLAYS}`);
      }
    }
    expect(failures).toBe(0);
  },
  360_000 * (REPLAYS + 1),
);
