import { readFileSync, writeFileSync } from "node:fs";
import { VERSION } from "./platform.ts";
import { startTimeOf } from "./xdg/process.ts";

/** Who serves a socket. It lets a client stop or replace a host that will not talk to it. */
export interface HostRecord {
  pid: number;
  started: string;
  version: string;
}

/** A host holds this lock for life, and keeps its record in the same file. */
export function hostLock(socket: string): string {
  return `${socket}.lock`;
}

export function writeRecord(socket: string): void {
  const record = { pid: process.pid, started: startTimeOf(process.pid), version: VERSION };
  writeFileSync(hostLock(socket), JSON.stringify(record));
}

export function runningHost(socket: string): HostRecord | undefined {
  try {
    const record: HostRecord = JSON.parse(readFileSync(hostLock(socket), "utf8"));
    return record.started && isRunning(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

export function isRunning({ pid, started }: HostRecord): boolean {
  return startTimeOf(pid) === started;
}

/** Never reaches a later process that has the same pid. */
export function signalHost(record: HostRecord, signal: NodeJS.Signals): void {
  try {
    if (isRunning(record)) process.kill(record.pid, signal);
  } catch {
    // It ended just now.
  }
}
