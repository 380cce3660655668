import { basename, dirname } from "node:path";
import { type Entry, entries } from "./entries.ts";
import { hasFieldCode } from "./exec-line.ts";
import { typeByName } from "./mime-types.ts";
import type { Program } from "./program.ts";

export interface Identity {
  name: string;
  bundleId: string;
  executable: string;
}

/** By its desktop entry, else by its file name. `packageId` is the entry that a Flatpak or snap has. */
export function identityOf(program: Program, packageId?: string): Identity {
  const installed = entries();
  const entry =
    installed.find(({ id }) => id === packageId) ??
    installed
      .filter((candidate) => starts(candidate.program, program))
      .map((candidate) => ({ candidate, fit: fit(candidate, program) }))
      .sort((a, b) => b.fit - a.fit)[0]?.candidate;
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
function fit(entry: Entry, running: Program): number {
  const fixed = entry.program.args.filter((arg) => !hasFieldCode(arg));
  const present = fixed.filter((arg) => running.args.includes(arg)).length;
  const documents = running.args.filter((arg) => !arg.startsWith("-"));
  const opensDocument = documents.some((name) => entry.mimeTypes.includes(typeByName(name) ?? ""));
  return 8 * present - 2 * (fixed.length - present) + (opensDocument ? 4 : 0) + (entry.inMenus ? 1 : 0);
}
