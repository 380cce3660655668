import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { InstalledApp } from "../../protocol/model.ts";
import { orElse } from "../failures.ts";
import { type Entry, entries, readEntry } from "./entries.ts";
import { headOf, linesOf } from "./files.ts";
import { typeByName } from "./mime-types.ts";
import { hasFieldCode, type Program, resolved } from "./program.ts";

const PROGRAM_FOLDER = /\/(s?bin|games|libexec)$/;

export function installedApps(): InstalledApp[] {
  return entries().map(appOf);
}

export function appOf(entry: Entry): InstalledApp {
  const { name, id, program, path } = entry;
  return { name, bundleId: id, executable: program.name, aliases: aliasesOf(program, entry), path };
}

/** `firefox` for firefox-esr, `gimp` for gimp-2.10, `nautilus` for org.gnome.Nautilus. */
function aliasesOf(program: Program, entry?: Entry): string[] {
  const lastPartOfId = /^(?:[^.]+\.){2,}([a-z][^.]*)$/i.exec(entry?.id ?? "")?.[1];
  const names = [
    program.name,
    entry?.program.name,
    entry?.localName,
    entry?.windowClass,
    lastPartOfId,
  ].flatMap((name) => name ?? []);
  const plain = names.map((name) => stemOf(name).replace(/-(esr|stable|[\d.]+)$/, ""));
  return [...new Set([...names, ...plain])].filter((name) => name && name !== program.name);
}

function stemOf(fileName: string): string {
  return fileName.replace(/([.-](bin|real)|\.(jar|py|sh))$/, "");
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

/** Names a program by its desktop entry, else by its Flatpak or snap, else by its file name. */
export function identityOf(program: Program, packageId?: string): Omit<InstalledApp, "path"> {
  const packaged = entries().filter((each) => each.packageId === packageId);
  const direct = packaged.filter((each) => packageId || starts(each.program, program));
  const entry = (direct.length > 0 ? direct : packaged.filter((each) => scriptStarts(each.program, program)))
    .map((candidate) => ({ candidate, score: matchScore(candidate, program) }))
    .sort((a, b) => b.score - a.score)[0]?.candidate;
  const executable = program.name;
  return {
    name: entry?.name ?? executable,
    bundleId: entry?.id ?? packageId ?? executable,
    executable,
    aliases: aliasesOf(program, entry),
  };
}

/**
 * Many entries name a wrapper: /usr/bin/chromium starts /usr/lib/chromium/chromium, soffice the
 * soffice.bin beside it, google-chrome the chrome beside it. A namesake elsewhere is another app.
 */
function starts(launcher: Program, running: Program): boolean {
  if (launcher.path === running.path) return true;
  const stem = stemOf(running.name);
  const launcherName = basename(launcher.path);
  const folder = dirname(launcher.path);
  if (folder === dirname(running.path)) {
    return launcherName === stem || (!PROGRAM_FOLDER.test(folder) && launcherName.includes(`-${stem}`));
  }
  const prefix = dirname(folder);
  const privateFolders = ["lib/", "lib64/", "libexec/", "share/"].map((name) => `${prefix}/${name}`);
  return (
    launcherName === stem && [...privateFolders, "/opt/"].some((start) => running.path.startsWith(start))
  );
}

/**
 * A wrapper script starts the Java class that it names, and a program outside the PATH whose whole path it gives.
 * For a program in the app's own folder, the file name is enough.
 */
function scriptStarts(launcher: Program, running: Program): boolean {
  const isClass = /^([a-z]\w*\.){2,}\w+$/.test(running.name) && !existsSync(running.path);
  if (!isClass && PROGRAM_FOLDER.test(dirname(running.path))) return false;
  if (!orElse("", () => headOf(launcher.path).toString()).startsWith("#!")) return false;
  const words = linesOf(launcher.path).flatMap((line) => line.replace(/#.*/, "").split(/[\s"'=;]/));
  if (isClass) return words.includes(running.name);
  const folder = dirname(launcher.path);
  const ownFolders = PROGRAM_FOLDER.test(folder)
    ? ["lib", "share"].map((name) => join(dirname(folder), name, launcher.name))
    : [folder];
  if (ownFolders.some((own) => running.path.startsWith(`${own}/`)))
    return words.some((word) => basename(word) === running.name);
  // It may give the path of a link to the program.
  const isLink = (word: string): boolean =>
    word.startsWith("/") && basename(word) === running.name && resolved(word) === running.path;
  return words.includes(running.path) || words.some(isLink);
}

/** Tells apart the entries of one program: by their fixed arguments, then by the document it was given. */
function matchScore(entry: Entry, running: Program): number {
  const fixed = entry.program.args.filter((arg) => !hasFieldCode(arg));
  const present = fixed.filter((arg) => running.args.includes(arg)).length;
  const documents = running.args.filter((arg) => !arg.startsWith("-"));
  const opensDocument = documents.some((name) => entry.mimeTypes.includes(typeByName(name) ?? ""));
  return 8 * present - 2 * (fixed.length - present) + (opensDocument ? 4 : 0) + (entry.inMenus ? 1 : 0);
}
