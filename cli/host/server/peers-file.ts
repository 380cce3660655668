import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { readListFile } from "../../policy/list-file.ts";

/** The real paths of the programs that the file lists. Throws if it is there and of no use. */
export function listedPeers(file: string): string[] {
  const paths = existsSync(file) ? readListFile(file) : [];
  if (!paths.every(isAbsolute)) throw new Error("each program needs its absolute path");
  return paths.map((path) => (existsSync(path) ? realpathSync(path) : path));
}
