import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { App, InstalledApp, Process } from "../../protocol/model.ts";
import { orElse } from "../../system/failures.ts";
import type { Driver, Listing } from "../driver.ts";
import { visible } from "./attributes.ts";
import type { Call, NativeApp } from "./runtime.ts";
import { WebContent } from "./web-content.ts";

export const keyOf = ({ pid, started }: Process): string => `${pid}/${started}`;

/** An XPC service draws for another app, as the one behind Save panels does. */
const isService = ({ bundleId, bundlePath }: NativeApp): boolean =>
  bundlePath.endsWith(".xpc") || bundleId.startsWith("com.apple.appkit.xpc.");

/** A bare executable has no bundle, and goes by its name as it does on Linux. */
function translateApp({ pid, started, name, bundleId, executablePath, active, hidden }: NativeApp): App {
  const executable = basename(executablePath);
  const names = { name: visible(name) || executable, bundleId: bundleId || executable, executable };
  return { pid, started, ...names, active, hidden };
}

/** The apps that run, and what is kept about each for as long as it does. */
export class RunningApps {
  /** As of the last `list`, so good only for a guess. */
  last: App[] = [];
  private known = new Map<string, NativeApp>();
  private readonly webContent = new Map<string, WebContent>();

  constructor(private readonly call: Call) {}

  async list(): Promise<Listing<App>> {
    const running = await this.call("apps", {});
    this.known = new Map(running.map((app) => [keyOf(app), app]));
    for (const key of this.webContent.keys()) if (!this.known.has(key)) this.webContent.delete(key);
    this.last = running.filter((app) => !isService(app)).map(translateApp);
    return { items: this.last, warnings: [] };
  }

  /** Undefined once it has ended. */
  async detailsOf(app: Process): Promise<NativeApp | undefined> {
    if (!this.known.has(keyOf(app))) await this.list();
    return this.known.get(keyOf(app));
  }

  async webContentOf(app: Process): Promise<WebContent> {
    const details = await this.detailsOf(app);
    return this.webContent.getOrInsertComputed(keyOf(app), () => new WebContent(this.call, app, details));
  }
}

type Installed = Pick<Driver, "installedApps" | "installedAppAt" | "handlerFor" | "launch">;

const FINDER = "/System/Library/CoreServices/Finder.app";
/** Reaches Utilities, and the folders that suites install into. */
const FOLDER_DEPTH = 2;

/** Variables that say which app the caller runs in, or that would load code into the one launched. */
const CALLERS_OWN = /^(__CF|XPC_|DYLD_)/;

function bundlesIn(folder: string, depth = FOLDER_DEPTH): string[] {
  const names = orElse([], () => readdirSync(folder)).filter((name) => !name.startsWith("."));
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
      const paths = [...folders.flatMap((folder) => bundlesIn(folder)), FINDER];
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
