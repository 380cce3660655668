import { readFileSync, readlinkSync } from "node:fs";
import type { App } from "../../protocol/model.ts";
import { orElse, readKeyFile } from "./files.ts";
import { identityOf } from "./installed.ts";
import { programOf } from "./program.ts";

const REMEMBERED_PROCESSES = 512;

const known = new Map<number, { signature: string; app: App }>();

/** In clock ticks since boot. Undefined once the process has ended, even if nobody has reaped it. */
export function startTimeOf(pid: number): string | undefined {
  const stat = contents(pid, "stat");
  // The name before these fields may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return undefined;
  return fields[19] === "0" ? "1" : fields[19];
}

export function identifyProcess(pid: number): App | undefined {
  const started = startTimeOf(pid);
  if (!started) return undefined;
  const commandLine = contents(pid, "cmdline");
  const [called, ...args] = commandLine.split("\0");
  // A process that guards secrets hides its executable, but not its command line.
  const executable = link(pid, "exe") || called || contents(pid, "comm").trim();
  if (!executable) return undefined;
  // A wrapper becomes its app by exec, with the same pid and start time.
  const signature = `${started}\0${executable}\0${commandLine}`;
  const remembered = known.get(pid);
  if (remembered?.signature === signature) return { ...remembered.app };
  const program = programOf(executable, args, link(pid, "cwd") || "/");
  const app = { pid, started, ...identityOf(program, packageId(pid, executable)) };
  if (known.size >= REMEMBERED_PROCESSES) known.clear();
  known.set(pid, { signature, app });
  return { ...app };
}

function packageId(pid: number, executable: string): string | undefined {
  const snap = /^\/snap\/([^/]+)\//.exec(executable)?.[1];
  if (snap) return `${snap}_${snap}`;
  return readKeyFile(`/proc/${pid}/root/.flatpak-info`).get("Application")?.get("name");
}

function contents(pid: number, file: string): string {
  return orElse("", () => readFileSync(`/proc/${pid}/${file}`, "utf8"));
}

function link(pid: number, name: string): string {
  return orElse("", () => readlinkSync(`/proc/${pid}/${name}`).replace(/ \(deleted\)$/, ""));
}
