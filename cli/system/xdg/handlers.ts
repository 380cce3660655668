import { join } from "node:path";
import type { OpenItem } from "../../drivers/driver.ts";
import { type Entry, entries } from "./entries.ts";
import { applicationFolders, configFolders } from "./folders.ts";
import { listIn, readKeyFile } from "./key-file.ts";
import { lineageOf, typeOfFile } from "./mime-types.ts";

/** The default app by the mimeapps.list specification. */
export function handlerEntry(item: OpenItem): Entry | undefined {
  const types = "path" in item ? lineageOf(typeOfFile(item.path)) : [schemeType(item.url)];
  const installed = entries();
  const lists = associationFiles().map(readKeyFile);
  for (const type of types) {
    const named = (group: string) =>
      lists
        .flatMap((list) => listIn(list.get(group), type))
        .flatMap((file) => installed.find(({ id }) => `${id}.desktop` === file) ?? []);
    const removed = named("Removed Associations");
    const offered = [
      ...named("Added Associations"),
      ...installed.filter(({ mimeTypes }) => mimeTypes.includes(type)),
    ];
    const handler = named("Default Applications")[0] ?? offered.find((entry) => !removed.includes(entry));
    if (handler) return handler;
  }
  return undefined;
}

function schemeType(url: string): string {
  return `x-scheme-handler/${url.slice(0, url.indexOf(":")).toLowerCase()}`;
}

function associationFiles(): string[] {
  const desktops = (process.env.XDG_CURRENT_DESKTOP ?? "").toLowerCase().split(":").filter(Boolean);
  const names = [...desktops.map((desktop) => `${desktop}-mimeapps.list`), "mimeapps.list"];
  return [...configFolders(), ...applicationFolders()].flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
}
