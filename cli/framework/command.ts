/** The shape of a command. Parsing, help, completions, man pages and the reference all come from it. */

/** A kind of value that an argument or a flag takes. */
export interface Value<T = unknown> {
  /** Its placeholder in help: `FILE`. */
  name: string;
  /** Finishes "… must be". */
  expected: string;
  /** Returns undefined for text that is no such value. */
  parse(text: string): T | undefined;
  /** Anything goes, even a word that looks like the next flag. */
  literal?: true;
  /** What Tab offers: fixed words, running or installed apps, files, programs, or words looked up then. */
  complete?: readonly string[] | "app" | "installed-app" | "file" | "program" | (() => Promise<string[]>);
}

export interface Flag {
  help: string;
  /** A flag without a value is a switch. */
  value?: Value;
  short?: string;
  /** May be given more than once. */
  many?: true;
  required?: true;
  /** Another flag that must be given with it. */
  needs?: string;
  /** Flags that cannot be given with it. */
  excludes?: readonly string[];
}

export interface Argument {
  help: string;
  value: Value;
  optional?: true;
  /** Takes all the words that are left. */
  many?: true;
  /** Flags that take its place. */
  replacedBy?: readonly string[];
}

export type Flags = Record<string, Flag>;
export type Arguments = Record<string, Argument>;

type Parsed<P> = P extends { value: Value<infer T> } ? T : true;
type Given<P, Absent> = P extends { many: true } ? Parsed<P>[] : Parsed<P> | Absent;

/** What was typed, by the name of each argument and flag. Every command has `--json`. */
export type Input<A, F> = {
  [K in keyof A]: Given<A[K], A[K] extends { optional: true } | { replacedBy: unknown } ? undefined : never>;
} & {
  [K in keyof F]: Given<F[K], F[K] extends { required: true } ? never : undefined>;
} & { json: boolean };

export interface Example {
  says: string;
  line: string;
}

export interface Command<A = Arguments, F = Flags> {
  /** One line, with no full stop. */
  summary: string;
  /** Paragraphs. `Backticks` mark what is typed. */
  details?: readonly string[];
  args?: A;
  flags?: F;
  /** The first argument ends the flags: what follows belongs to another program. */
  wraps?: true;
  /** It may send input, so each of its failures states an outcome. */
  acts?: true;
  /** Whether it prints a snapshot, which is JSON for anything but a terminal. */
  pipes?(input: Input<A, F>): boolean;
  examples: readonly Example[];
  /** Returns the exit code, or nothing for 0. A thrown `DesktopError` is printed and gives its own. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no return statement
  run(input: Input<A, F>): Promise<number | void>;
}

type None = Record<never, never>;

export function defineCommand<const A extends Arguments = None, const F extends Flags = None>(
  command: Command<A, F>,
): Command {
  return command as unknown as Command;
}
