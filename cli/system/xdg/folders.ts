import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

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
