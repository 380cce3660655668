import { usageError } from "../terminal/exit.ts";
import { closest } from "../tree/closest.ts";
import type { Argument, Command, Value } from "./command.ts";
import { flagsOf, hasFlag, looksLikeFlag, type SortedWords } from "./words.ts";

type Values = Record<string, unknown>;

/** The values of a command's flags and arguments by name, or a usage error. */
export function parseInput(name: string, command: Command, words: SortedWords): Values {
  const seeHelp = `See: desktop ${name} --help`;
  const flags = parseFlags(name, command, words, seeHelp);
  const args = parseArguments(name, command, words, seeHelp);
  for (const [flag, { required, value, needs, excludes }] of Object.entries(command.flags ?? {})) {
    if (!hasFlag(words, flag)) {
      if (required) throw usageError(`${name} needs --${flag} ${value?.name}.`, seeHelp);
      continue;
    }
    if (needs && !hasFlag(words, needs)) throw usageError(`--${flag} needs --${needs}.`, seeHelp);
    const rival = excludes?.find((other) => hasFlag(words, other));
    if (rival) throw usageError(`Give --${flag} or --${rival}, not both.`, seeHelp);
  }
  return { ...flags, ...args };
}

function parseFlags(name: string, command: Command, words: SortedWords, seeHelp: string): Values {
  const values: Values = {};
  for (const [flag, { many }] of Object.entries(command.flags ?? {})) if (many) values[flag] = [];
  for (const { spelling, known, value } of words.flags) {
    if (!known)
      throw usageError(`${name} has no flag ${shown(spelling)}.`, insteadOf(spelling, command) ?? seeHelp);
    const kind = known.flag.value;
    if (!kind && value !== undefined) throw usageError(`${spelling} takes no value.`, seeHelp);
    if (kind && value === undefined) throw usageError(`${spelling} needs a value: ${kind.name}.`, seeHelp);
    const parsed = kind && value !== undefined ? parseValue(spelling, kind, value, seeHelp) : true;
    const earlier = values[known.name];
    if (Array.isArray(earlier)) earlier.push(parsed);
    else if (kind && earlier !== undefined) throw usageError(`${spelling} is given twice.`, seeHelp);
    else values[known.name] = parsed;
  }
  return values;
}

function insteadOf(spelling: string, command: Command): string | undefined {
  const bare = spelling.replace(/^-+/, "");
  const args = Object.entries(command.args ?? {});
  const argument = args.find(([name]) => name === bare)?.[1];
  if (argument) return `${argument.value.name} is an argument here: leave out ${spelling}.`;
  const flag = closest(bare, Object.keys(flagsOf(command)));
  if (flag) return `Did you mean --${flag}?`;
  return args.some(([, { value }]) => value.literal)
    ? "Put -- before text that starts with a dash."
    : undefined;
}

/** The arguments that no flag has taken the place of. */
export function expectedArguments(command: Command, words: SortedWords): [string, Argument][] {
  return Object.entries(command.args ?? {}).filter(
    ([, { replacedBy }]) => !replacedBy?.some((flag) => hasFlag(words, flag)),
  );
}

function parseArguments(name: string, command: Command, words: SortedWords, seeHelp: string): Values {
  const expected = expectedArguments(command, words);
  const left = [...words.positionals];
  let spare = left.length - expected.filter(([, { optional }]) => !optional).length;
  const values: Values = {};
  for (const [key, { many }] of Object.entries(command.args ?? {})) if (many) values[key] = [];
  for (const [key, { value: kind, optional, many }] of expected) {
    if (optional && spare-- <= 0) continue;
    if (left.length === 0) throw usageError(`${name} needs ${placeholder(kind)}.`, seeHelp);
    const taken = left
      .splice(0, many ? left.length : 1)
      .map((word) => parseValue(kind.name, kind, word, seeHelp));
    values[key] = many ? taken : taken[0];
  }
  if (left.length > 0) {
    // The extra words are not shown: they may be part of a password.
    const takes = expected.map(([, { value }]) => value.name).join(" and ");
    const replaced = expected.length < Object.keys(command.args ?? {}).length ? "With these flags, " : "";
    throw usageError(
      `Too many arguments. ${replaced}${name} takes ${takes ? `only ${takes}` : "none"}.`,
      [forgottenFlag(command, words), quotingAdvice(expected), seeHelp].filter(Boolean).join(" "),
    );
  }
  return values;
}

/** An extra word is often the value of a flag that was left out. */
function forgottenFlag(command: Command, words: SortedWords): string | undefined {
  const [name, flag] =
    Object.entries(command.flags ?? {}).find(
      ([name, { required }]) =>
        !hasFlag(words, name) && (required || (name === "app" && !hasFlag(words, "snap"))),
    ) ?? [];
  return flag && `${flag.value?.name} goes after --${name}.`;
}

function quotingAdvice(expected: [string, Argument][]): string | undefined {
  if (expected.length === 0) return undefined;
  const takesSelector = expected.some(([key]) => key === "target" || key === "selector");
  return `Put quotes around anything with spaces${takesSelector ? `, as in 'button "Save"'` : ""}.`;
}

function placeholder({ name, expected, complete }: Value): string {
  return Array.isArray(complete) && name === name.toUpperCase() ? `${name}, ${expected}` : name;
}

function parseValue(subject: string, kind: Value, word: string, seeHelp: string): unknown {
  const parsed = kind.parse(word);
  if (parsed !== undefined) return parsed;
  if (!word.trim()) throw usageError(`${subject} is empty.`, `Is a shell variable unset? ${seeHelp}`);
  // Two slips would turn maximize into minimize.
  const meant = Array.isArray(kind.complete) && closest(word, kind.complete, 1);
  throw usageError(
    `${subject} must be ${kind.expected}, not ${shown(word)}.`,
    meant ? `Did you mean ${meant}?` : seeHelp,
  );
}

// biome-ignore format: a table
const OTHER_TOOLS_WORDS = new Map([
  ["list", "apps"], ["ls", "apps"], ["snapshot", "observe"], ["inspect", "observe"], ["describe", "observe"],
  ["press", "key"], ["fill", "type"], ["focus", "window focus"], ["close", "window close"],
  ["move", "window move"], ["resize", "window resize"], ["status", "host status"],
]);

export function unknownCommand(name: string, names: string[], kind = "command"): Error {
  const seeHelp = "See: desktop --help";
  if (looksLikeFlag(name)) return usageError(`A command comes first, not ${shown(name)}.`, seeHelp);
  const meant = OTHER_TOOLS_WORDS.get(name) ?? closest(name, names);
  return usageError(`There is no ${kind} ${shown(name)}.`, meant ? `Did you mean ${meant}?` : seeHelp);
}

function shown(word: string): string {
  const short = word.length > 60 ? `${word.slice(0, 60)}…` : word;
  return /^-[\w-]+$/.test(short) ? short : JSON.stringify(short);
}
