import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { applicationFolders, listIn, orElse, readKeyFile } from "./files.ts";
import { type Program, programOf, splitExec } from "./program.ts";

/** The desktop entry of a graphical app whose program is installed. */
export interface Entry {
  id: string;
  path: string;
  name: string;
  icon?: string;
  /** Its arguments still hold field codes. */
  exec: string[];
  program: Program;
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
  return {
    id,
    path,
    name: keys.get("Name") || id,
    icon: keys.get("Icon"),
    exec,
    program: programOf(executable, args, workingFolder ?? "/"),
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

function findProgram(command: string): string | null {
  return command.includes("\0") ? null : Bun.which(command, { PATH: process.env.PATH ?? "" });
}

/** `env NAME=value app` is an entry for `app`. */
function withoutEnv(exec: string[]): string[] {
  if (basename(exec[0] ?? "") !== "env") return exec;
  const start = exec.findIndex(
    (word, index) => index > 0 && !word.includes("=") && !word.startsWith("-") && exec[index - 1] !== "-u",
  );
  return start < 0 ? [] : exec.slice(start);
}
