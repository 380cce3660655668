import { homedir } from "node:os";
import { join } from "node:path";
import type { Driver } from "../driver.ts";
import { RunningApps } from "./apps.ts";
import { rectOf } from "./attributes.ts";
import { changing } from "./changing.ts";
import { checks } from "./checks.ts";
import { clipboard } from "./clipboard.ts";
import { input } from "./input.ts";
import { installed } from "./installed.ts";
import { ReadAhead } from "./read-ahead.ts";
import { reading } from "./reading.ts";
import type { Call, Runtime } from "./runtime.ts";
import { commandWindow } from "./window-commands.ts";
import { listWindows } from "./windows.ts";

/** The runtime makes the calls into Apple's frameworks; this half says what to ask and what the answers mean. */
export function openMacDriver(runtime: Runtime): Driver {
  const call = ((method, params) => runtime.call(method, params)) as Call;
  const apps = new RunningApps(call);
  const support = join(homedir(), "Library", "Application Support");
  const driver: Driver = {
    platform: "macos",
    capabilities: {
      shortcutModifier: "command",
      menusGrabInput: false,
      menuBarWithoutWindow: true,
      pressMayTakeFocus: false,
      focusSurvivesBackground: true,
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
    ...installed(call),

    windows: (app) => listWindows(call, app),
    commandWindow: (request) => commandWindow(call, request),
    async capture({ app, window }) {
      const { png, width, height, frame } = await call("capture", { app, window: window.id });
      return { image: Buffer.from(png, "base64"), width, height, bounds: rectOf(frame) };
    },

    ...reading(call, apps),
    ...changing(call),
    ...input(call),
    ...clipboard(call),

    readingAhead(likely) {
      const ahead = new ReadAhead(call, likely(apps.last));
      return { ...driver, windows: (app) => ahead.windows(app), ...reading(call, apps, ahead) };
    },
  };
  return driver;
}
