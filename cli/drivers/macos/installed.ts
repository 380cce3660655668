import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { InstalledApp } from "../../protocol/model.ts";
import type { Driver } from "../driver.ts";
import { visible } from "./attributes.ts";
import type { Call } from "./runtime.ts";

type Installed = Pick<Driver, "installedApps" | "installedAppAt" | "handlerFor" | "launch">;

/** Reaches Utilities, and the folders that suites install into. */
const FOLDER_DEPTH = 2;

/** Variables that say which app the caller runs in, or that would load code into the one launched. */
const CALLERS_OWN = /^(__CF|XPC_|DYLD_)/;

function bundlesIn(folder: string, depth = FOLDER_DEPTH): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => !name.startsWith("."));
  } catch {
    return [];
  }
  return names.flatMap((name) => {
    const path = join(folder, name);
    return name.endsWith(".app") ? [path] : depth > 1 ? bundlesIn(path, depth - 1) : [];
  });
}

export function installed(call: Call): Installed {
  async function appsAt(paths: string[]): Promise<InstalledApp[]> {
    const infos = await call("bundles", { paths });
    return paths.flatMap((path, index) => {
      const { CFBundleIdentifier: bundleId, CFBundleExecutable: executable = "" } = infos[index] ?? {};
      return bundleId ? { name: visible(basename(path, ".app")), bundleId, executable, path } : [];
    });
  }
  const installedAppAt = async (path: string): Promise<InstalledApp | undefined> => (await appsAt([path]))[0];

  return {
    installedAppAt,
    async installedApps() {
      const folders = [
        "/Applications",
        join(homedir(), "Applications"),
        "/System/Applications",
        "/System/Library/CoreServices/Applications",
      ];
      const paths = [
        ...folders.flatMap((folder) => bundlesIn(folder)),
        "/System/Library/CoreServices/Finder.app",
      ];
      const seen = new Set<string>();
      return (await appsAt(paths)).filter(({ bundleId }) => !seen.has(bundleId) && seen.add(bundleId));
    },
    async handlerFor(item) {
      const path = await call("handler", item);
      return path ? installedAppAt(path) : undefined;
    },
    async launch({ app, item, activate, args, env = {} }) {
      const passed = Object.entries(env).filter(([name]) => !CALLERS_OWN.test(name));
      await call("launch", { path: app.path, item, activate, args, env: Object.fromEntries(passed) });
    },
  };
}
