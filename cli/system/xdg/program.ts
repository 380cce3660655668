import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";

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
const TAKES_VALUE = new Set(["-W", "-X", "-r", "--require", "-cp", "-classpath", "--module-path"]);

export function programOf(executable: string, args: string[], folder: string): Program {
  const index = INTERPRETER.test(basename(executable)) ? scriptIndex(args) : -1;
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
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
