import { readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import type { HostStatus } from "../protocol/results.ts";
import { orElse } from "./failures.ts";
import { home } from "./paths.ts";
import { VERSION } from "./platform.ts";
import { isRunning, statusOf } from "./processes.ts";

/** Who serves a socket. It lets a client describe, stop or replace a host that will not talk to it. */
export interface HostRecord {
  pid: number;
  started: string;
  version: string;
  /** The folder whose allow list, peers and journal it uses. Version 0.1.0 does not say. */
  home?: string;
}

/** A host holds this lock for life, and keeps its record in the same file. */
export function hostLock(socket: string): string {
  return `${socket}.lock`;
}

export function writeRecord(socket: string): void {
  const { pid } = process;
  writeFileSync(
    hostLock(socket),
    JSON.stringify({ pid, started: statusOf(pid)?.started, version: VERSION, home: home() }),
  );
}

export function runningHost(socket: string): HostRecord | undefined {
  const record = orElse(undefined, (): HostRecord => JSON.parse(readFileSync(hostLock(socket), "utf8")));
  return record && isRunning(record) ? record : undefined;
}

/** What a host would say of itself, for a caller that it does not admit. */
export function statusFromRecord(socket: string): Omit<HostStatus, "epoch"> | undefined {
  const host = runningHost(socket);
  if (!host) return undefined;
  const { pid, version } = host;
  const uptime_ms = Math.round(Date.now() - statSync(hostLock(socket)).mtimeMs);
  return { pid, socket, platform: "linux", version, executable: readlinkSync(`/proc/${pid}/exe`), uptime_ms };
}
