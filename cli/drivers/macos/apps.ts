import { basename } from "node:path";
import type { App, Process } from "../../protocol/model.ts";
import type { Listing } from "../driver.ts";
import { visible } from "./attributes.ts";
import type { Call, NativeApp } from "./runtime.ts";
import { WebContent } from "./web-content.ts";

export const keyOf = ({ pid, started }: Process): string => `${pid}/${started}`;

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
    this.last = running
      // An XPC service draws for another app, as the one behind Save panels does.
      .filter(
        ({ bundleId, bundlePath }) =>
          !bundlePath.endsWith(".xpc") && !bundleId.startsWith("com.apple.appkit.xpc."),
      )
      .map(({ pid, started, name, bundleId, executablePath, active, hidden }): App => {
        const executable = basename(executablePath);
        // A bare executable has no bundle, and goes by its name as it does on Linux.
        return {
          pid,
          started,
          name: visible(name) || executable,
          bundleId: bundleId || executable,
          executable,
          active,
          hidden,
        };
      });
    return { items: this.last, warnings: [] };
  }

  /** Undefined once it has ended. */
  async detailsOf(app: Process): Promise<NativeApp | undefined> {
    if (!this.known.has(keyOf(app))) await this.list();
    return this.known.get(keyOf(app));
  }

  async webContentOf(app: Process): Promise<WebContent> {
    const key = keyOf(app);
    const details = await this.detailsOf(app);
    const content = this.webContent.get(key) ?? new WebContent(this.call, app, details);
    this.webContent.set(key, content);
    return content;
  }
}
