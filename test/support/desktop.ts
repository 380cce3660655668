import { afterAll, beforeAll, setDefaultTimeout } from "bun:test";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BINARY, exec, start, succeed } from "./processes.ts";
import { until } from "./until.ts";

export { BINARY, isAlive, ROOT } from "./processes.ts";
export { until };

/** Prints the sandbox's environment, then holds it open until its stdin ends. */
const HOLD = ["sh", "-c", "env -0 && echo END && exec cat"];

/** A private desktop, and the ways to run things on it. */
export class TestDesktop {
  /** Leads to this desktop, and has the binary under test first on its PATH. */
  env;
  /** A scratch folder, which is also the working directory of all that runs here. */
  folder;
  #sandbox;
  #outerHome;
  #apps = new Set();

  /** With `host: false` no binary is needed and no host starts: for tests that open a driver. */
  async open({ allow = [], size = "1280x800", host = true } = {}) {
    const command = host
      ? [BINARY, "sandbox", "--size", size, ...allow.flatMap((app) => ["--allow", app]), "--", ...HOLD]
      : [process.execPath, join(import.meta.dir, "bare-sandbox.ts"), size, ...HOLD];
    // A sandbox keeps the keys of --once in its caller's journal, which must not be the real user's.
    this.#outerHome = mkdtempSync(join(tmpdir(), "desktop-test-home-"));
    const outside = { ...process.env, DESKTOP_HOME: this.#outerHome, DESKTOP_ONCE_JOURNAL: undefined };
    this.#sandbox = Bun.spawn(command, { env: outside, stdio: ["pipe", "pipe", "inherit"] });
    let printed = "";
    for await (const chunk of this.#sandbox.stdout) {
      printed += Buffer.from(chunk).toString();
      if (printed.endsWith("\0END\n")) break;
    }
    if (!printed) throw new Error(`The sandbox exited with ${await this.#sandbox.exited}.`);
    const variables = printed.split("\0").slice(0, -1);
    const env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2)));
    this.folder = join(dirname(env.DESKTOP_HOME), "work");
    mkdirSync(this.folder);
    this.env = { ...env, TMPDIR: this.folder, LC_ALL: "C.UTF-8" };
    return this;
  }

  async close() {
    await Promise.all([...this.#apps].map((app) => app.stop()));
    this.#sandbox?.stdin.end();
    await this.#sandbox?.exited;
    if (this.#outerHome) rmSync(this.#outerHome, { recursive: true, force: true });
  }

  /** Points this very process at the desktop. Gives the function that undoes it. */
  enter() {
    const before = { ...process.env };
    const replace = (env) => {
      for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
      Object.assign(process.env, env);
    };
    replace(this.env);
    return () => replace(before);
  }

  path(...names) {
    return join(this.folder, ...names);
  }

  /** Runs `desktop ARGS`. Options: `stdin`, `cwd`, and `env`, where undefined unsets a variable. */
  run(args, options?) {
    return this.exec([BINARY, ...args], options);
  }

  /** The parsed output of `desktop ARGS --json`, which must exit 0. */
  async json([name, ...args], options?) {
    return (await succeed([BINARY, name, "--json", ...args], this.#inside(options))).json;
  }

  /** Like `run`, without waiting: gives `{pid, stdin, kill, done}`. `stdin: "pipe"` keeps stdin open. */
  start(args, options?) {
    return start([BINARY, ...args], this.#inside(options));
  }

  exec(command, options?) {
    return exec(command, this.#inside(options));
  }

  /** Runs a bash script that stops at its first failure. */
  shell(script, options?) {
    return this.exec(["bash", "-eo", "pipefail", "-c", script], options);
  }

  /** Starts an app, which ends with the desktop. `lines` grows with what it prints. */
  spawn(command, options?) {
    const child = Bun.spawn(command, {
      ...this.#inside(options),
      stdio: ["pipe", "pipe", "pipe"],
      detached: true,
    });
    const app = {
      pid: child.pid,
      stdin: child.stdin,
      exited: child.exited,
      lines: collectLines(child.stdout),
      errors: collectLines(child.stderr),
      kill: (signal?) => child.kill(signal),
      stop: async () => {
        if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, "SIGKILL");
        await child.exited;
        this.#apps.delete(app);
      },
    };
    this.#apps.add(app);
    return app;
  }

  /** Like `spawn`, and waits until X shows a window of that process. */
  async launch(command, options?) {
    const app = this.spawn(command, options);
    const search = ["xdotool", "search", "--onlyvisible", "--pid", String(app.pid)];
    await until(async () => (await this.exec(search)).code === 0, `a window of ${command[0]}`).catch(
      (error) => {
        throw new Error(`${error.message}\n${app.errors.join("\n")}`);
      },
    );
    return app;
  }

  #inside({ env, ...options } = {}) {
    return { cwd: this.folder, ...options, env: { ...this.env, ...env } };
  }
}

/** A desktop for the tests of one file or `describe`. With `host: false` the test process enters it. */
export function useDesktop(options = {}) {
  // Tests wait on conditions; this only ends one that hangs.
  setDefaultTimeout(60_000);
  const desktop = new TestDesktop();
  let leave: (() => void) | undefined;
  beforeAll(async () => {
    await desktop.open(options);
    if (options.host === false) leave = desktop.enter();
  });
  afterAll(async () => {
    leave?.();
    await desktop.close();
  });
  return desktop;
}

function collectLines(stream) {
  const lines = [];
  void (async () => {
    let partial = "";
    for await (const text of stream.pipeThrough(new TextDecoderStream())) {
      const parts = (partial + text).split("\n");
      partial = parts.pop();
      lines.push(...parts);
    }
  })();
  return lines;
}
