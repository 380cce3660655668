import { loadCommand, loadGroups } from "../../commands/table.ts";
import type { Command, Value } from "../command.ts";
import { expectedArguments } from "../input.ts";
import { flagsOf, hasFlag, type SortedWords, sortWords } from "../words.ts";

export interface Candidate {
  word: string;
  meaning?: string;
}

export type Offer = Candidate[] | "files" | "programs";

/** What may follow `before`, the words after `desktop`. `flag` is the `--flag=` that the current word starts with. */
export async function offerFor(before: string[], current: string): Promise<{ offer: Offer; flag: string }> {
  const [name, ...rest] = before[0] === "--json" ? before.slice(1) : before;
  if (name === undefined) return { offer: await commands(current), flag: "" };
  const command = await loadCommand(name);
  if (!command) return { offer: [], flag: "" };
  const words = sortWords(command, rest);
  const last = words.flags.at(-1);
  if (last?.known?.flag.value && last.value === undefined && rest.at(-1) === last.spelling) {
    return { offer: await valuesOf(last.known.flag.value), flag: "" };
  }
  if (words.flagsEnded || !current.startsWith("-"))
    return { offer: await argumentsAfter(command, words), flag: "" };
  const [flag = "", long = ""] = /^--([^=]+)=/.exec(current) ?? [];
  return { offer: flag ? await valuesOf(flagsOf(command)[long]?.value) : unusedFlags(command, words), flag };
}

async function commands(current: string): Promise<Candidate[]> {
  if (current.startsWith("-")) return [{ word: "--help" }, { word: "--version" }];
  return (await loadGroups()).flatMap((group) =>
    group.commands.map(([word, { summary }]) => ({ word, meaning: summary })),
  );
}

function unusedFlags(command: Command, words: SortedWords): Candidate[] {
  return Object.entries(flagsOf(command))
    .filter(([name, { many }]) => many || !hasFlag(words, name))
    .map(([name, { help }]) => ({ word: `--${name}`, meaning: help }));
}

async function argumentsAfter(command: Command, words: SortedWords): Promise<Offer> {
  const position = words.positionals.length;
  if (command.wraps && position > 0) return "files";
  const args = expectedArguments(command, words).map(([, argument]) => argument);
  const last = args.at(-1);
  return valuesOf((args[position] ?? (last?.many ? last : undefined))?.value);
}

async function valuesOf(value: Value | undefined): Promise<Offer> {
  const { complete = [] } = value ?? {};
  if (complete === "file") return "files";
  if (complete === "program") return "programs";
  if (typeof complete === "string") return appNames(complete === "installed-app");
  return (typeof complete === "function" ? await complete() : complete).map((word) => ({ word }));
}

async function appNames(installedToo: boolean): Promise<Candidate[]> {
  const apps = installedToo
    ? await (await import("../../commands/shared/known-apps.ts")).knownApps(undefined, { start: false })
    : await runningApps();
  const idsByName = new Map(apps.filter((app) => !app.excluded).map((app) => [app.name, app.bundle_id]));
  return [...idsByName].map(([word, meaning]) => ({ word, meaning }));
}

async function runningApps(): Promise<{ name: string; bundle_id: string; excluded?: true }[]> {
  const reply = await (await import("../../client/call.ts")).call({ op: "apps" }, { start: false });
  return "apps" in reply ? reply.apps : [];
}
