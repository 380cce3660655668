import { LIMITS } from "../../protocol/limits.ts";
import { parseRequest } from "../../protocol/requests.ts";
import { LineSplitter } from "../../protocol/wire.ts";
import { selfCommand } from "../../system/platform.ts";
import { print } from "../../terminal/streams.ts";
import type { AnyReply } from "./report.ts";
import { reportRequest } from "./reporter.ts";

/**
 * `desktop relay` under a trace. A plain relay carries the frames unchanged, and each is held back here
 * until its window has been looked at. Gives the exit code.
 */
export async function relayTraced(): Promise<number> {
  const relay = Bun.spawn(selfCommand("relay"), {
    env: { ...process.env, DESKTOP_TRACE: "" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const underWay = new Map<unknown, (reply: AnyReply) => Promise<void>>();

  const passRequests = async (): Promise<void> => {
    for await (const line of linesOf(Bun.stdin.stream(), LIMITS.requestBytes)) {
      try {
        const { id, request } = JSON.parse(line);
        underWay.set(id, await reportRequest(parseRequest(request)));
      } catch {
        // A cancel, or a line that the host will turn down.
      }
      await relay.stdin.write(`${line}\n`);
      await relay.stdin.flush();
    }
    await relay.stdin.end();
  };
  // It fails only once the relay has ended, which ends the loop below.
  passRequests().catch(() => {});

  for await (const line of linesOf(relay.stdout)) {
    const { id, reply } = JSON.parse(line);
    await underWay.get(id)?.(reply);
    underWay.delete(id);
    print(line);
  }
  return relay.exited;
}

/** Ends at a line that is over the limit. */
async function* linesOf(stream: ReadableStream<Uint8Array>, maxBytes?: number): AsyncGenerator<string> {
  const lines: string[] = [];
  const splitter = new LineSplitter((line) => lines.push(line), maxBytes);
  for await (const chunk of stream) {
    const fits = splitter.push(chunk);
    yield* lines.splice(0);
    if (!fits) return;
  }
}
