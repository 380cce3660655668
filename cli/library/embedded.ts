import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { failure } from "../client/session.ts";
import { verbFor } from "../protocol/contract.ts";
import { refused } from "../protocol/outcomes.ts";
import { withBoundedInspections } from "./installed.ts";
import { relayTransport } from "./relay.ts";
import type { Transport } from "./runtime.ts";
import { type Embedder, runVerb } from "./verbs.ts";

/** Reaches an app through its own client: by the verbs of desktop-tools wherever those will do. */
export function embeddedTransport(given: Embedder): Transport {
  // A bare name is a file here, never a program on the PATH.
  const embedder = { ...given, client: resolve(given.client) };
  const { client, socket, name } = embedder;
  const relay = withBoundedInspections(
    relayTransport(() => ({
      file: client,
      args: [socket, "relay"],
      hint: `If ${name} embeds desktop-tools, it takes only that project's operations and fields.`,
    })),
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
