import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { abortedBefore, CANCELLED_UNSENT, failure, Session } from "../client/session.ts";
import { DesktopError, errorFrom } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { refused } from "../protocol/outcomes.ts";
import { type Environment, withEnvironment } from "../system/environment.ts";
import type { Transport } from "./reads.ts";

/** A program that joins its stdin and stdout to a host's socket. */
export interface RelayCommand {
  file: string;
  args: string[];
  env?: Environment;
  /** The next step if it does not run. */
  hint: string;
}

/** An idle relay ends, so a client needs no closing and holds none of the host's connections. */
const IDLE_MS = 10_000;
const STDERR_LENGTH = 4_096;

export function relayTransport(command: () => RelayCommand, environment?: Environment): Transport {
  let current: Session | undefined;
  let inFlight = 0;
  let idle: NodeJS.Timeout | undefined;

  return async (request, signal) => {
    clearTimeout(idle);
    inFlight++;
    try {
      const earlier = current;
      if (earlier && !(await isServed(earlier, signal)) && current === earlier) current = undefined;
      current ??= startRelay(command());
      const session = current;
      if (await abortedBefore(session.greeting, signal)) {
        if (inFlight === 1) session.close();
        return await failure(request.op, CANCELLED_UNSENT, refused);
      }
      return await session.request(withEnvironment(request, environment), signal);
    } finally {
      if (--inFlight === 0) idle = setTimeout(() => current?.close(), IDLE_MS).unref();
    }
  };
}

/** Asked before each request: an action sent to a host that has ended unnoticed would have to count as `unknown`. */
async function isServed(session: Session, signal?: AbortSignal): Promise<boolean> {
  const reply = session.request({ op: "status" });
  if (await abortedBefore(reply, signal)) return true;
  const status = await reply;
  return session.isOpen && !("error" in status && status.error.code === "HOST_UNAVAILABLE");
}

function startRelay({ file, args, env, hint }: RelayCommand): Session {
  // Detached, it outlives a Ctrl-C that the program handles and can still bring the true outcome.
  // It ends when its stdin does.
  const child = spawn(file, args, { env, detached: true });
  const link = { write: (text: string) => child.stdin.write(text), close: () => child.stdin.end() };
  const session = new Session(link, LIMITS.deadlineMs);
  let stderr = "";
  child.stdout.on("data", (chunk) => session.receive(chunk));
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr = (stderr + text).slice(-STDERR_LENGTH);
  });
  // A broken pipe is followed by "close", which knows the cause.
  child.stdin.on("error", () => {});
  child.on("error", (error) => {
    session.lost(new DesktopError("MISSING_PROGRAM", `Cannot run ${file}: ${error.message}.`, hint));
  });
  child.on("close", () => session.lost(causeIn(stderr.trim(), hint)));
  // Only the session's timers, which run while a request waits, keep the program alive.
  child.unref();
  for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Partial<Socket>).unref?.();
  return session;
}

function causeIn(stderr: string, hint: string): DesktopError {
  try {
    return errorFrom(JSON.parse(stderr.slice(stderr.lastIndexOf("\n") + 1)).error);
  } catch {
    return new DesktopError("HOST_UNAVAILABLE", `The connection to the host ended. ${stderr}`.trim(), hint);
  }
}
