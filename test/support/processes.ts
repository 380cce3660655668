import { join, resolve } from "node:path";
import { statusOf } from "../../cli/system/processes.ts";

export const ROOT = resolve(import.meta.dir, "../..");
export const BINARY = resolve(process.env.DESKTOP_BIN ?? join(ROOT, "dist/desktop"));

/** Starts a program and collects its output. `done` gives `{code, signal, stdout, stderr, bytes, json}`. */
export function start(command, { stdin, ...options } = {}) {
  const input = typeof stdin === "string" && stdin !== "pipe" ? Buffer.from(stdin) : (stdin ?? "ignore");
  const child = Bun.spawn(command, {
    env: process.env,
    ...options,
    stdin: input,
    stdout: "pipe",
    stderr: "pipe",
  });
  const done = Promise.all([child.stdout.bytes(), child.stderr.text(), child.exited]).then(
    ([bytes, stderr, code]) => {
      const stdout = Buffer.from(bytes).toString();
      const result = { code, signal: child.signalCode, stdout, stderr };
      return Object.defineProperties(result, {
        bytes: { value: bytes },
        json: { get: () => JSON.parse(stdout) },
      });
    },
  );
  return { pid: child.pid, stdin: child.stdin, kill: (signal?) => child.kill(signal), done };
}

export function exec(command, options?) {
  return start(command, options).done;
}

/** Gives the result of a program that exits 0, and throws what it said otherwise. */
export async function succeed(command, options?) {
  const result = await exec(command, options);
  if (result.code === 0) return result;
  throw new Error(`Exit ${result.code} from: ${command.join(" ")}\n${result.stdout}${result.stderr}`);
}

export function isAlive(pid) {
  return statusOf(pid)?.zombie === false;
}
