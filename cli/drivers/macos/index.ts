import { homedir } from "node:os";
import { join } from "node:path";
import type { Driver } from "../driver.ts";
import { installed, RunningApps } from "./apps.ts";
import { rectOf } from "./attributes.ts";
import { changing } from "./changing.ts";
import { checks } from "./checks.ts";
import { clipboard } from "./clipboard.ts";
import { input } from "./input.ts";
import { listen } from "./listening.ts";
import { subscribe } from "./notifications.ts";
import { OtherApps } from "./other-apps.ts";
import { reading } from "./reading.ts";
import { recognition } from "./recognize.ts";
import { report } from "./report.ts";
import type { Call, Runtime } from "./runtime.ts";
import { ReadAhead } from "./walk.ts";
import { commandWindow, type FormerPlaces } from "./window-commands.ts";
import { listWindows } from "./windows.ts";

/** The runtime makes the calls into Apple's frameworks; this half says what to ask and what the answers mean. */
export function openMacDriver(runtime: Runtime): Driver {
  const call = ((method, params) => runtime.call(method, params)) as Call;
  const apps = new RunningApps(call);
  const installedApps = installed(call);
  const otherApps = new OtherApps(apps, installedApps);
  const synthetic = input(call, otherApps);
  const formerPlaces: FormerPlaces = new Map();
  const reader = reading(call, apps, otherApps);
  const support = join(homedir(), "Library", "Application Support");
  const driver: Driver = {
    platform: "macos",
    capabilities: {
      shortcutModifier: "command",
      menusGrabInput: false,
      menuBarWithoutWindow: true,
      pressMayTakeFocus: false,
    },
    locks: {
      input: join(support, "desktop", "input.lock"),
      // Other tools that paste take this one too.
      paste: join(support, "Peekaboo", "clipboard-paste-transaction.lock"),
    },
    ended: runtime.ended,

    checks: () => checks(call),
    requestPermission: async (permission) => void (await call("requestPermission", { permission })),
    // The runtime lets go of keys and buttons when the pipes close.
    close: async () => {},

    apps: () => apps.list(),
    isRunning: (app) => call("isRunning", { app }),
    quit: async (app) => void (await call("quit", { app })),
    ...installedApps,

    windows: (app) => listWindows(call, app),
    commandWindow: (request) => commandWindow(call, formerPlaces, request),
    async capture({ app, window }) {
      await otherApps.assertShowsNone(app, "No screenshot of it is taken");
      const { png, width, height, frame } = await call("capture", { app, window: window.id });
      return { image: Buffer.from(png, "base64"), width, height, bounds: rectOf(frame) };
    },

    ...reader,
    async report(request) {
      await otherApps.assertShowsNone(request.app, "No report of it is made");
      return report(call, request);
    },

    selectedText: ({ app, ref }) => call("selectedText", { app, ref }),

    ...changing(call, synthetic.post),
    ...synthetic,
    listen: (hear) => listen(call, hear),
    ...clipboard(call),
    subscribe: (app, onChange) => subscribe(call, app, onChange),
    ...recognition(call),

    readingAhead(likely) {
      const ahead = new ReadAhead(call, likely(apps.last));
      return { ...driver, windows: (app) => ahead.windows(app), tree: (query) => reader.tree(query, ahead) };
    },
  };
  return driver;
}
