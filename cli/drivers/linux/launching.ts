import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { errorBody } from "../../protocol/errors.ts";
import { appEnvironment, type Environment } from "../../system/environment.ts";
import { type Entry, entries, findProgram } from "../../system/xdg/entries.ts";
import { applicationFolders, configFolders, listIn, readKeyFile } from "../../system/xdg/files.ts";
import { appOf, entryAt, installedApps } from "../../system/xdg/installed.ts";
import { relatedTypes, typeOfFile } from "../../system/xdg/mime-types.ts";
import { isInterpreter } from "../../system/xdg/program.ts";
import { type Driver, NotSent, type OpenItem, unsupported } from "../driver.ts";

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
function handlerEntry(given: OpenItem): Entry | undefined {
  const item = asFile(given);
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

/** A file's URL as that file, and any other item as it is. */
function asFile(item: OpenItem): OpenItem {
  return "url" in item && /^file:/i.test(item.url) ? { path: fileURLToPath(item.url) } : item;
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

/** Fills in an entry's field codes. The item stays inside one argument, whatever it holds; `args` go in its place. */
export function commandLine(entry: Entry, given?: OpenItem, args: string[] = []): string[] {
  if (args.length > 0) return commandLine({ ...entry, exec: withArguments(entry, args) }, given);
  const codes = new Set(entry.exec.flatMap((word) => word.match(/%./g) ?? []));
  const takesUrl = codes.has("%u") || codes.has("%U");
  const item = given && !takesUrl ? asFile(given) : given;
  const document = item && ("path" in item ? item.path : item.url);
  if (item && "url" in item && !takesUrl) {
    throw unsupported(`${entry.name} does not open URLs.`, "Name another app with --app.");
  }
  const values: Record<string, string | undefined> = {
    "%f": document,
    "%F": document,
    "%u": document,
    "%U": document,
    "%c": entry.name,
    "%k": entry.path,
    "%%": "%",
  };
  const words = entry.exec.flatMap((word) => {
    if (word === "%i") return entry.icon ? ["--icon", entry.icon] : [];
    if (/^%.$/.test(word)) return values[word] ?? [];
    if (document && isScriptWithDocument(word)) {
      throw unsupported(
        `${entry.path} puts the document inside a quoted command, where its name could run as code.`,
        "Give %f or %u an argument of its own in that file's Exec line.",
      );
    }
    return word.replace(/%./g, (code) => values[code] ?? "");
  });
  const takesDocument = takesUrl || codes.has("%f") || codes.has("%F");
  return document && !takesDocument ? [...words, document] : words;
}

/** The entry's words with `args` among them, escaped so that they read as no field codes. */
function withArguments({ exec, program, path }: Entry, args: string[]): string[] {
  if (isInterpreter(program.name)) {
    throw unsupported(
      `${path} starts ${program.name} with no script file, so arguments could run as code.`,
      "Launch it without arguments, or have that file's Exec line name a program.",
    );
  }
  const words = args.map((arg) => arg.replaceAll("%", "%%"));
  const place = exec.findIndex((word) => /^(%[fFuU]|@@u?)$/.test(word));
  return exec.toSpliced(place < 0 ? exec.length : place, 0, ...words);
}

/** As in `sh -c "viewer %f"`, which the specification forbids. */
function isScriptWithDocument(word: string): boolean {
  return /\s/.test(word) && /%[fFuU]/.test(word.replaceAll("%%", ""));
}

const SWING_BRIDGE = "/usr/share/java/java-atk-wrapper.jar";
const SWING_OPTIONS = [
  `-Xbootclasspath/a:${SWING_BRIDGE}`,
  "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
  // A menu that is drawn inside its window grabs the keyboard, and X11 would not say that the grab is the app's.
  "-Dsun.awt.disablegrab=true",
];

/** Makes every toolkit offer its tree. `confined` is for a Flatpak or snap, which cannot see our files. */
export function withAccessibility(environment: Environment, confined = false): Environment {
  const { NO_AT_BRIDGE, NO_GAIL, GTK_A11Y, ...kept } = environment;
  const adding = (name: string, items: string[], separator: string): Environment => {
    const present = kept[name] ? [kept[name]] : [];
    const missing = items.filter((item) => !kept[name]?.split(separator).includes(item));
    return { [name]: [...present, ...missing].join(separator) };
  };
  return {
    ...kept,
    // Chromium and Electron, Firefox, Qt, and GTK 2.
    ACCESSIBILITY_ENABLED: "1",
    GNOME_ACCESSIBILITY: "1",
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
    ...adding("GTK_MODULES", ["gail", "atk-bridge"], ":"),
    // Java refuses to show a window if it cannot load the bridge that it is told to.
    ...(!confined && hasSwingBridge() && adding("JAVA_TOOL_OPTIONS", SWING_OPTIONS, " ")),
  };
}

function hasSwingBridge(): boolean {
  return existsSync(SWING_BRIDGE) && globSync("/usr/lib/*/jni/libatk-wrapper.so").length > 0;
}
