import { test } from "bun:test";
import { JOBS } from "./jobs.ts";
import { PACES } from "./person.ts";
import { recordAndReplay } from "./replay.ts";

const REPLAYS = Number(process.env.REPLAYS || 10);
if (!Number.isInteger(REPLAYS) || REPLAYS < 1 || REPLAYS > 20)
  throw new Error("REPLAYS must be from 1 to 20.");

for (const [title, job] of Object.entries(JOBS))
  for (const [name, pace] of Object.entries(PACES))
    test(
      `${title}, at a ${name} pace, replays ${REPLAYS} times`,
      () => recordAndReplay(job, pace, REPLAYS),
      180_000 * (REPLAYS + 1),
    );
