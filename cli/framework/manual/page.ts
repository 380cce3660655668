import type { Argument, Command, Example, Flag, Value } from "../command.ts";
import { flagsOf } from "../words.ts";

/** The manual in no format yet. In its text, `backticks` mark what is typed. */
export type Block =
  | { paragraph: string }
  | { terms: readonly Term[]; columns: readonly [string, string] }
  | { code: readonly string[] }
  | { examples: readonly Example[] };

export type Term = readonly [term: string, meaning: string];

export interface Section {
  title: string;
  blocks: readonly Block[];
}

export const SUMMARY = "Drive desktop apps from a shell, a script or an agent";

export function usageOf(name: string, command: Command): string {
  const args = Object.values(command.args ?? {}).map(argumentSpelling);
  const flags = Object.entries(command.flags ?? {});
  const required = flags.filter(([, flag]) => flag.required);
  const needed = required.map(
    ([long, { short, value }]) => `${short ? `-${short}` : `--${long}`} ${value?.name}`,
  );
  const others = flags.length > required.length ? ["[FLAGS]"] : [];
  return [
    "desktop",
    name,
    ...(command.wraps ? [...others, "--", ...args] : [...args, ...needed, ...others]),
  ].join(" ");
}

function argumentSpelling({ value, optional, many }: Argument): string {
  const word = many ? `${value.name}...` : value.name;
  return optional ? `[${word}]` : word;
}

/** Longer lists are left to Tab. */
const MOST_CHOICES = 8;

function withChoices(help: string, value?: Value): string {
  const choices = Array.isArray(value?.complete) ? value.complete : [];
  if (choices.length === 0 || choices.length > MOST_CHOICES) return help;
  const [, lead, remark = ""] = /^(.*?)( \(.*\))?$/.exec(help) ?? [];
  return `${lead}: ${choices.map((choice) => `\`${choice}\``).join(", ")}${remark}`;
}

export function argumentTerms(command: Command): Term[] {
  return Object.values(command.args ?? {}).map(({ value, help }) => [value.name, withChoices(help, value)]);
}

export function flagTerm([name, { short, value, help, many }]: [string, Flag]): Term {
  const spelling = `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value.name}` : ""}`;
  return [spelling, `${withChoices(help, value)}${many ? "; may be repeated" : ""}`];
}

export function detailsOf(command: Command): Block[] {
  return (command.details ?? []).map((paragraph) => ({ paragraph }));
}

/** What follows a command's usage and description. */
export function commandSections(command: Command): Section[] {
  const args = argumentTerms(command);
  const flags = Object.entries(flagsOf(command)).map(flagTerm);
  return [
    ...(args.length > 0
      ? [{ title: "Arguments", blocks: [{ terms: args, columns: ["Argument", "Meaning"] as const }] }]
      : []),
    { title: "Flags", blocks: [{ terms: flags, columns: ["Flag", "Meaning"] }] },
    { title: "Examples", blocks: [{ examples: command.examples }] },
  ];
}

/** The topics that a command's help leaves to `desktop help`. */
export function topicsOf({ args = {}, flags = {} }: Command): string[] {
  const kinds = [...Object.values(args), ...Object.values(flags)].map(({ value }) => value?.name);
  return [
    ...("snap" in flags ? ["where"] : []),
    ...(kinds.some((kind) => /^(TARGET|SELECTOR|FROM)$/.test(kind ?? "")) ? ["selectors"] : []),
  ];
}
