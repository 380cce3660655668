import { afterEach } from "bun:test";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../support/desktop.ts";
import { succeed } from "../../support/processes.ts";

export const PROMPT = "ready>";
const BASH = ["bash", "--norc", "--noprofile"];

/** Gives a function that opens a shell in a real terminal on this desktop. Each closes with its test. */
export function useTerminals(desktop) {
  const opened = [];
  afterEach(() => Promise.all(opened.splice(0).map((tmux) => tmux("kill-server"))));

  return async ({ shell = BASH, columns = 120, rows = 50, env = {} } = {}) => {
    const home = mkdtempSync(desktop.path("terminal-"));
    const plain = { NO_COLOR: undefined, CI: undefined, NODE_ENV: undefined, TMUX: undefined };
    const options = {
      cwd: desktop.folder,
      env: { ...desktop.env, ...plain, HOME: home, PS1: `${PROMPT} `, ...env },
    };
    const tmux = async (...args) =>
      (await succeed(["tmux", "-u", "-f", "/dev/null", "-S", join(home, "tmux"), ...args], options)).stdout;
    await tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, ...shell);
    opened.push(tmux);

    const screen = async (...flags) => (await tmux("capture-pane", "-p", "-S", "-500", ...flags)).trimEnd();
    const terminal = {
      tmux,
      screen,
      /** With the escape codes of its colours. */
      colours: () => screen("-e"),
      type: (text) => tmux("send-keys", "-l", "--", text),
      press: (...keys) => tmux("send-keys", ...keys),
      async shows(pattern) {
        let last = "";
        const seen = async () => {
          last = await screen();
          return typeof pattern === "string" ? last.includes(pattern) : pattern.test(last);
        };
        await until(seen, `${pattern}`, 20_000).catch((error) => {
          throw new Error(`${error.message}\n${last}`);
        });
        return last;
      },
      /** Starts a command line in bash, on an empty screen. */
      async start(line) {
        await terminal.type(`printf '\\33[H\\33[2J\\33[3J'; ${line}; echo "exit=$?"`);
        await terminal.press("Enter");
      },
      /** What the command left on the screen, and its exit code. */
      async finished() {
        const [, shown, code] = /^([\s\S]*?)exit=(\d+)\nready>$/.exec(
          await terminal.shows(/exit=\d+\nready>$/),
        );
        return { shown: shown.trimEnd(), code: Number(code) };
      },
      async run(line) {
        await terminal.start(line);
        return terminal.finished();
      },
    };
    await terminal.shows(PROMPT);
    return terminal;
  };
}
