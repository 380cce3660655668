import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { LIMITS } from "../../protocol/limits.ts";
import { orElse } from "../failures.ts";

export type KeyGroup = Map<string, string>;

const ESCAPES: Record<string, string> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };

/** The lines of a file that may well be missing. A folder, pipe or outsized file has none. */
export function linesOf(path: string): string[] {
  return orElse([], () => {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LIMITS.ruleFileBytes) return [];
    return new TextDecoder().decode(readFileSync(path)).split(/\r?\n/);
  });
}

/** The first 256 bytes. */
export function headOf(path: string): Buffer {
  const file = openSync(path, "r");
  try {
    const head = Buffer.alloc(256);
    return head.subarray(0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

/** Reads the format of desktop entries and mimeapps.list, with only the translations for the user's language. */
export function readKeyFile(path: string): Map<string, KeyGroup> {
  const groups = new Map<string, KeyGroup>();
  const locales = localeSuffixes();
  let group: KeyGroup | undefined;
  for (const line of linesOf(path).map((text) => text.trim())) {
    const equals = line.indexOf("=");
    if (line.startsWith("[") && line.endsWith("]")) {
      group = groups.getOrInsert(line.slice(1, -1), new Map());
    } else if (equals > 0 && !line.startsWith("#")) {
      const key = line.slice(0, equals).trimEnd();
      if (!key.endsWith("]") || locales.some((locale) => key.endsWith(locale)))
        group?.set(key, unescaped(line.slice(equals + 1).trimStart()));
    }
  }
  return groups;
}

/** `[pt_BR]` and `[pt]` under pt_BR.UTF-8. */
export function localeSuffixes(): string[] {
  const { LANGUAGE, LC_ALL, LC_MESSAGES, LANG } = process.env;
  const [locale, language] =
    /^([a-z]+)(?:_[A-Z]+)?/.exec(LANGUAGE || LC_ALL || LC_MESSAGES || LANG || "") ?? [];
  return locale ? [`[${locale}]`, `[${language}]`] : [];
}

export function listIn(group: KeyGroup | undefined, key: string): string[] {
  return (group?.get(key) ?? "")
    .split(";")
    .map((item) => item.trim())
    .filter(Boolean);
}

function unescaped(value: string): string {
  return value.replace(/\\(.)/g, (whole, letter: string) => ESCAPES[letter] ?? whole);
}

/** The XDG data folders, the most important first. */
export function dataFolders(): string[] {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  return searchPath(
    XDG_DATA_HOME || join(homedir(), ".local", "share"),
    XDG_DATA_DIRS || "/usr/local/share:/usr/share",
  );
}

export function configFolders(): string[] {
  const { XDG_CONFIG_HOME, XDG_CONFIG_DIRS } = process.env;
  return searchPath(XDG_CONFIG_HOME || join(homedir(), ".config"), XDG_CONFIG_DIRS || "/etc/xdg");
}

export function applicationFolders(): string[] {
  return dataFolders().map((folder) => join(folder, "applications"));
}

function searchPath(own: string, system: string): string[] {
  return [...new Set([own, ...system.split(":")])].filter((folder) => isAbsolute(folder));
}
