import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { createDesktop } from "../../cli/index.ts";
import { BINARY, succeed } from "../support/processes.ts";

/** The time that a process's main thread has spent on a CPU, where the system tells. */
export function cpuMs(pid) {
  const file = `/proc/${pid}/schedstat`;
  return existsSync(file) ? Number.parseInt(readFileSync(file, "utf8"), 10) / 1e6 : Number.NaN;
}

/** Times a whole process, from before it is spawned until it has exited. It must succeed. */
export function timeProcess(command, { env, folder }, watchedPid?) {
  const cpuBefore = cpuMs(watchedPid);
  const began = performance.now();
  const { exitCode, stdout, stderr } = Bun.spawnSync(command, { env, cwd: folder, stdin: "ignore" });
  const ms = performance.now() - began;
  const appMs = cpuMs(watchedPid) - cpuBefore;
  if (exitCode !== 0) throw new Error(`Exit ${exitCode} from: ${command.join(" ")}\n${stdout}${stderr}`);
  return { ms, appMs, text: stdout.toString() };
}

export function ours(desktop, args, watchedPid?) {
  return timeProcess([BINARY, ...args], desktop, watchedPid);
}

/** Times requests through `createDesktop` in this process. Each must succeed. */
export function inProcess({ env }) {
  const client = createDesktop({ env });
  return async (request) => {
    const began = performance.now();
    const { data, outcome = "completed" } = await client(request);
    const ms = performance.now() - began;
    if (outcome !== "completed") throw new Error(`${request.op} was ${outcome}: ${JSON.stringify(data)}`);
    return { ms, data };
  };
}

/** Times a binary that has a host, rules and a journal of its own on the same desktop. */
export function withOwnHost(binary, desktop, name, app) {
  const home = join(desktop.folder, name);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const env = { ...desktop.env, DESKTOP_HOME: home, DESKTOP_SOCKET: join(home, "host.sock") };
  const run = (args) => timeProcess([binary, ...args], { env, folder: desktop.folder });
  run(["allow", app]);
  return run;
}

export function pyatspi(desktop, pid) {
  return timeProcess(["/usr/bin/python3", join(import.meta.dir, "pyatspi-peer.py"), String(pid)], desktop);
}

/** Compiles a program that does nothing, with no flags. Gives the function that times it. */
export async function emptyProgram(desktop) {
  const [source, program] = ["empty.ts", "empty"].map((name) => join(desktop.folder, name));
  await Bun.write(source, "");
  await succeed([process.execPath, "build", "--compile", source, "--outfile", program], {
    cwd: desktop.folder,
  });
  return () => timeProcess([program], desktop);
}

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  CUA_DRIVER_RS_TELEMETRY_ENABLED: "false",
  CUA_DRIVER_RS_UPDATE_CHECK: "false",
};

/** A peer, loaded once in a Node process of its own. */
function startPeer(script, { env, folder }) {
  const child = Bun.spawn(["node", join(import.meta.dir, script)], {
    env: { ...env, ...NO_TELEMETRY, PEERS_FOLDER: process.env.PEERS_FOLDER, HOME: folder },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) })[Symbol.asyncIterator]();
  return {
    async call(tool, fields) {
      child.stdin.write(`${JSON.stringify([tool, fields])}\n`);
      child.stdin.flush();
      const reply = JSON.parse((await lines.next()).value);
      if (reply.isError) throw new Error(`${script} failed at ${tool}: ${reply.text}`);
      return reply;
    },
    stop() {
      child.stdin.end();
      return child.exited;
    },
  };
}

export const startXa11y = (desktop) => startPeer("xa11y-peer.mjs", desktop);

export function startCua(desktop) {
  const { call, stop } = startPeer("cua-peer.mjs", desktop);
  return {
    call,
    stop,
    /** The fields that name the largest window of a process. */
    async windowOf(pid) {
      const own = (await call("list_windows", {})).data.windows.filter((window) => window.pid === pid);
      const area = ({ bounds }) => bounds.width * bounds.height;
      return { pid, window_id: own.sort((a, b) => area(b) - area(a))[0].window_id };
    },
  };
}
