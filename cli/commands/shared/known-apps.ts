import { call } from "../../client/call.ts";
import { isExcluded } from "../../policy/floor.ts";
import type { KnownApp } from "../../protocol/results.ts";
import { platform } from "../../system/platform.ts";
import { named } from "../../tree/app-names.ts";

export type NamedApp = Pick<KnownApp, "name" | "bundle_id" | "excluded">;

/** The running and installed apps, or those that `app` fits. With no host, the installed ones alone. */
export async function knownApps(app: string | undefined, { start }: { start: boolean }): Promise<NamedApp[]> {
  const reply = await call({ op: "identify", app }, { start });
  if ("apps" in reply) return reply.apps;
  if (reply.error.code === "APP_NOT_FOUND" || platform() !== "linux") return [];
  const { installedApps } = await import("../../system/xdg/installed.ts");
  return (app === undefined ? installedApps() : named(installedApps(), app)).map((found) => ({
    name: found.name,
    bundle_id: found.bundleId,
    ...(isExcluded(found) && { excluded: true }),
  }));
}

export async function namesToComplete(onlyRunning: boolean): Promise<[name: string, id: string][]> {
  const reply = onlyRunning
    ? await call({ op: "apps" }, { start: false })
    : { apps: await knownApps(undefined, { start: false }) };
  const apps: NamedApp[] = "apps" in reply ? reply.apps : [];
  return [...new Map(apps.filter((app) => !app.excluded).map((app) => [app.name, app.bundle_id]))];
}
