import { Database } from "bun:sqlite";
import { join } from "node:path";
import { until } from "../support/desktop.ts";
import { ACTIONS } from "./actions.ts";
import { COUNTERS, startCounter } from "./counter.ts";
import { FAULTS, HOME } from "./faults.ts";
import { openScreen } from "./screen.ts";

const RESERVED_MS = 30_000;

/** Runs trials on one desktop, and gives what was seen of each. It judges nothing. */
export class Rig {
  #arrivals = [];
  #apps = {};
  /** Recent undisturbed times of each action on each app. */
  #times = {};
  #screen;
  #journal;
  #atRest;
  /** Until then the clipboard may be held for an earlier paste, which was never seen to arrive. */
  #reservedUntil = 0;

  constructor(readonly desktop) {}

  async open() {
    this.#screen = await openScreen(this.desktop, this.#arrivals);
    for (const counter of COUNTERS) {
      for (const action of Object.keys(ACTIONS)) {
        for (const round of [1, 2]) {
          const seen = await this.#undisturbed({
            counter,
            action,
            bySnapshot: true,
            number: `${counter} ${action} ${round}`,
          });
          if (seen.report.outcome !== "completed")
            throw new Error(`${action} fails with no fault: ${JSON.stringify(seen)}`);
        }
      }
    }
    this.#atRest = await this.#screen.devices();
    const file = join(this.desktop.env.DESKTOP_HOME, ".local/state/desktop/journal.sqlite");
    this.#journal = new Database(file, { readonly: true });
    this.#journal.run("PRAGMA busy_timeout = 5000");
    return this;
  }

  async [Symbol.asyncDispose]() {
    this.#journal?.close();
    await Promise.all([this.#screen?.close(), ...Object.values(this.#apps).map((app) => app.stop())]);
  }

  /** The action with its fault, then the next command, then the same action again under the same key. */
  async run(trial) {
    const first = await this.#disturbed(trial);
    // Before any further command, which would start a host that cleans up.
    const stuck = await this.#whatStaysChanged();
    first.arrivals = await this.#allThatArrived(trial);
    const { entries } = await this.desktop.json(["log", "--limit", "10"]);
    const logged = entries.filter(({ once }) => once === keyOf(trial));
    const mayBeReserved = performance.now() < this.#reservedUntil;
    const again = await this.#undisturbed(trial);
    if (trial.action === "paste" && again.report.outcome === "unknown")
      this.#reservedUntil = performance.now() + RESERVED_MS;
    return { ...first, stuck, logged, again, mayBeReserved };
  }

  async #disturbed(trial) {
    const { app, command } = await this.#prepare(trial);
    const { pid: host } = await this.desktop.json(["host", "status"]);
    const times = this.#times[`${trial.counter} ${trial.action}`].toSorted((a, b) => a - b);
    // A caller cannot be killed before it is there.
    const isEarly = trial.moment < 0 && !["kill caller", "Ctrl-C"].includes(trial.fault);
    let caller = isEarly ? undefined : this.desktop.start(command);
    if (caller) await Bun.sleep(Math.max(0, trial.moment * times[(times.length - 1) >> 1]));
    const killCaller = (signal) => void caller.kill(signal);
    const end = await FAULTS[trial.fault]({ ...trial, app, host, killCaller, screen: this.#screen });
    const arrivedBeforeFault = [...this.#arrivals];
    const sql = "SELECT 1 FROM entries WHERE once = ? AND intended";
    const wasIntended = this.#journal.query(sql).get(keyOf(trial)) !== null;
    caller ??= this.desktop.start(command);
    await end?.(caller.done);
    return { report: reportOf(await caller.done), wasIntended, arrivedBeforeFault };
  }

  async #undisturbed(trial) {
    const { command } = await this.#prepare(trial);
    const began = performance.now();
    const report = reportOf(await this.desktop.run(command));
    const name = `${trial.counter} ${trial.action}`;
    if (!report.replayed)
      this.#times[name] = [performance.now() - began, ...(this.#times[name] ?? [])].slice(0, 5);
    return { report, arrivals: await this.#allThatArrived(trial) };
  }

  async #app(id) {
    if (!this.#apps[id]?.isRunning()) this.#apps[id] = await startCounter(this.desktop, id, this.#arrivals);
    return this.#apps[id];
  }

  /** Puts the app back as it started. The product's own state is never touched. */
  async #prepare(trial) {
    const app = await this.#app(trial.counter);
    await this.#screen.uncover();
    await this.#screen.move(app.window, HOME.left, HOME.top);
    await this.#screen.focus(app.window);
    await app.tell("reset");
    const snapshot = await until(async () => {
      const seen = await this.desktop.json(["observe", app.name]);
      return seen.ui_elements.some(({ label, is_focused }) => label === "Name" && is_focused) && seen;
    }, "the field to have the focus");
    const where = trial.bySnapshot ? ["--snap", snapshot.snapshot_id] : ["--app", app.id, "--timeout", "0s"];
    return {
      app,
      command: [...ACTIONS[trial.action].args(snapshot), ...where, "--once", keyOf(trial), "--json"],
    };
  }

  /** The next command must work, and it waits in the lane behind whatever is left of the last. */
  async #allThatArrived(trial) {
    const app = await this.#app(trial.counter);
    await this.desktop.json(["click", "Ping", "--app", app.name, "--timeout", "0s"]);
    const isPing = ({ control }) => control === "Ping";
    await until(() => this.#arrivals.some(isPing), "the next command to arrive");
    await this.#screen.sync();
    await app.tell("sync");
    const arrivals = this.#arrivals.splice(0);
    return arrivals.toSpliced(arrivals.findLastIndex(isPing), 1);
  }

  async #whatStaysChanged() {
    let changed;
    await until(
      async () => {
        const now = await this.#screen.devices();
        changed = Object.keys(now).filter((part) => now[part] !== this.#atRest[part]);
        return changed.length === 0;
      },
      "",
      10_000,
    ).catch(() => {});
    return changed;
  }
}

const keyOf = ({ number }) => `trial ${number}`;

function reportOf({ code, signal, stdout, stderr }) {
  if (signal && !stdout) return { outcome: "killed" };
  if (!stdout) return { outcome: "unreadable", code, stderr };
  const { outcome, replayed, error, verified } = JSON.parse(stdout);
  return {
    outcome,
    replayed,
    verified,
    error: error && `${error.code}: ${error.message}`,
    code: signal ? undefined : code,
  };
}
