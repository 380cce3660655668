import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { unescape as decode } from "node:querystring";
import { fileFault } from "../../system/failures.ts";
import { note } from "../../terminal/streams.ts";
import { userDataFolder } from "./environment.ts";

/** Also true of a link that leads nowhere, as a relative one does once it is in a trash. */
const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/**
 * Moves what was trashed from outside the sandbox to the user's own trash. Sharing that trash with the
 * sandbox would let an app inside empty it.
 */
export function rescueTrash(folder: string): void {
  const trash = join(folder, "home/.local/share/Trash");
  if (!isThere(join(trash, "info"))) return;
  try {
    for (const entry of readdirSync(join(trash, "info"))) {
      const name = basename(entry, ".trashinfo");
      const info = readFileSync(join(trash, "info", entry), "utf8");
      const isSandboxFile = decode(/^Path=(.*)/m.exec(info)?.[1] ?? "").startsWith(`${folder}/`);
      if (!isSandboxFile && isThere(join(trash, "files", name)))
        moveToTrash(join(trash, "files", name), info);
    }
  } catch (error) {
    renameSync(trash, `${folder}-trash`);
    note(
      `What was trashed in the sandbox is in ${folder}-trash. Your own trash cannot take it: ${fileFault(error)}.`,
    );
  }
}

function moveToTrash(file: string, info: string): void {
  const trash = join(userDataFolder(), "Trash");
  for (const part of ["files", "info"]) mkdirSync(join(trash, part), { recursive: true, mode: 0o700 });
  const pathsOf = (name: string) =>
    [join(trash, "files", name), join(trash, "info", `${name}.trashinfo`)] as const;
  const prefix = pathsOf(basename(file)).some(isThere) ? `${crypto.randomUUID().slice(0, 8)}-` : "";
  const [target, infoFile] = pathsOf(prefix + basename(file));
  writeFileSync(infoFile, info, { flag: "wx" });
  // Unlike a rename, mv also reaches another file system.
  const { success, stderr } = Bun.spawnSync(["mv", "--", file, target]);
  if (success) return;
  rmSync(infoFile);
  throw new Error(stderr.toString().trim());
}
