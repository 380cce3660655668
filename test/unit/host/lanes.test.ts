import { expect, test } from "bun:test";
import { Job } from "../../../cli/host/core/job.ts";
import { Lanes } from "../../../cli/host/core/lanes.ts";
import { DesktopError } from "../../../cli/protocol/errors.ts";

function job(withinMs = 60_000) {
  const started = new Job(withinMs);
  return Object.assign(started, { [Symbol.dispose]: () => started.finish() });
}

test("a lane stays held past its deadline, until its operation settles", async () => {
  const lanes = new Lanes();
  const operation = Promise.withResolvers();
  using late = job(5);
  using next = job();
  const held = lanes.run("app", late, () => operation.promise);
  await expect(late.race(held)).rejects.toMatchObject({ code: "APP_UNRESPONSIVE" });
  await expect(lanes.run("app", next, async () => "sent")).rejects.toMatchObject({
    code: "APP_UNRESPONSIVE",
  });
  expect(await lanes.run("another app", next, async () => "sent")).toBe("sent");
  operation.resolve();
  await held;
  expect(await lanes.run("app", next, async () => "sent")).toBe("sent");
});

test("a queued action whose caller has gone is dropped, and the rest keep their order", async () => {
  const lanes = new Lanes();
  const operation = Promise.withResolvers();
  const sent = [];
  using staying = job();
  using leaving = job();
  const turns = [
    lanes.run("app", staying, () => operation.promise.then(() => sent.push(1))),
    lanes.run("app", leaving, async () => sent.push(2)),
    lanes.run("app", staying, async () => sent.push(3)),
  ];
  leaving.stop(new DesktopError("CANCELLED", "The caller left."));
  operation.resolve();
  await Promise.allSettled(turns);
  expect(sent).toEqual([1, 3]);
});
