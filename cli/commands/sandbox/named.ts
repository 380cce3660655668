import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DesktopError } from "../../protocol/errors.ts";
import { orElse } from "../../system/failures.ts";
import { tryLock } from "../../system/file-lock.ts";
import { home } from "../../system/paths.ts";
import { selfCommand } from "../../system/platform.ts";
import { endProcess, isRunning, statusOf } from "../../system/processes.ts";
import { checkFolder, socketFolder } from "../../system/socket-address.ts";
import { sandboxEnvironment } from "./environment.ts";
import { programPath, tryToStart } from "./services.ts";

/** Sandboxes that stay between commands, each with a record beside the sockets of the user's hosts. */

interface SandboxRecord {
  /** With `started`, the process that ends everything inside when it gets SIGTERM. */
  pid: number;
  started: string;
  display: string;
  folder: string;
}

const STOP_MS = 30_000;
/** The command inside. It says where it is and then waits. */
const HOLD = ["sh", "-c", 'echo "$PPID $DISPLAY $DESKTOP_HOME" && exec sleep 2147483647 >/dev/null 2>&1'];

function recordFile(name: string): string {
  const file = join(socketFolder(process.env), `sandbox-${name}.json`);
  checkFolder(file);
  return file;
}

function running(name: string): SandboxRecord | undefined {
  const file = recordFile(name);
  const record = orElse(undefined, (): SandboxRecord => JSON.parse(readFileSync(file, "utf8")));
  return record && isRunning(record) ? record : undefined;
}

/** `flags` are those of `desktop sandbox`. Gives the new desktop's display and socket. */
export async function startNamed(
  name: string,
  flags: string[],
): Promise<{ display: string; socket?: string }> {
  const file = recordFile(name);
  if (!tryLock(file) || running(name)) {
    const hint = `Use it with --in ${name}, or end it with: desktop sandbox --stop ${name}`;
    throw new DesktopError("HOST_BUSY", `The sandbox ${name} is running already.`, hint);
  }
  // A sandbox ends with its parent, so a shell stays behind to be that parent.
  const command = ["sh", "-c", '"$@"; exit', "sh", ...selfCommand("sandbox", ...flags, "--", ...HOLD)];
  // From the root folder, a relative path would lead to another journal.
  const env = { ...process.env, DESKTOP_HOME: home() };
  const parent = Bun.spawn(command, { env, cwd: "/", stdio: ["ignore", "pipe", "pipe"], detached: true });
  const { value } = await parent.stdout.getReader().read();
  if (!value) {
    const said = (await parent.stderr.text())
      .trim()
      .replace(/^error: /, "")
      .replace(/\s*\n\s*/g, " ");
    throw new DesktopError("DESKTOP_ERROR", `The sandbox did not start. ${said}`);
  }
  const [pid, display = "", homeInside = ""] = Buffer.from(value).toString().trim().split(" ");
  const record = {
    pid: Number(pid),
    started: statusOf(Number(pid))?.started,
    display,
    folder: dirname(homeInside),
  };
  writeFileSync(file, JSON.stringify(record));
  return { display, socket: sandboxEnvironment(record.folder, display).DESKTOP_SOCKET };
}

/** This process becomes the command, so signals and the exit code need no passing on. */
export function runInNamed(name: string, command: string[]): void {
  const record = running(name);
  if (!record) {
    const folder = socketFolder(process.env);
    const files = existsSync(folder) ? readdirSync(folder) : [];
    const names = files.flatMap((file) => /^sandbox-(.+)\.json$/.exec(file)?.[1] ?? []).filter(running);
    throw new DesktopError(
      "NO_DISPLAY",
      `No sandbox called ${name} is running.${names.length > 0 ? ` These are: ${names.join(", ")}.` : ""}`,
      `Start it with: desktop sandbox --start ${name}`,
    );
  }
  const environment = sandboxEnvironment(record.folder, record.display);
  // Bun ignores these, and the command would inherit that. A signal with a handler goes back to its default.
  for (const signal of ["SIGPIPE", "SIGXFSZ"]) process.on(signal, () => {});
  const path = programPath(command, environment);
  tryToStart(command, () => process.execve?.(path, command, environment));
}

/** Gives whether it was running. */
export async function stopNamed(name: string): Promise<boolean> {
  const record = running(name);
  if (record) await endProcess(record, STOP_MS);
  rmSync(recordFile(name), { force: true });
  return record !== undefined;
}
