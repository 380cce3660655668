import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { dataFolders, headOf, linesOf } from "./files.ts";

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
    .sort(
      ([weightA, , a = ""], [weightB, , b = ""]) => Number(weightB) - Number(weightA) || b.length - a.length,
    )
    .map(([, type = "", pattern = "", flags = ""]) => ({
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
    typeByName(path) ??
    (stats.isFile() && !headOf(path).includes(0) ? "text/plain" : "application/octet-stream")
  );
}

/** A type with its other names, then the types that it is a kind of, nearest first. */
export function relatedTypes(type: string): string[] {
  const aliases = table("aliases", " ");
  const subclasses = table("subclasses", " ");
  const types = new Set([type]);
  for (const known of types) {
    for (const [alias, canonical] of aliases) if (alias && canonical === known) types.add(alias);
    for (const [child, parent] of subclasses) if (parent && child === known) types.add(parent);
  }
  if (type.startsWith("text/")) types.add("text/plain");
  return [...types];
}
