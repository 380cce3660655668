import { commandNames, loadCommand, loadGroups } from "../../commands/table.ts";
import { coloursFor } from "../../terminal/paint.ts";
import { columnsOf, print, printJson, STDOUT } from "../../terminal/streams.ts";
import { pad, wrap } from "../../terminal/text.ts";
import type { Command } from "../command.ts";
import { unknownCommand } from "../input.ts";
import {
  type Block,
  commandSections,
  detailsOf,
  type Section,
  SUMMARY,
  type Term,
  topicsOf,
  usageOf,
} from "./page.ts";
import { FIRST_STEPS, TOPICS } from "./topics.ts";

const WIDEST = 100;
/** With less room than this beside a term, its meaning goes under it. */
const NARROWEST_MEANING = 28;

const { bold, cyan, dim, isColorSupported } = coloursFor(STDOUT);
const width = Math.min(columnsOf(STDOUT), WIDEST);

export async function printHelp(subject: string | undefined, json: boolean): Promise<void> {
  const help = (subject === undefined ? await overview() : await helpOn(subject))
    .map((lines) => lines.join("\n"))
    .join("\n\n");
  if (json) printJson({ help: Bun.stripANSI(help) });
  else print(help);
}

/** Each of these gives runs of lines, which a blank line separates. */
async function overview(): Promise<string[][]> {
  const groups = (await loadGroups()).map(({ title, commands }) => ({
    title,
    terms: commands.map(([name, { summary }]): Term => [name, summary]),
  }));
  const termWidth = Math.max(...commandNames().map((name) => name.length));
  return [
    prose(`${SUMMARY}.`),
    usage("desktop COMMAND [ARGUMENTS] [FLAGS]"),
    ...groups.map(({ title, terms }) => [bold(title), ...termLines(terms, termWidth)]),
    ...sectionLines({ title: "First steps", blocks: [{ examples: FIRST_STEPS }] }),
    prose(
      `See \`desktop COMMAND --help\`, or \`desktop help TOPIC\` for: ${Object.keys(TOPICS).join(", ")}.`,
    ),
  ];
}

async function helpOn(subject: string): Promise<string[][]> {
  const command = await loadCommand(subject);
  if (command) return commandHelp(subject, command);
  const topic = Object.entries(TOPICS).find(([name]) => name === subject)?.[1];
  if (!topic) throw unknownCommand(subject, [...commandNames(), ...Object.keys(TOPICS)], "command or topic");
  return sectionLines(topic);
}

function commandHelp(name: string, command: Command): string[][] {
  const more = topicsOf(command).map((topic) => `\`desktop help ${topic}\``);
  return [
    prose(`${command.summary}.`),
    usage(usageOf(name, command)),
    ...detailsOf(command).map((block) => blockLines(block, "")),
    ...commandSections(command).flatMap(sectionLines),
    ...(more.length > 0 ? [prose(`See also ${more.join(" and ")}.`)] : []),
  ];
}

function usage(line: string): string[] {
  return [bold("Usage"), ...wrap(line, width - 2).map((part) => `  ${part}`)];
}

function sectionLines({ title, blocks }: Section): string[][] {
  return blocks.map((block, index) => [...(index === 0 ? [bold(title)] : []), ...blockLines(block, "  ")]);
}

function blockLines(block: Block, indent: string): string[] {
  if ("paragraph" in block) return prose(block.paragraph, indent);
  if ("terms" in block) return termLines(block.terms);
  if ("code" in block) return block.code.map((line) => `    ${line}`);
  return block.examples.flatMap(({ says, line }) => [
    ...wrap(says, width - 4).map((part) => dim(`  # ${part}`)),
    `  ${line}`,
  ]);
}

/** Colour takes the place of the backticks, word by word so that a line break cannot cut it. */
function prose(text: string, indent = ""): string[] {
  const painted = text.replace(/`([^`]+)`/g, (marked, typed: string) =>
    isColorSupported ? typed.replace(/\S+/g, (word) => cyan(word)) : marked,
  );
  return wrap(painted, width - indent.length).map((line) => indent + line);
}

function termLines(
  terms: readonly Term[],
  termWidth = Math.max(...terms.map(([term]) => term.length)),
): string[] {
  const beside = " ".repeat(termWidth + 4);
  return terms.flatMap(([term, meaning]) => {
    if (width - beside.length < NARROWEST_MEANING) return [`  ${cyan(term)}`, ...prose(meaning, "      ")];
    const [first = "", ...rest] = prose(meaning, beside);
    return [`  ${pad(cyan(term), termWidth)}  ${first.trimStart()}`, ...rest];
  });
}
