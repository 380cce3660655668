import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** `DESKTOP_HOME` stands in for the home folder in the paths below; a sandbox sets it. */
export function home(): string {
  return resolve(process.env.DESKTOP_HOME || homedir());
}

export function groupFolders(inHome = home()): [own: string, system: string] {
  const agents = join(inHome, ".agents");
  return [join(agents, "permissions", "groups"), join(agents, ".system", "permissions", "groups")];
}

export function peersFile(): string {
  return join(home(), ".config", "desktop", "peers.json");
}

export function journalFile(): string {
  return join(home(), ".local", "state", "desktop", "journal.sqlite");
}

/** Holds computer-helper's policy and peers files. */
export function helperFolder(): string {
  return join(home(), ".agents", ".cache", "helpers");
}
