import type { InstalledApp } from "../../protocol/model.ts";
import { type Entry, entries, readEntry } from "./entries.ts";
import { identityOf } from "./identity.ts";
import { resolved } from "./program.ts";

export function installedApps(): InstalledApp[] {
  return entries().map(appOf);
}

export function appOf({ name, id, program, path }: Entry): InstalledApp {
  return { name, bundleId: id, executable: program.name, path };
}

/** An entry that is not installed takes the identity of what it runs: its file name proves nothing. */
export function entryAt(path: string): Entry | undefined {
  const real = resolved(path);
  const installed = entries();
  const known =
    installed.find((entry) => entry.path === path) ??
    installed.find((entry) => resolved(entry.path) === real);
  if (known) return known;
  const entry = readEntry(path);
  if (!entry) return undefined;
  const { bundleId, name } = identityOf(entry.program);
  return { ...entry, id: bundleId, name };
}
