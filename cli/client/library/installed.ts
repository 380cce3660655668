import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { IMAGE_BOUNDS } from "./bounds.ts";
import { relayTransport } from "./relay.ts";
import type { Transport } from "./runtime.ts";

/** Reaches the host of the installed `desktop`, which starts it if need be. */
export function installedTransport(socket?: string): Transport {
  return withBoundedInspections(
    relayTransport(() => ({
      file: ownLauncher() ?? "desktop",
      args: ["relay"],
      env: socket === undefined ? undefined : { DESKTOP_SOCKET: socket },
      hint: "Check the installation with: desktop doctor",
    })),
  );
}

/** Undefined where this code was bundled into another program. */
function ownLauncher(): string | undefined {
  try {
    const require = createRequire(import.meta.url);
    const manifest = require.resolve("desktop-cli/package.json");
    const launcher = join(dirname(manifest), require(manifest).bin.desktop);
    return existsSync(launcher) ? launcher : undefined;
  } catch {
    return undefined;
  }
}

/** Has the host encode an inspection's image, at the largest size that fits. */
export function withBoundedInspections(transport: Transport): Transport {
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
