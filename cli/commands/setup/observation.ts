import { call } from "../../client/call.ts";
import type { Check } from "../../protocol/results.ts";
import { counted } from "../../terminal/text.ts";
import { failed } from "./checks.ts";

const name = "observation";

/** Reads a window of one allowed app, `preferred` ids first. Undefined if no allowed app is running. */
export async function observeOne(preferred: string[] = []): Promise<(Check & { app?: string }) | undefined> {
  const running = await call({ op: "apps" });
  if ("error" in running) return failed(name, running.error);
  const rank = (id: string): number => Number(!preferred.includes(id));
  const apps = running.apps
    .filter((app) => app.allowed)
    .sort((a, b) => rank(a.bundle_id) - rank(b.bundle_id));
  let firstFailure: Check | undefined;
  for (const app of apps) {
    const reply = await call({ op: "observe", app: String(app.pid) });
    if ("error" in reply) {
      firstFailure ??= failed(name, reply.error);
      continue;
    }
    const detail = `Read ${counted(reply.element_count, "element")} in a window of ${app.name}.`;
    return { name, ok: true, detail, app: app.bundle_id };
  }
  return firstFailure;
}
