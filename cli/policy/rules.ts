import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { groupFolders } from "../system/paths.ts";
import { type Effect, parseGroup, readGroupText, rulesIn } from "./group-file.ts";

/** The id whose rule lets the clipboard commands run. No app can have it. */
export const CLIPBOARD_RULE = "desktop:clipboard";

export interface Rule {
  id: string;
  effect: Effect;
  file: string;
}

export interface Rules {
  rules: Rule[];
  /** While there is one, everything is denied. */
  faults: { file: string; message: string }[];
}

/** The files are read for every request, and parsed only when their text has changed. */
let parsed = new Map<string, ReturnType<typeof rulesIn>>();

export function readRules(): Rules {
  const all: Rules = { rules: [], faults: [] };
  const attempt = (file: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      all.faults.push({ file, message: (error as Error).message });
    }
  };
  const files = new Map<string, string>();
  for (const folder of groupFolders()) {
    attempt(folder, () => {
      for (const name of groupNames(folder)) {
        const stem = name.slice(0, name.lastIndexOf("."));
        if (!files.has(stem)) files.set(stem, join(folder, name));
      }
    });
  }
  const known = parsed;
  parsed = new Map();
  for (const file of files.values()) {
    attempt(file, () => {
      const text = readGroupText(file);
      const rules = known.get(text) ?? rulesIn(parseGroup(text));
      parsed.set(text, rules);
      for (const rule of rules) all.rules.push({ ...rule, file });
    });
  }
  return all;
}

function groupNames(folder: string): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
  return entries
    .flatMap((entry) => (entry.isFile() && /\.ya?ml$/i.test(entry.name) ? [entry.name] : []))
    .sort();
}

/** The ids that the rules allow, in lower case. A denial wins, and a fault allows nothing. */
export function allowedIds({ rules, faults }: Rules): Set<string> {
  const idsWith = (effect: Effect): Set<string> =>
    new Set(rules.filter((rule) => rule.effect === effect).map((rule) => rule.id.toLowerCase()));
  return faults.length > 0 ? new Set() : idsWith("allow").difference(idsWith("deny"));
}
