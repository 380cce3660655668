import { type Arg, type Command, flagsOf, type Positional, positionalsOf } from "./command.ts";

export interface FlagWord {
  /** As typed, without any `=value`. */
  spelling: string;
  /** Absent for a flag that the command does not have. */
  known?: { name: string; flag: Arg };
  value?: string;
}

export interface SortedWords {
  flags: FlagWord[];
  positionals: string[];
  /** Set after `--`: all later words are positionals. */
  flagsEnded: boolean;
}

/** `-`, negative numbers and text such as `- milk` are not flags. */
export function looksLikeFlag(word: string): boolean {
  return /^-[^\d.\s]/.test(word);
}

/** Sorts words into flags and positionals. It never fails, since completion gives it half a line. */
export function sortWords(command: Pick<Command, "args" | "wraps">, words: readonly string[]): SortedWords {
  const spellings = new Map<string, FlagWord["known"]>();
  for (const [name, flag] of flagsOf(command)) {
    spellings.set(`--${name}`, { name, flag });
    if (flag.alias) spellings.set(`-${flag.alias}`, { name, flag });
  }
  const sorted: SortedWords = { flags: [], positionals: [], flagsEnded: false };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (sorted.flagsEnded || !looksLikeFlag(word)) {
      sorted.positionals.push(word);
      if (command.wraps) sorted.flagsEnded = true;
    } else if (word === "--") {
      sorted.flagsEnded = true;
    } else {
      const equals = word.indexOf("=");
      const spelling = equals < 0 ? word : word.slice(0, equals);
      const known = spellings.get(spelling);
      const kind = known?.flag.value;
      const next = words[index + 1];
      // In `--once $UNSET --observe` the value is missing.
      const takesNext =
        kind && next !== undefined && (kind.literal || !(next === "--" || spellings.has(next)));
      const value = equals >= 0 ? word.slice(equals + 1) : takesNext ? words[++index] : undefined;
      sorted.flags.push({ spelling, known, value });
    }
  }
  return sorted;
}

export function hasFlag({ flags }: SortedWords, name: string): boolean {
  return flags.some(({ known }) => known?.name === name);
}

/** The positionals that no flag has taken the place of. */
export function expectedPositionals(command: Command, words: SortedWords): [string, Positional][] {
  return positionalsOf(command).filter(
    ([, { replacedBy }]) => !replacedBy?.some((flag) => hasFlag(words, flag)),
  );
}
