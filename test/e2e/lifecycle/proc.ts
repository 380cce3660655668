import { readdirSync, readFileSync } from "node:fs";
import { isAlive } from "../../support/processes.ts";

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/** The live processes whose environment has this text, as `{pid, command}`. */
export function processesWith(text) {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid && read(pid, "environ").includes(text) && isAlive(pid))
    .map((pid) => ({ pid, command: read(pid, "cmdline").replaceAll("\0", " ").trim() }));
}

export function hostsOf(desktop) {
  const inside = processesWith(`DESKTOP_SOCKET=${desktop.env.DESKTOP_SOCKET}\0`);
  return inside.filter(({ command }) => command.includes(" host run")).map(({ pid }) => pid);
}

/** Milliseconds of processor time, in steps of 10. */
export function cpuTimeOf(pid) {
  const fields = read(pid, "stat").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

export function bytesReadBy(pid) {
  return Number(/rchar: (\d+)/.exec(read(pid, "io"))[1]);
}

export function descriptorsOf(pid) {
  return readdirSync(`/proc/${pid}/fd`).length;
}

export function residentMiBOf(pid) {
  return Number(/VmRSS:\s*(\d+)/.exec(read(pid, "status"))[1]) / 1024;
}

export function peakMiBOf(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(read(pid, "status"))[1]) / 1024;
}
