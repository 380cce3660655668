import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { NotSent } from "../../cli/drivers/driver.ts";
import { openMacDriver } from "../../cli/drivers/macos/index.ts";
import { DesktopError } from "../../cli/protocol/errors.ts";
import { simulate } from "./index.ts";

const ROOT = join(import.meta.dir, "../..");
const PRODUCTS = process.env.DESKTOP_SWIFT_PRODUCTS ?? join(ROOT, "native/.build/debug");

/** Both halves of the macOS driver on a simulated desktop. `silence` is the seconds that a read may take. */
export function openSimulatedDriver({ silence = 5, ...desktop } = {}) {
  const mac = simulate(desktop);
  const child = Bun.spawn([join(ROOT, "scripts/swift"), join(PRODUCTS, "DriverOnPipes"), String(silence)], {
    env: { ...process.env, ...mac.env },
    stdin: "pipe",
    stderr: "inherit",
  });
  const waiting = new Map();
  /** The methods of each round trip: calls share one unless an answer to one of them came in between. */
  const roundTrips = [];
  let [lastCall, isAnswered] = [0, true];
  createInterface({ input: Readable.fromWeb(child.stdout) }).on("line", (line) => {
    const { call, result, error } = JSON.parse(line);
    const { resolve, reject } = waiting.get(call);
    waiting.delete(call);
    isAnswered = true;
    if (error) reject(new (error.notSent ? NotSent : DesktopError)(error.code, error.message, error.hint));
    else resolve(result);
  });
  let death: Error | undefined;
  const ended = child.exited.then((code) => {
    death = new Error(`DriverOnPipes in ${PRODUCTS} ended with ${code}.`);
    for (const { reject } of waiting.values()) reject(death);
  });
  function call(method, params) {
    if (death) return Promise.reject(death);
    const answer = Promise.withResolvers();
    waiting.set(++lastCall, answer);
    if (isAnswered) roundTrips.push([]);
    roundTrips.at(-1).push(method);
    isAnswered = false;
    child.stdin.write(`${JSON.stringify({ call: lastCall, method, params })}\n`);
    child.stdin.flush();
    return answer.promise;
  }
  /** As if the host had died. */
  async function hangUp() {
    child.stdin.end();
    await child.exited;
  }
  return { mac, driver: openMacDriver({ call, ended }), call, roundTrips, hangUp, pid: child.pid };
}
