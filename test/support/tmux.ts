import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { exec, succeed } from "./processes.ts";
import { until } from "./until.ts";

/** Runs a command in a real terminal: a tmux server of its own, which `await using` ends. */
export async function inTmux(command, { env, columns = 120 }) {
  const folder = mkdtempSync("/tmp/tmux-");
  const tmux = ["tmux", "-u", "-f", "/dev/null", "-S", join(folder, "socket")];
  // The shell outlives Ctrl-C and the command, to keep the screen.
  const shell = ["sh", "-c", 'trap : INT; "$@"; echo "exit code $?."; exec cat', "sh", ...command];
  await succeed([...tmux, "new-session", "-d", "-x", String(columns), "-y", "100", ...shell], { env });
  const screen = async () => (await succeed([...tmux, "capture-pane", "-p", "-J", "-S", "-"])).stdout;
  const shows = (pattern) =>
    until(async () => {
      const text = await screen();
      const found = typeof pattern === "string" ? text.includes(pattern) : pattern.exec(text);
      if (!found) throw new Error(text);
      return found;
    }, `the terminal to show ${pattern}`);
  return {
    screen,
    shows,
    /** Presses keys, by tmux's names, once the prompt with this question is open. */
    async answer(question, ...keys) {
      await shows(`◆  ${question}`);
      await succeed([...tmux, "send-keys", ...keys]);
    },
    exitCode: async () => Number((await shows(/exit code (\d+)\./))[1]),
    async [Symbol.asyncDispose]() {
      await exec([...tmux, "kill-server"]);
      rmSync(folder, { recursive: true });
    },
  };
}
