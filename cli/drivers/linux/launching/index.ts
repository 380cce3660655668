import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { errorBody } from "../../../protocol/errors.ts";
import { handlerEntry } from "../../../system/xdg/handlers.ts";
import { appOf, entryAt, installedApps } from "../../../system/xdg/installed.ts";
import { type Driver, NotSent } from "../../driver.ts";
import { commandLine } from "./command-line.ts";

export const launching: Pick<Driver, "installedApps" | "installedAppAt" | "handlerFor" | "launch"> = {
  installedApps: async () => installedApps(),

  async installedAppAt(path) {
    const entry = entryAt(path);
    return entry && appOf(entry);
  },

  async handlerFor(item) {
    const entry = handlerEntry(item);
    return entry && appOf(entry);
  },

  // Whether a new window takes the focus is the window manager's choice, so `activate` has no say.
  async launch({ app, item }) {
    const entry = entryAt(app.path);
    if (entry?.id !== app.bundleId) {
      throw new NotSent(
        "APP_NOT_FOUND",
        `${app.path} no longer starts ${app.name}.`,
        "Install the app again.",
      );
    }
    const command = commandLine(entry, item);
    try {
      Bun.spawn(command, {
        cwd: entry.workingFolder ?? (existsSync(homedir()) ? homedir() : "/"),
        env: appEnvironment(),
        stdio: ["ignore", "ignore", "ignore"],
        detached: true,
      }).unref();
    } catch (error) {
      throw new NotSent(
        "MISSING_PROGRAM",
        `${app.name} could not start: ${errorBody(error).message}`,
        `Check the Exec and Path lines of ${app.path}.`,
      );
    }
  },
};

/** The host's own, with accessibility on and without the start-up token of whatever started the host. */
function appEnvironment(): Record<string, string | undefined> {
  const { NO_AT_BRIDGE, DESKTOP_STARTUP_ID, XDG_ACTIVATION_TOKEN, ...kept } = process.env;
  return { ...kept, QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1", ACCESSIBILITY_ENABLED: "1" };
}
