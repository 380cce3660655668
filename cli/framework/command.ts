import * as citty from "citty";
import type { Manual } from "./manual/page.ts";

/** citty commands with typed values and a manual. Help, man pages and completions are made from them. */

/** A kind of value that an argument or a flag takes. */
export interface Value<T = unknown> {
  /** Its placeholder in help: `FILE`. */
  name: string;
  /** Finishes "… must be". */
  expected: string;
  /** Returns undefined for text that is not valid. */
  parse(text: string): T | undefined;
  /** Any text is valid, even a word that looks like the next flag. */
  literal?: true;
  /** What Tab offers: fixed words, files, programs, or words that are looked up when Tab is pressed. */
  complete?: readonly string[] | "file" | "program" | ((program: Program) => Promise<(string | Term)[]>);
}

export type Term = readonly [term: string, meaning: string];

interface Rules {
  required?: boolean;
  /** A flag's one-letter form. */
  alias?: string;
  /** A flag may be repeated; a positional takes all the words that are left. */
  many?: true;
  /** Another flag that must be given with this one. */
  needs?: string;
  /** Flags that cannot be given with this one. */
  excludes?: readonly string[];
  /** Flags that take this positional's place. */
  replacedBy?: readonly string[];
}

export type Arg = Rules & { description: string } & (
    | { type: "positional" | "string"; value: Value }
    | { type: "boolean"; value?: undefined }
  );
export type Args = Record<string, Arg>;
type None = Record<never, never>;

type Valued<Type, T, R> = NoInfer<{ type: Type; value: Value<T>; description: string } & R>;

export function positional<T, const R extends Rules = None>(
  value: Value<T>,
  description: string,
  rules?: R,
): Valued<"positional", T, R> {
  return { type: "positional", value, description, ...(rules as R) };
}

/** A flag with a value. */
export function option<T, const R extends Rules = None>(
  value: Value<T>,
  description: string,
  rules?: R,
): Valued<"string", T, R> {
  return { type: "string", value, description, ...(rules as R) };
}

/** A flag without a value. */
export function toggle<const R extends Rules = None>(
  description: string,
  rules?: R,
): NoInfer<{ type: "boolean"; description: string } & R> {
  return { type: "boolean", description, ...(rules as R) };
}

type Parsed<A> = A extends { value: Value<infer T> } ? T : true;
type Absent<A> = A extends { required: false } | { replacedBy: unknown }
  ? undefined
  : A extends { required: true } | { type: "positional" }
    ? never
    : undefined;

/** What was typed, by the name of each argument and flag. Every command has `--json`. */
export type Input<A> = {
  [K in keyof A]: A[K] extends { many: true } ? Parsed<A[K]>[] : Parsed<A[K]> | Absent<A[K]>;
} & { json: boolean };

/** Command lines, by what each does. */
export type Examples = Record<string, string>;

export interface Command<A = Args> {
  /** The description is one line, with no full stop. */
  meta: { description: string };
  /** Paragraphs. `Backticks` mark what is typed. */
  details?: readonly string[];
  args?: A;
  /** The first positional ends the flags: what follows belongs to another program. */
  wraps?: true;
  /** It may send input, so each of its failures states an outcome. */
  acts?: true;
  /** It prints a snapshot, always or with `--observe`. A snapshot is JSON unless stdout is a terminal. */
  pipes?: true | "observe";
  examples: Examples;
  /** Returns the exit code, or nothing for 0. A thrown `DesktopError` is printed and gives its own. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no return statement
  run(context: { args: Input<A>; data: Program }): Promise<number | void>;
}

/** citty's, but `run` is typed for the parsed values that `parse.ts` puts in place of the strings. */
export const defineCommand = citty.defineCommand as unknown as <const A extends Args = None>(
  command: Command<A>,
) => Command;

export type SubCommands = Record<string, () => Promise<Command>>;

/** The root command. */
export interface Program {
  meta: { name: string; description: string };
  subCommands: SubCommands;
  /** The same commands, under the headings of the help. */
  groups: Record<string, SubCommands>;
  /** Words that other tools use, and our command for each. */
  synonyms: Map<string, string>;
  manual(): Promise<Manual>;
}

export async function loadCommand({ subCommands }: Program, name: string): Promise<Command | undefined> {
  return Object.hasOwn(subCommands, name) ? subCommands[name]?.() : undefined;
}

const ON_EVERY_COMMAND: Args = {
  json: toggle("Print one JSON object, on failure too"),
  help: toggle("Show this help", { alias: "h" }),
};

export function flagsOf({ args }: Pick<Command, "args">): [name: string, flag: Arg][] {
  return Object.entries({ ...args, ...ON_EVERY_COMMAND }).filter(([, { type }]) => type !== "positional");
}

export type Positional = Arg & { value: Value };

export function positionalsOf({ args = {} }: Command): [name: string, positional: Positional][] {
  return Object.entries(args).filter(
    (entry): entry is [string, Positional] => entry[1].type === "positional",
  );
}
