import { LIMITS } from "../protocol/limits.ts";
import { runningHost } from "../system/host-record.ts";
import { platform } from "../system/platform.ts";
import { endProcess } from "../system/processes.ts";
import { chooseSocket } from "./dial.ts";

/** A host that takes longer than this to drain is stuck. */
const DRAIN_MS = LIMITS.deadlineMs + 5_000;

/** Waits until the host has answered what it has in hand and ended. Gives its pid, if one ran. */
export async function stopHost(): Promise<number | undefined> {
  if (platform() === "macos") return (await import("./macos/index.ts")).stopApp();
  const host = runningHost(chooseSocket());
  if (host) await endProcess(host, DRAIN_MS);
  return host?.pid;
}
