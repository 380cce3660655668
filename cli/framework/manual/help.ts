import { coloursFor, columnsOf, printJsonOr, STDOUT, takesColour } from "../../terminal/streams.ts";
import { pad, wrap } from "../../terminal/text.ts";
import { loadCommand, type Program, type Term } from "../command.ts";
import { unknownCommand } from "../parse.ts";
import { type Block, commandSections, loadGroups, type Manual, type Section, usageOf } from "./page.ts";

const WIDEST = 100;
/** With less room than this beside a term, its meaning goes under it. */
const NARROWEST_MEANING = 28;

const { bold, cyan, dim } = coloursFor(STDOUT);
const width = Math.min(columnsOf(STDOUT), WIDEST);

/** Help on a command or a topic, or with no subject the list of commands. Returns the exit code. */
export async function printHelp(
  program: Program,
  subject: string | undefined,
  json: boolean,
): Promise<number> {
  const manual = await program.manual();
  const paragraphs = await (subject === undefined
    ? overview(program, manual)
    : helpOn(program, manual, subject));
  const help = paragraphs.map((lines) => lines.join("\n")).join("\n\n");
  printJsonOr(json, { help: Bun.stripANSI(help) }, help);
  return 0;
}

async function overview(program: Program, manual: Manual): Promise<string[][]> {
  const { firstSteps, topics } = manual;
  const termWidth = Math.max(...Object.keys(program.subCommands).map((name) => name.length));
  return [
    prose(`${program.meta.description}.`),
    usage("desktop COMMAND [ARGUMENTS] [FLAGS]"),
    ...(await loadGroups(program, manual)).map(({ title, commands }) => {
      const terms = commands.map(([name, { meta }]): Term => [name, meta.description]);
      return [bold(title), ...termLines(terms, termWidth)];
    }),
    ...sectionLines({ title: "First steps", blocks: [{ examples: firstSteps }] }),
    prose(
      `See \`desktop COMMAND --help\`, or \`desktop help TOPIC\` for: ${Object.keys(topics).join(", ")}.`,
    ),
  ];
}

async function helpOn(
  program: Program,
  { topics, topicsFor, localize }: Manual,
  subject: string,
): Promise<string[][]> {
  const topic = Object.hasOwn(topics, subject) && topics[subject];
  if (topic) return sectionLines(topic);
  const found = await loadCommand(program, subject);
  if (!found) throw unknownCommand(program, subject, Object.keys(topics));
  // Help on another platform's command says which platform that is.
  const command = localize(found).meta.description ? localize(found) : found;
  const more = topicsFor(command).map((name) => `\`desktop help ${name}\``);
  return [
    prose(`${command.meta.description}.`),
    usage(usageOf(subject, command)),
    ...(command.details ?? []).map((paragraph) => prose(paragraph)),
    ...commandSections(command).flatMap(sectionLines),
    ...(more.length > 0 ? [prose(`See also ${more.join(" and ")}.`)] : []),
  ];
}

function usage(line: string): string[] {
  return [bold("Usage"), ...wrap(line, width - 2).map((part) => `  ${part}`)];
}

function sectionLines({ title, blocks }: Section): string[][] {
  return blocks.map((block, index) => [...(index === 0 ? [bold(title)] : []), ...blockLines(block)]);
}

function blockLines(block: Block): string[] {
  if (typeof block === "string") return prose(block, "  ");
  if ("terms" in block) return termLines(Object.entries(block.terms));
  if ("code" in block) return block.code.map((line) => `    ${line}`);
  return Object.entries(block.examples).flatMap(([says, line]) => [
    ...wrap(says, width - 4).map((part) => dim(`  # ${part}`)),
    `  ${line}`,
  ]);
}

/** Colour takes the place of the backticks, word by word so that a line break cannot cut it. */
function prose(text: string, indent = ""): string[] {
  const painted = text.replace(/`([^`]+)`/g, (marked, typed: string) =>
    takesColour(STDOUT) ? typed.replace(/\S+/g, (word) => cyan(word)) : marked,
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
