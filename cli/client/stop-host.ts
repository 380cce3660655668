import { LIMITS } from "../protocol/limits.ts";
import { isRunning, runningHost, signalHost } from "../system/host-record.ts";
import { platform } from "../system/platform.ts";
import { chooseSocket } from "./dial.ts";

/** A host that takes longer than this to drain is stuck. */
const DRAIN_MS = LIMITS.deadlineMs + 5_000;

/** Waits until the host has answered what it has in hand and ended. Gives its pid, if one ran. */
export async function stopHost(): Promise<number | undefined> {
  if (platform() === "macos") return (await import("./macos/index.ts")).stopApp();
  const host = runningHost(chooseSocket());
  if (!host) return undefined;
  signalHost(host, "SIGTERM");
  signalHost(host, "SIGCONT");
  for (const began = Date.now(); isRunning(host); await Bun.sleep(5)) {
    if (Date.now() - began > DRAIN_MS) signalHost(host, "SIGKILL");
  }
  return host.pid;
}
