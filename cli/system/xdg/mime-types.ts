import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { dataFolders } from "./folders.ts";
import { linesOf } from "./key-file.ts";

function table(name: string, separator: string): string[][] {
  return dataFolders()
    .flatMap((folder) => linesOf(join(folder, "mime", name)))
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => line.split(separator));
}

let patterns: { type: string; glob: Bun.Glob; exactCase: boolean }[] | undefined;

/** By the shared MIME database: the heaviest pattern that fits, and of those the longest. */
export function typeByName(path: string): string | undefined {
  patterns ??= table("globs2", ":")
    .map(([weight, type = "", pattern = "", flags = ""]) => ({
      weight: Number(weight),
      type,
      pattern,
      flags,
    }))
    .sort((a, b) => b.weight - a.weight || b.pattern.length - a.pattern.length)
    .map(({ type, pattern, flags }) => ({
      type,
      glob: new Bun.Glob(pattern),
      exactCase: flags.includes("cs"),
    }));
  const name = basename(path);
  const folded = name.toLowerCase();
  return patterns.find(({ glob, exactCase }) => glob.match(exactCase ? name : folded))?.type;
}

export function typeOfFile(path: string): string {
  const stats = statSync(path);
  if (stats.isDirectory()) return "inode/directory";
  return (
    typeByName(path) ?? (stats.isFile() && startsAsText(path) ? "text/plain" : "application/octet-stream")
  );
}

/** A type with its other names, then the types that it is a kind of, nearest first. */
export function lineageOf(type: string): string[] {
  const aliases = table("aliases", " ");
  const subclasses = table("subclasses", " ");
  const lineage = new Set([type]);
  for (const known of lineage) {
    for (const [alias, canonical] of aliases) if (alias && canonical === known) lineage.add(alias);
    for (const [child, parent] of subclasses) if (parent && child === known) lineage.add(parent);
  }
  if (type.startsWith("text/")) lineage.add("text/plain");
  return [...lineage];
}

function startsAsText(path: string): boolean {
  const file = openSync(path, "r");
  try {
    const head = Buffer.alloc(256);
    return !head.subarray(0, readSync(file, head)).includes(0);
  } finally {
    closeSync(file);
  }
}
