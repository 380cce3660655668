import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { readGroupText } from "../../policy/group-file.ts";

const SHAPE = 'it must be JSON of the form {"allow": ["/absolute/path/of/a/program"]}.';

/** The real paths of the programs that the file lists. Throws if it is there and of no use. */
export function listedPeers(file: string): string[] {
  const text = existsSync(file) ? readGroupText(file) : "";
  if (!text.trim()) return [];
  let paths: unknown;
  try {
    paths = JSON.parse(text).allow;
  } catch {
    throw new Error(SHAPE);
  }
  if (!Array.isArray(paths) || !paths.every((path) => typeof path === "string" && isAbsolute(path))) {
    throw new Error(SHAPE);
  }
  return paths.map((path) => (existsSync(path) ? realpathSync(path) : path));
}
