import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { orElse } from "../failures.ts";
import { applicationFolders, listIn, localeSuffixes, readKeyFile } from "./files.ts";
import { type Program, programOf, splitExec } from "./program.ts";

/** The desktop entry of a graphical app whose program is installed. */
export interface Entry {
  id: string;
  path: string;
  name: string;
  /** The name that the user's menus show, if they are in another language. */
  localName?: string;
  icon?: string;
  /** Its arguments still hold field codes. */
  exec: string[];
  program: Program;
  /** For a Flatpak its app id; for a snap its command, `SNAP` or `SNAP.APP`. */
  packageId?: string;
  windowClass?: string;
  workingFolder?: string;
  mimeTypes: string[];
  inMenus: boolean;
}

export function readEntry(path: string, id = basename(path, ".desktop")): Entry | undefined {
  const keys = readKeyFile(path).get("Desktop Entry");
  if (keys?.get("Type") !== "Application") return undefined;
  if (keys.get("Hidden") === "true" || keys.get("Terminal") === "true") return undefined;
  const exec = splitExec(keys.get("Exec") ?? "") ?? [];
  const [command, ...args] = withoutEnv(exec);
  const executable = command && findProgram(command);
  if (!executable || !findProgram(keys.get("TryExec") || executable)) return undefined;
  const workingFolder = keys.get("Path") || undefined;
  const program = programOf(executable, args, workingFolder ?? "/");
  const flatpak = program.name === "flatpak" ? flatpakRun(args) : undefined;
  const isSnap = keys.has("X-SnapInstanceName") || executable.includes("/snap/bin/");
  return {
    id,
    path,
    name: keys.get("Name") || id,
    localName: localeSuffixes()
      .map((locale) => keys.get(`Name${locale}`))
      .find(Boolean),
    icon: keys.get("Icon"),
    exec,
    program: { ...program, ...flatpak?.program },
    packageId: flatpak?.id ?? (isSnap ? program.name : undefined),
    windowClass: keys.get("StartupWMClass") || undefined,
    workingFolder,
    mimeTypes: listIn(keys, "MimeType"),
    inMenus: keys.get("NoDisplay") !== "true",
  };
}

let cache: { stamp: string; entries: Entry[] } | undefined;

/** Every installed entry. A file is read again only after something in the folders has changed. */
export function entries(): Entry[] {
  const files = new Map<string, string>();
  for (const folder of applicationFolders()) {
    const names = orElse([], () => readdirSync(folder, { recursive: true, encoding: "utf8" }));
    for (const file of names.filter((name) => name.endsWith(".desktop")).sort()) {
      const id = file.slice(0, -".desktop".length).replaceAll("/", "-");
      if (!files.has(id)) files.set(id, join(folder, file));
    }
  }
  const stamp = [...files.values()]
    .map((path) => `${path} ${orElse(0, () => statSync(path).ctimeMs)}`)
    .join("\n");
  if (cache?.stamp !== stamp) {
    cache = { stamp, entries: [...files].flatMap(([id, path]) => readEntry(path, id) ?? []) };
  }
  return cache.entries;
}

export function findProgram(command: string): string | null {
  return command.includes("\0") ? null : Bun.which(command, { PATH: process.env.PATH ?? "" });
}

/** What `flatpak run --command=NAME ID ARGS` starts. */
function flatpakRun(args: string[]): { id: string; program: Omit<Program, "path"> } | undefined {
  const [verb, id] = args.filter((arg) => !arg.startsWith("-"));
  if (verb !== "run" || !id) return undefined;
  const command = args.find((arg) => arg.startsWith("--command="))?.slice("--command=".length);
  // The marks around forwarded files do not reach the app.
  const own = args.slice(args.indexOf(id) + 1).filter((arg) => !arg.startsWith("@@"));
  return { id, program: { name: basename(command ?? id), args: own } };
}

/** `env NAME=value app` is an entry for `app`. */
function withoutEnv(exec: string[]): string[] {
  if (basename(exec[0] ?? "") !== "env") return exec;
  const start = exec.findIndex(
    (word, index) => index > 0 && !word.includes("=") && !word.startsWith("-") && exec[index - 1] !== "-u",
  );
  return start < 0 ? [] : exec.slice(start);
}
