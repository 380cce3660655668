import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { orElse } from "../failures.ts";

/** What a command line really runs: for an interpreter, its script. */
export interface Program {
  /** With links resolved, where the file exists. */
  path: string;
  /** The file name that it was called by. */
  name: string;
  args: string[];
}

const INTERPRETER =
  /^(python|pypy|perl|ruby|lua|luajit|php|node|nodejs|bun|gjs|gjs-console|wish|tclsh|java|mono|mono-sgen|electron|sh|bash|dash|zsh)[\d.]*$/;
const INLINE_CODE = new Set(["-c", "-e", "--eval"]);
// biome-ignore format: a table
const TAKES_VALUE = new Set([
  "-W", "-X", "-r", "--require", "-cp", "-classpath", "--class-path", "--module-path", "--upgrade-module-path",
  "--add-modules", "--add-exports", "--add-opens", "--add-reads", "--limit-modules", "--patch-module",
  "--enable-native-access",
]);

export const isInterpreter = (name: string): boolean => INTERPRETER.test(name);

export function programOf(executable: string, args: string[], folder: string): Program {
  const index = isInterpreter(basename(executable)) ? scriptIndex(args) : -1;
  const script = args[index];
  const path = script === undefined ? executable : resolve(folder, script);
  return { path: resolved(path), name: basename(path), args: args.slice(index + 1) };
}

/** A module after `-m` and an archive after `-jar` count as scripts. */
function scriptIndex(args: string[]): number {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "-" || INLINE_CODE.has(arg)) break;
    if (TAKES_VALUE.has(arg)) index++;
    else if (arg && !arg.startsWith("-")) return index;
  }
  return -1;
}

export function resolved(path: string): string {
  return orElse(path, () => realpathSync(path));
}

/** Splits an `Exec` value into arguments. No shell is involved. Undefined if a quote is left open. */
export function splitExec(line: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let index = 0; index < line.length; index++) {
    const character = line.charAt(index);
    const next = line.charAt(index + 1);
    if (character === quote) {
      quote = undefined;
    } else if (character === "\\" && next && (quote === '"' ? '"`$\\'.includes(next) : !quote)) {
      word = (word ?? "") + next;
      index++;
    } else if (quote) {
      word += character;
    } else if (character === '"' || character === "'") {
      // The specification has only double quotes, but entries in the wild use both.
      quote = character;
      word ??= "";
    } else if (/\s/.test(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? "") + character;
    }
  }
  if (quote) return undefined;
  return word === undefined ? words : [...words, word];
}

export function hasFieldCode(word: string): boolean {
  return /%[a-zA-Z]/.test(word.replaceAll("%%", ""));
}
