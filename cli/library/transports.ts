import { existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { failure } from "../client/session.ts";
import { verbFor } from "../protocol/contract.ts";
import { refused } from "../protocol/outcomes.ts";
import type { Environment } from "../system/environment.ts";
import { IMAGE_BOUNDS } from "./bounds.ts";
import type { Transport } from "./reads.ts";
import { type RelayCommand, relayTransport } from "./relay.ts";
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
  const own = ownLauncher();
  const onPath = PATH.split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, "desktop"));
  return onPath.find((file) => isExecutable(file) && realpathSync(file) !== own) ?? own ?? "desktop";
}

function isExecutable(file: string): boolean {
  const status = existsSync(file) ? statSync(file) : undefined;
  return !!status?.isFile() && (status.mode & 0o111) !== 0;
}

/** Undefined where this code was bundled into another program. */
function ownLauncher(): string | undefined {
  try {
    const require = createRequire(import.meta.url);
    const manifest = require.resolve("desktop-cli/package.json");
    const launcher = join(dirname(manifest), require(manifest).bin.desktop);
    return existsSync(launcher) ? realpathSync(launcher) : undefined;
  } catch {
    return undefined;
  }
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
