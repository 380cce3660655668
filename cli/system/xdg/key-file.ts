import { readFileSync, statSync } from "node:fs";
import { LIMITS } from "../../protocol/limits.ts";

export type KeyGroup = Map<string, string>;

const ESCAPES: Record<string, string> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };

/** The lines of a file that may well be missing. A folder, pipe or outsized file has none. */
export function linesOf(path: string): string[] {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LIMITS.ruleFileBytes) return [];
    return new TextDecoder().decode(readFileSync(path)).split(/\r?\n/);
  } catch {
    return [];
  }
}

/** Reads the format of desktop entries and mimeapps.list, leaving out translations. */
export function readKeyFile(path: string): Map<string, KeyGroup> {
  const groups = new Map<string, KeyGroup>();
  let group: KeyGroup | undefined;
  for (const line of linesOf(path).map((text) => text.trim())) {
    const equals = line.indexOf("=");
    if (line.startsWith("[") && line.endsWith("]")) {
      const name = line.slice(1, -1);
      group = groups.get(name) ?? new Map();
      groups.set(name, group);
    } else if (equals > 0 && !line.startsWith("#")) {
      const key = line.slice(0, equals).trimEnd();
      if (!key.endsWith("]")) group?.set(key, unescaped(line.slice(equals + 1).trimStart()));
    }
  }
  return groups;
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
