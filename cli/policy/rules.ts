import { lstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileFault } from "../system/failures.ts";
import { groupFolders } from "../system/paths.ts";
import type { Identity } from "../tree/app-names.ts";
import { type GroupRule, readGroupText, rulesIn } from "./group-file.ts";

/** The id whose rule lets the clipboard commands run. No app can have it. */
export const CLIPBOARD_RULE = "desktop:clipboard";

export interface Rule extends GroupRule {
  file: string;
}

export interface Rules {
  rules: Rule[];
  /** While there is one, everything is denied. */
  faults: { file: string; message: string }[];
}

/** The files are read for every request, and parsed only when their text has changed. */
let parsed = new Map<string, GroupRule[]>();

/** Of the files that share a name, only the first can allow. Every one of them can deny. */
export function readRules(home?: string): Rules {
  const all: Rules = { rules: [], faults: [] };
  const attempt = (file: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      all.faults.push({ file, message: fileFault(error) });
    }
  };
  const known = parsed;
  parsed = new Map();
  const stems = new Set<string>();
  const readFile = (file: string, stem: string): void => {
    if (!statSync(file).isFile()) return;
    const isShadowed = stems.has(stem);
    stems.add(stem);
    const text = readGroupText(file);
    const rules = known.get(text) ?? rulesIn(text);
    parsed.set(text, rules);
    for (const rule of rules) if (!isShadowed || rule.effect === "deny") all.rules.push({ ...rule, file });
  };
  for (const folder of groupFolders(home)) {
    attempt(folder, () => {
      for (const name of lstatSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder).sort() : []) {
        // Emacs marks a file that is being edited with a broken link, `.#NAME`.
        const stem = /^(?!\.#)(.*)\.ya?ml$/is.exec(name)?.[1];
        if (stem !== undefined) attempt(join(folder, name), () => readFile(join(folder, name), stem));
      }
    });
  }
  return all;
}

const fold = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(\.desktop|\.app)+$/, "");

/** A denial holds under any of an app's names: people write the one that they know. */
export function denialOf(
  rules: Rule[],
  app: Pick<Identity, "bundleId"> & Partial<Identity>,
): Rule | undefined {
  const { bundleId, name = "", executable = "", aliases = [] } = app;
  const names = [bundleId, name, executable, ...aliases].filter(Boolean).map(fold);
  if (bundleId === CLIPBOARD_RULE) names.push("clipboard");
  const fits = (id: string): boolean =>
    id.includes("*") ? names.some((each) => new Bun.Glob(id).match(each)) : names.includes(id);
  return rules.find(({ effect, id }) => effect === "deny" && fits(fold(id)));
}

/** Where a denial stands and, if it is not written as it should be, how that is. */
export function describeDenial({ id, file, line, misspelt }: Rule, bundleId = id): string {
  const isRight = !misspelt && id.toLowerCase() === bundleId.toLowerCase();
  const spelling = ` Its right spelling is Computer(${bundleId}), in a deny: list at the top level.`;
  return `${file}, line ${line}.${isRight ? "" : spelling}`;
}

/** The ids that the rules allow, in lower case, less those that are denied by id. A fault allows nothing. */
export function allowedIds({ rules, faults }: Rules): Set<string> {
  const denied = new Set(rules.flatMap(({ id, effect }) => (effect === "deny" ? [fold(id)] : [])));
  const allowing = rules.filter(({ id, effect }) => effect === "allow" && !denied.has(fold(id)));
  return new Set(faults.length > 0 ? [] : allowing.map(({ id }) => id.toLowerCase()));
}
