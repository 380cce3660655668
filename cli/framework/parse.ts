import { type CommandDef, runCommand } from "citty";
import { usageError } from "../terminal/exit.ts";
import { closest } from "../tree/labels.ts";
import {
  type Arg,
  type Command,
  flagsOf,
  type Positional,
  type Program,
  positionalsOf,
  type Value,
} from "./command.ts";
import { expectedPositionals, hasFlag, looksLikeFlag, type SortedWords } from "./words.ts";

export interface CommandLine {
  name: string;
  command: Command;
  words: SortedWords;
}

/**
 * Runs a command with citty, and returns its exit code. citty lets a mistyped flag pass and takes `-5` for
 * a flag, so the words are checked first, and it gets only `--name=value`, `--` and the positionals.
 * `onValid` is called between parsing and running, and adds to the arguments.
 */
export async function runStrictly(
  line: CommandLine,
  data: Program,
  onValid: () => { json: boolean },
): Promise<number> {
  const { command, words } = line;
  checkFlags(line);
  const positionals = givenPositionals(line);
  checkCombination(line);
  const flags = flagsOf(command).filter(([name]) => hasFlag(words, name));
  const strict: CommandDef = {
    ...(command as unknown as CommandDef),
    args: Object.fromEntries([...positionals, ...flags]) as CommandDef["args"],
    setup: ({ args }) => Object.assign(args, parseValues(line, args, positionals.length - 1), onValid()),
  };
  const named = words.flags.map(
    ({ known, value }) => `--${known?.name}${value === undefined ? "" : `=${value}`}`,
  );
  const { result } = await runCommand(strict, { rawArgs: [...named, "--", ...words.positionals], data });
  return typeof result === "number" ? result : 0;
}

function usageErrorIn({ name }: CommandLine, message: string, hint = `See: desktop ${name} --help`): Error {
  return usageError(message, hint);
}

function checkFlags(line: CommandLine): void {
  const seen = new Set<string>();
  for (const { spelling, known, value } of line.words.flags) {
    if (!known) {
      const message = takesText(line.command)
        ? `A word starts with a dash, but is not a flag of ${line.name}.`
        : `${line.name} has no flag ${quoteWord(spelling)}.`;
      throw usageErrorIn(line, message, hintForUnknownFlag(spelling, line));
    }
    const { value: kind, many } = known.flag;
    if (!kind && value !== undefined) throw usageErrorIn(line, `${spelling} takes no value.`);
    if (kind && value === undefined) throw usageErrorIn(line, `${spelling} needs a value: ${kind.name}.`);
    if (kind && !many && seen.has(known.name)) throw usageErrorIn(line, `${spelling} is given twice.`);
    seen.add(known.name);
  }
}

function hintForUnknownFlag(spelling: string, { command }: CommandLine): string | undefined {
  const bare = spelling.replace(/^-+/, "");
  const names = flagsOf(command).map(([name]) => name);
  const flag = closest(bare, names);
  const suggestion = flag && `Did you mean --${flag}?`;
  if (takesText(command)) return `${suggestion ?? ""} Put -- before text that starts with a dash.`.trim();
  const argument = positionalsOf(command).find(([name]) => name === bare)?.[1];
  return argument ? `${argument.value.name} is an argument here: leave out ${spelling}.` : suggestion;
}

/** Any word of such a command may be a password that has slipped out of place, so errors repeat none. */
function takesText(command: Command): boolean {
  return !command.wraps && positionalsOf(command).some(([, { value }]) => value.literal);
}

function checkCombination(line: CommandLine): void {
  const given = (flag: string): boolean => hasFlag(line.words, flag);
  for (const [flag, { required, value, needs, excludes }] of flagsOf(line.command)) {
    if (required && !given(flag)) throw usageErrorIn(line, `${line.name} needs --${flag} ${value?.name}.`);
    if (!given(flag)) continue;
    if (needs && !given(needs)) throw usageErrorIn(line, `--${flag} needs --${needs}.`);
    const rival = excludes?.find(given);
    if (rival) throw usageErrorIn(line, `Give --${flag} or --${rival}, not both.`);
  }
}

/** Which positionals the words fill. An optional one is filled only if the required ones leave a word for it. */
function givenPositionals(line: CommandLine): [string, Positional][] {
  const { name, command, words } = line;
  const expected = expectedPositionals(command, words);
  const count = words.positionals.length;
  let spare = count - expected.filter(([, { required }]) => required !== false).length;
  const given = expected.filter(([, { required }]) => required !== false || spare-- > 0);
  const missing = given[count]?.[1].value;
  if (missing) {
    throw usageErrorIn(
      line,
      `${name} needs ${missing.name}${Array.isArray(missing.complete) ? `, ${missing.expected}` : ""}.`,
    );
  }
  if (count === given.length || given.at(-1)?.[1].many) return given;

  // The extra words are not repeated: they may be part of a password.
  const takes = expected.map(([, { value }]) => value.name).join(" and ");
  const replaced = expected.length < positionalsOf(command).length ? "With these flags, " : "";
  const quoting =
    takes &&
    `Put quotes around anything with spaces${/TARGET|SELECTOR/.test(takes) ? `, as in 'button "Save"'` : ""}.`;
  throw usageError(
    `Too many arguments. ${replaced}${name} takes ${takes ? `only ${takes}` : "none"}.`,
    [forgottenFlag(line), quoting, `See: desktop ${name} --help`].filter(Boolean).join(" "),
  );
}

/** An extra word is often the value of a flag that was left out. */
function forgottenFlag({ command, words }: CommandLine): string | undefined {
  const isMissed = ([name, { required }]: [string, Arg]): boolean =>
    !hasFlag(words, name) && (required || (name === "app" && !hasFlag(words, "snap")));
  const [name, flag] = flagsOf(command).find(isMissed) ?? [];
  return flag && `${flag.value?.name} goes after --${name}.`;
}

/** The typed value of each string that citty parsed. citty keeps one word per name, so lists come from the words. */
function parseValues(line: CommandLine, strings: Record<string, unknown>, lastPositional: number): object {
  const { flags, positionals } = line.words;
  const values: Record<string, unknown> = {};
  for (const [name, { type, value: kind, many }] of Object.entries(line.command.args ?? {})) {
    const isGiven = Object.hasOwn(strings, name);
    if (many) values[name] = [];
    if (!kind || !isGiven) continue;
    const parse = (word: unknown): unknown =>
      parseValue(line, type === "string" ? `--${name}` : kind.name, kind, String(word));
    if (!many) values[name] = parse(strings[name]);
    else if (type === "positional") values[name] = positionals.slice(lastPositional).map(parse);
    else values[name] = flags.filter(({ known }) => known?.name === name).map(({ value }) => parse(value));
  }
  return values;
}

function parseValue(line: CommandLine, subject: string, kind: Value, word: string): unknown {
  const parsed = kind.parse(word);
  if (parsed !== undefined) return parsed;
  if (!word.trim()) throw usageErrorIn(line, `${subject} is empty.`, "Is a shell variable unset?");
  // Only one typo is forgiven: two would turn maximize into minimize.
  const meant = Array.isArray(kind.complete) ? closest(word, kind.complete, 1) : undefined;
  const given = takesText(line.command) ? "" : `, not ${quoteWord(word)}`;
  throw usageErrorIn(line, `${subject} must be ${kind.expected}${given}.`, meant && `Did you mean ${meant}?`);
}

export function unknownCommand(program: Program, name: string, topics: string[] = []): Error {
  const seeHelp = "See: desktop --help";
  if (looksLikeFlag(name)) return usageError("A command comes first, before any flag.", seeHelp);
  const meant = program.synonyms.get(name) ?? closest(name, [...Object.keys(program.subCommands), ...topics]);
  const kind = topics.length > 0 ? "command or topic" : "command";
  return usageError(`There is no ${kind} ${quoteWord(name)}.`, meant ? `Did you mean ${meant}?` : seeHelp);
}

function quoteWord(word: string): string {
  const short = word.length > 60 ? `${word.slice(0, 60)}…` : word;
  return /^-[\w-]+$/.test(short) ? short : JSON.stringify(short);
}
