import { existsSync } from "node:fs";
import { join } from "node:path";
import { DesktopError, errorFrom } from "../../protocol/errors.ts";
import { Session } from "../session.ts";
import { appBundle, appSocket } from "./app.ts";

/** Longer than the client's own wait, since its refusal says more than ours. */
const GREETING_MS = 10_000;

/** Only the signed Swift client may talk to the app. This command has it pass frames both ways. */
export function relayCommand(): string[] {
  const client = join(appBundle(), "Contents", "MacOS", "desktop-tools-client");
  if (existsSync(client)) return [client, appSocket(), "relay"];
  throw new DesktopError("HOST_UNAVAILABLE", `${client} is missing.`, "Install Desktop.app again.");
}

/** Resolves once the host has greeted us. */
export async function openRelay(): Promise<Session> {
  // In a process group of its own, so that after Ctrl-C it still carries the cancel and the true outcome.
  const relay = Bun.spawn(relayCommand(), { stdio: ["pipe", "pipe", "pipe"], detached: true });
  // A relay that has ended is noticed on its stdout.
  const quietly = (work: () => unknown): void => void Promise.try(work).catch(() => {});
  const session = new Session(
    {
      write: (text) => {
        quietly(() => relay.stdin.write(text));
        quietly(() => relay.stdin.flush());
      },
      close: () => quietly(() => relay.stdin.end()),
    },
    GREETING_MS,
  );
  void (async () => {
    for await (const chunk of relay.stdout) session.receive(chunk);
    session.lost(complaint(await new Response(relay.stderr).text()));
  })();
  await session.greeting;
  return session;
}

function complaint(stderr: string): DesktopError | undefined {
  const line = /^\{"error":.*$/m.exec(stderr)?.[0];
  if (line) return errorFrom(JSON.parse(line).error);
  return stderr
    ? new DesktopError("DESKTOP_ERROR", `desktop-tools-client failed: ${stderr.trim()}`)
    : undefined;
}
