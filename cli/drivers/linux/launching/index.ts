import { existsSync } from "node:fs";
import { join } from "node:path";
import { errorBody } from "../../../protocol/errors.ts";
import { appEnvironment } from "../../../system/environment.ts";
import { type Entry, entries, findProgram } from "../../../system/xdg/entries.ts";
import { applicationFolders, configFolders, listIn, readKeyFile } from "../../../system/xdg/files.ts";
import { appOf, entryAt, installedApps } from "../../../system/xdg/installed.ts";
import { relatedTypes, typeOfFile } from "../../../system/xdg/mime-types.ts";
import { type Driver, NotSent, type OpenItem } from "../../driver.ts";
import { withAccessibility } from "./accessibility.ts";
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
  async launch({ app, item, args, env }) {
    const entry = entryAt(app.path);
    if (entry?.id !== app.bundleId) {
      throw new NotSent(
        "APP_NOT_FOUND",
        `${app.path} no longer starts ${app.name}.`,
        "Install the app again.",
      );
    }
    const [command = "", ...words] = commandLine(entry, item, args);
    // A start-up token is valid for one window, and the caller's own window has used it.
    const { DESKTOP_STARTUP_ID, XDG_ACTIVATION_TOKEN, ...environment } = env ?? appEnvironment();
    const folders = [args?.length ? environment.PWD : undefined, environment.HOME];
    try {
      // The program is the one that the policy has judged, whatever the caller's PATH holds.
      Bun.spawn([findProgram(command) ?? command, ...words], {
        argv0: command,
        cwd: entry.workingFolder ?? folders.find((folder) => folder && existsSync(folder)) ?? "/",
        env: withAccessibility(environment, entry.packageId !== undefined),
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

/** The default app by the mimeapps.list specification. */
function handlerEntry(item: OpenItem): Entry | undefined {
  const types = "path" in item ? relatedTypes(typeOfFile(item.path)) : [schemeType(item.url)];
  const installed = entries();
  const lists = associationFiles().map(readKeyFile);
  for (const type of types) {
    const named = (group: string) =>
      lists
        .flatMap((list) => listIn(list.get(group), type))
        .flatMap((file) => installed.find(({ id }) => `${id}.desktop` === file) ?? []);
    const removed = named("Removed Associations");
    const offered = [
      ...named("Added Associations"),
      ...installed.filter(({ mimeTypes }) => mimeTypes.includes(type)),
    ];
    const handler = named("Default Applications")[0] ?? offered.find((entry) => !removed.includes(entry));
    if (handler) return handler;
  }
  return undefined;
}

function schemeType(url: string): string {
  return `x-scheme-handler/${url.slice(0, url.indexOf(":")).toLowerCase()}`;
}

function associationFiles(): string[] {
  const desktops = (process.env.XDG_CURRENT_DESKTOP ?? "").toLowerCase().split(":").filter(Boolean);
  const names = [...desktops.map((desktop) => `${desktop}-mimeapps.list`), "mimeapps.list"];
  return [...configFolders(), ...applicationFolders()].flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
}
