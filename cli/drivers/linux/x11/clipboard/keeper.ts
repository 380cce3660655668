import { DesktopError } from "../../../../protocol/errors.ts";
import { LIMITS } from "../../../../protocol/limits.ts";
import { hostEnvironment } from "../../../../system/environment.ts";
import { selfCommand } from "../../../../system/platform.ts";
import { Connection } from "../server/connection.ts";
import { ClipboardOwner, type Offer } from "./owner.ts";

type Handover = Omit<Offer, "content"> & { content: [type: number, base64: string][] };

/** Starts `desktop host keep-clipboard`, and waits until it owns the clipboard. */
export async function startKeeper(offer: Offer): Promise<void> {
  const handover: Handover = {
    ...offer,
    content: [...offer.content].map(([type, data]) => [type, data.toString("base64")]),
  };
  const keeper = Bun.spawn(selfCommand("host", "keep-clipboard"), {
    cwd: "/",
    env: hostEnvironment(),
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
  });
  keeper.stdin.write(JSON.stringify(handover));
  await keeper.stdin.end();
  const timer = setTimeout(() => keeper.kill("SIGKILL"), LIMITS.silenceMs);
  for await (const _ of keeper.stdout) break;
  clearTimeout(timer);
  keeper.unref();
}

/** Serves what `startKeeper` hands over, until something else is copied or the display ends. */
export async function keepClipboard(input: string, onOwned: () => void): Promise<void> {
  const { content, terms, since } = decode(input);
  const x = await Connection.open(process.env.DISPLAY);
  const { promise: lost, resolve } = Promise.withResolvers<void>();
  // With the host's timestamp, the server refuses us if the user has copied something since.
  if (await new ClipboardOwner(x, resolve).offer(content, terms, since)) {
    onOwned();
    await Promise.race([lost, x.ended]);
  }
  await x.close();
}

function decode(input: string): Offer {
  try {
    const { content, ...rest }: Handover = JSON.parse(input);
    return { ...rest, content: new Map(content.map(([type, data]) => [type, Buffer.from(data, "base64")])) };
  } catch {
    throw new DesktopError(
      "INVALID_REQUEST",
      "keep-clipboard takes its input from a host that is stopping.",
      "To copy something, run: desktop clipboard write",
    );
  }
}
