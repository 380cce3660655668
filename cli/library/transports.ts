import { spawn } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { abortedBefore, CANCELLED_UNSENT, failure, Session } from "../client/session.ts";
import { verbFor } from "../protocol/contract.ts";
import { DesktopError, errorFrom } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { refused } from "../protocol/outcomes.ts";
import { type Environment, withEnvironment } from "../system/environment.ts";
import { orElse } from "../system/failures.ts";
import { IMAGE_BOUNDS } from "./bounds.ts";
import type { Transport } from "./reads.ts";
import type { DesktopConfig } from "./types.ts";
import { type Embedder, runVerb } from "./verbs.ts";

export function transportFor({ client, socket, env, name = "The desktop host" }: DesktopConfig): Transport {
  // A bare name is a file here, never a program on the PATH.
  if (client !== undefined) return embeddedTransport({ client: resolve(client), socket: socket ?? "", name });
  // The installed `desktop` starts its host if need be.
  const command = (): RelayCommand => ({
    file: installedDesktop(env),
    args: ["relay"],
    env: { ...(env ?? process.env), ...(socket !== undefined && { DESKTOP_SOCKET: socket }) },
    hint: "Check the installation with: desktop doctor",
  });
  return withBoundedInspections(relayTransport(command, env));
}

/**
 * A host admits one executable, so the program must use the one that the user's shell does. `npm run`
 * puts the package's own first on the PATH, and that one comes last here.
 */
export function installedDesktop({ PATH = "" }: Environment = process.env): string {
  const own = orElse(undefined, ownLauncher);
  const onPath = PATH.split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, "desktop"));
  return onPath.find((file) => isExecutable(file) && realpathSync(file) !== own) ?? own ?? "desktop";
}

function isExecutable(file: string): boolean {
  const status = existsSync(file) ? statSync(file) : undefined;
  return !!status?.isFile() && (status.mode & 0o111) !== 0;
}

/** Throws where this code was bundled into another program. */
function ownLauncher(): string {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve("desktop-cli/package.json");
  return realpathSync(join(dirname(manifest), require(manifest).bin.desktop));
}

/** Has the host encode an inspection's image, at the largest size that fits. */
function withBoundedInspections(transport: Transport): Transport {
  return async (request, signal) => {
    if (request.op !== "inspect" || request.format) return transport(request, signal);
    const { quality, sides, bytes } = IMAGE_BOUNDS;
    for (const max_side of sides) {
      const reply = await transport({ quality, max_side, ...request, format: "jpeg" }, signal);
      const image = "image" in reply ? reply.image : undefined;
      if (Buffer.byteLength(image?.data ?? "", "base64") <= bytes) return reply;
    }
    return { error: { code: "LIMIT_EXCEEDED", message: `The screenshot does not fit in ${bytes} bytes.` } };
  };
}

/** Reaches an app through its own client: by the verbs of desktop-tools wherever those will do. */
function embeddedTransport(embedder: Embedder): Transport {
  const { client, socket, name } = embedder;
  const hint = `If ${name} embeds desktop-tools, it takes only that project's operations and fields.`;
  const relay = withBoundedInspections(
    relayTransport(() => ({ file: client, args: [socket, "relay"], hint })),
  );
  return async (request, signal) => {
    const missing = [client, socket].find((path) => !existsSync(path));
    if (missing !== undefined) {
      const message = `${name} is not available: there is no file ${JSON.stringify(missing)}.`;
      const hint = "Start it, and check the client and socket options.";
      return failure(request.op, { code: "HOST_UNAVAILABLE", message, hint }, refused);
    }
    const verb = verbFor(request);
    return verb ? runVerb(embedder, verb, request, signal) : relay(request, signal);
  };
}

/** A program that joins its stdin and stdout to a host's socket. */
interface RelayCommand {
  file: string;
  args: string[];
  env?: Environment;
  /** The next step if it does not run. */
  hint: string;
}

/** An idle relay ends, so a client needs no closing and holds none of the host's connections. */
const IDLE_MS = 10_000;
const STDERR_LENGTH = 4_096;
/** Why `spawn` throws. Its own message would quote the variable, which may be a secret. */
const UNFIT_ENVIRONMENT = {
  code: "INVALID_REQUEST",
  message: "No program can be started with this env and socket: one holds a NUL, or is too long.",
} as const;

function relayTransport(command: () => RelayCommand, environment?: Environment): Transport {
  let current: Session | undefined;
  let inFlight = 0;
  let idle: NodeJS.Timeout | undefined;

  return async (request, signal) => {
    clearTimeout(idle);
    inFlight++;
    try {
      const earlier = current;
      if (earlier && !(await isServed(earlier, signal)) && current === earlier) current = undefined;
      current ??= orElse(undefined, () => startRelay(command()));
      const session = current;
      if (!session) return await failure(request.op, UNFIT_ENVIRONMENT, refused);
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
  const ended = new DesktopError(
    "HOST_UNAVAILABLE",
    `The connection to the host ended. ${stderr}`.trim(),
    hint,
  );
  return orElse(ended, () => errorFrom(JSON.parse(stderr.slice(stderr.lastIndexOf("\n") + 1)).error));
}
