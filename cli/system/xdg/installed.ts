import { basename, dirname } from "node:path";
import type { InstalledApp } from "../../protocol/model.ts";
import { type Entry, entries, readEntry } from "./entries.ts";
import { typeByName } from "./mime-types.ts";
import { hasFieldCode, type Program, resolved } from "./program.ts";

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

/** Names a program by its desktop entry, else by its file name. `packageId` is the entry that a Flatpak or snap has. */
export function identityOf(program: Program, packageId?: string): Omit<InstalledApp, "path"> {
  const installed = entries();
  const entry =
    installed.find(({ id }) => id === packageId) ??
    installed
      .filter((candidate) => starts(candidate.program, program))
      .map((candidate) => ({ candidate, score: matchScore(candidate, program) }))
      .sort((a, b) => b.score - a.score)[0]?.candidate;
  const executable = program.name;
  return { name: entry?.name ?? executable, bundleId: entry?.id ?? executable, executable };
}

/**
 * Many entries name a wrapper: /usr/bin/chromium starts /usr/lib/chromium/chromium, soffice the
 * soffice.bin beside it, google-chrome the chrome beside it. A namesake elsewhere is another app.
 */
function starts(launcher: Program, running: Program): boolean {
  if (launcher.path === running.path) return true;
  const stem = running.name.replace(/[.-](bin|real)$/, "");
  const launcherName = basename(launcher.path);
  const folder = dirname(launcher.path);
  if (folder === dirname(running.path)) {
    return (
      launcherName === stem || (!/\/(s?bin|games|libexec)$/.test(folder) && launcherName.includes(`-${stem}`))
    );
  }
  const prefix = dirname(folder);
  const privateFolders = ["lib/", "lib64/", "libexec/", "share/"].map((name) => `${prefix}/${name}`);
  return (
    launcherName === stem && [...privateFolders, "/opt/"].some((start) => running.path.startsWith(start))
  );
}

/** Tells apart the entries of one program: by their fixed arguments, then by the document it was given. */
function matchScore(entry: Entry, running: Program): number {
  const fixed = entry.program.args.filter((arg) => !hasFieldCode(arg));
  const present = fixed.filter((arg) => running.args.includes(arg)).length;
  const documents = running.args.filter((arg) => !arg.startsWith("-"));
  const opensDocument = documents.some((name) => entry.mimeTypes.includes(typeByName(name) ?? ""));
  return 8 * present - 2 * (fixed.length - present) + (opensDocument ? 4 : 0) + (entry.inMenus ? 1 : 0);
}
