import {
  type Arg,
  type Args,
  type Command,
  type Examples,
  flagsOf,
  type Program,
  positionalsOf,
  type Term,
} from "../command.ts";

/** Part of a page, before it is formatted. A string is a paragraph, in which `backticks` mark what is typed. */
export type Block =
  | string
  | { terms: Record<string, string>; columns: readonly [string, string] }
  | { code: readonly string[] }
  | { examples: Examples };

export interface Section {
  title: string;
  blocks: readonly Block[];
}

/** What the manual says beside the commands' own help. */
export interface Manual {
  description: string;
  firstSteps: Examples;
  /** By the name that `help` takes. */
  topics: Record<string, Section>;
  /** The names of the topics that a command's help refers to. */
  topicsFor(command: Command): string[];
  /** Flags that the reference explains once. */
  sharedFlags: Args;
  /** A command as this manual's readers see it. Its description is empty if it is not for them. */
  localize(command: Command): Command;
}

export interface Group {
  title: string;
  commands: [name: string, command: Command][];
}

export async function loadGroups(program: Program, { localize }: Manual): Promise<Group[]> {
  const groups: Group[] = [];
  for (const [title, loaders] of Object.entries(program.groups)) {
    const commands: Group["commands"] = [];
    for (const [name, load] of Object.entries(loaders)) commands.push([name, localize(await load())]);
    groups.push({ title, commands: commands.filter(([, { meta }]) => meta.description) });
  }
  return groups;
}

export function usageOf(name: string, command: Command): string {
  const args = positionalsOf(command).map(([, { value, required, many }]) => {
    const word = many ? `${value.name}...` : value.name;
    return required === false ? `[${word}]` : word;
  });
  const needed = flagsOf(command).flatMap(([long, { required, alias, value }]) =>
    required ? [`${alias ? `-${alias}` : `--${long}`} ${value?.name}`] : [],
  );
  const others = Object.keys(command.args ?? {}).length > args.length + needed.length ? ["[FLAGS]"] : [];
  const words = command.wraps ? [...needed, ...others, "--", ...args] : [...args, ...needed, ...others];
  return ["desktop", name, ...words].join(" ");
}

/** Longer lists are left to Tab. */
const MOST_CHOICES = 8;

export function termsOf(args: [string, Arg][]): Record<string, string> {
  return Object.fromEntries(args.map(termOf));
}

function termOf([name, { type, alias, value, description, many }]: [string, Arg]): Term {
  const choices =
    Array.isArray(value?.complete) && value.complete.length <= MOST_CHOICES ? value.complete : [];
  const listed = choices.length > 0 ? `: ${choices.map((choice) => `\`${choice}\``).join(", ")}` : "";
  // The choices go before a closing remark such as "(default: single)".
  const meaning = description.replace(/( \(.*\))?$/, (remark) => listed + remark);
  if (type === "positional") return [value.name, meaning];
  const spelling = `${alias ? `-${alias}, ` : ""}--${name}${value ? ` ${value.name}` : ""}`;
  return [spelling, many ? `${meaning}; may be repeated` : meaning];
}

/** What follows a command's usage and description. */
export function commandSections(command: Command): Section[] {
  const table = (noun: string, args: [string, Arg][]): Section[] =>
    args.length > 0
      ? [{ title: `${noun}s`, blocks: [{ terms: termsOf(args), columns: [noun, "Meaning"] }] }]
      : [];
  return [
    ...table("Argument", positionalsOf(command)),
    ...table("Flag", flagsOf(command)),
    { title: "Examples", blocks: [{ examples: command.examples }] },
  ];
}
