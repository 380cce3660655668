import { isAlive, until } from "../support/desktop.ts";
import { BUTTON_WIDTH } from "./counter.ts";

export const HOME = { left: 200, top: 200 };

async function endHost(host, signal) {
  process.kill(host, signal);
  await until(() => !isAlive(host), "the host to end");
}

function suspendFor(ms) {
  return ({ app }) => {
    process.kill(app.pid, "SIGSTOP");
    return (ended) => Promise.race([ended, Bun.sleep(ms)]).then(() => process.kill(app.pid, "SIGCONT"));
  };
}

/** Each resolves once it has taken effect. One that must be ended gives the function that does so. */
export const FAULTS = {
  "kill caller": ({ killCaller }) => killCaller("SIGKILL"),
  "Ctrl-C": ({ killCaller }) => killCaller("SIGINT"),
  "kill host": ({ host }) => endHost(host, "SIGKILL"),
  "stop host": ({ host }) => endHost(host, "SIGTERM"),
  // One in four outlasts the host's patience.
  "suspend app": (trial) => suspendFor(trial.chance < 0.25 ? 6_000 : 600 * trial.chance)(trial),
  "quit app": ({ app }) => app.stop("SIGTERM"),
  // This puts the next button where the target was.
  "move window": ({ app, screen }) => screen.move(app.window, HOME.left - BUTTON_WIDTH, HOME.top),
  "cover window": ({ screen }) => screen.cover(),
  "exchange controls": ({ app }) => app.tell("exchange"),
  "relabel control": ({ app }) => app.tell("relabel"),
  "replace control": ({ app }) => app.tell("replace"),
  "move focus": ({ app }) => app.tell("refocus"),
};
