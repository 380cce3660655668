import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

export const COUNTERS = ["counter-gtk3", "counter-qt"];
/** Of each button. */
export const BUTTON_WIDTH = 150;

/** Starts an app that counts its input. Each `{control, got}` that it receives is pushed on `arrivals`. */
export async function startCounter(desktop, id, arrivals = []) {
  const child = Bun.spawn([join(import.meta.dir, id)], {
    env: desktop.env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const shown = Promise.withResolvers();
  const awaitingReply = [];
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.window) shown.resolve(message.window);
    else if (message.done) awaitingReply.shift()();
    else arrivals.push(message);
  });
  const ended = Promise.all([child.exited, new Promise((resolve) => lines.on("close", resolve))]);
  const orDeath = (promise) =>
    Promise.race([
      promise,
      ended.then(() => Promise.reject(new Error(`${id} ended with ${child.signalCode ?? child.exitCode}.`))),
    ]);
  const window = await orDeath(shown.promise);
  const name = String(child.pid);
  await desktop.json(["wait", "Ping", "--app", name, "--timeout", "30s"]);
  return {
    id,
    name,
    window,
    arrivals,
    pid: child.pid,
    isRunning: () => child.exitCode === null && !child.signalCode,
    /** Runs one of the `do_` methods of counter_base.py. */
    tell(command) {
      child.stdin.write(`${command}\n`);
      child.stdin.flush();
      return orDeath(new Promise((resolve) => awaitingReply.push(resolve)));
    },
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      await ended;
    },
  };
}
