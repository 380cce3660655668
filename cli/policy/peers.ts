import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isRecord } from "../protocol/schema.ts";
import { parseJson } from "../system/failures.ts";
import { peersFile } from "../system/paths.ts";
import { readGroupText } from "./group-file.ts";

/** Why a program may not use the host, or undefined if it may. */
export function reasonToDenyPeer(executable: string): string | undefined {
  if (executable === process.execPath) return undefined;
  const file = peersFile();
  try {
    const paths = existsSync(file) ? readListFile(file) : [];
    if (!paths.every(isAbsolute)) throw new Error("each program needs its absolute path");
    if (paths.some((path) => executable === (existsSync(path) ? realpathSync(path) : path))) return undefined;
  } catch (error) {
    return `${file} admits nobody: ${(error as Error).message}.`;
  }
  return `${executable} may not use the host, which runs ${process.execPath}. If it is another copy of desktop, "desktop host stop" makes way for it. Or list it in ${file}.`;
}

/** The entries of a file of the form `{"allow": […]}`. Throws with what is wrong with it. */
export function readListFile(file: string): string[] {
  const text = readGroupText(file);
  if (!text.trim()) throw new Error("it is empty");
  const content = parseJson(text);
  if (content === undefined)
    throw new Error("it is not valid JSON, which has no comments and no comma after a last item");
  const entries = isRecord(content) ? content.allow : undefined;
  if (Array.isArray(entries) && entries.every((entry) => typeof entry === "string")) return entries;
  throw new Error('it is not of the form {"allow": ["…"]}');
}
