import { VERSION } from "../../system/platform.ts";
import type { Command, Program, Term } from "../command.ts";
import { type Block, commandSections, loadGroups, type Manual, type Section, usageOf } from "./page.ts";

/** A page must have a date, and today's would make every copy drift. Change it with the version. */
const DATE = "2026-12-25";

/** The pages by file name. */
export async function manPages(program: Program, manual: Manual): Promise<string[][]> {
  const groups = await loadGroups(program, manual);
  const main = page("desktop", program.meta.description, "desktop COMMAND [ARGUMENTS] [FLAGS]", [
    ...section({ title: "Description", blocks: [manual.description] }),
    ".SH COMMANDS",
    "Each has a page of its own, such as \\fBdesktop\\-click\\fR(1).",
    ...groups.flatMap(({ title, commands }) => [
      `.SS ${title}`,
      ...commands.flatMap(([name, { meta }]) => term([name, meta.description])),
    ]),
    ...Object.values(manual.topics).flatMap(section),
    ...section({ title: "Examples", blocks: [{ examples: manual.firstSteps }] }),
  ]);
  const commands = groups.flatMap((group) => group.commands);
  return [
    ["desktop.1", main],
    ...commands.map(([name, command]) => [`desktop-${name}.1`, commandPage(name, command, manual)]),
  ];
}

function commandPage(name: string, command: Command, { topics, topicsFor }: Manual): string {
  const { meta, details = [], wraps } = command;
  const standard = [...(wraps ? [] : ["exit-codes"]), "environment", "files"].flatMap(
    (topic) => topics[topic] ?? [],
  );
  const more = topicsFor(command).length > 0 ? ", for selectors and the ways to say where to act" : "";
  return page(`desktop-${name}`, meta.description, usageOf(name, command), [
    ...section({ title: "Description", blocks: [`${meta.description}.`, ...details] }),
    ...[...commandSections(command), ...standard].flatMap(section),
    ".SH SEE ALSO",
    `\\fBdesktop\\fR(1)${more}.`,
  ]);
}

function page(name: string, summary: string, usage: string, body: string[]): string {
  const lines = [
    '.\\" Written by scripts/generate.',
    `.TH ${name.toUpperCase()} 1 ${DATE} "desktop ${VERSION}" "Desktop Manual"`,
    ".nh",
    ".ad l",
    ".SH NAME",
    ...prose(`${name} - ${summary.replace(/^./, (first) => first.toLowerCase())}`),
    ".SH SYNOPSIS",
    `\\fB${literal(usage)}\\fR`,
    ...body,
  ];
  return `${lines.join("\n")}\n`;
}

function section({ title, blocks }: Section): string[] {
  const [first, ...rest] = blocks.flatMap(blockLines);
  // A heading begins a paragraph by itself.
  return [`.SH ${title.toUpperCase()}`, ...(first === undefined || first === ".PP" ? [] : [first]), ...rest];
}

function blockLines(block: Block): string[] {
  if (typeof block === "string") return [".PP", ...prose(block)];
  if ("terms" in block) return Object.entries(block.terms).flatMap(term);
  if ("code" in block) return [".PP", ...display(block.code)];
  return Object.entries(block.examples).flatMap(([says, line]) => [
    ".PP",
    ...prose(`${says}:`),
    ...display([line]),
  ]);
}

function term([name, meaning]: Term): string[] {
  return [".TP", `\\fB${literal(name)}\\fR`, ...prose(meaning)];
}

function display(lines: readonly string[]): string[] {
  return [".RS 4", ".nf", ...lines.map((line) => asText(literal(line))), ".fi", ".RE"];
}

/** mandoc asks for source lines of at most 80 bytes. */
function prose(text: string): string[] {
  const marked = literal(text).replace(/`([^`]+)`/g, "\\fB$1\\fR");
  return (marked.match(/\S.{0,74}(?= |$)|\S+/g) ?? []).map(asText);
}

/** A line that starts with a dot would be a request. */
function asText(line: string): string {
  return line.startsWith(".") ? `\\&${line}` : line;
}

const GLYPHS: Record<string, string> = {
  "\\": "\\e",
  "-": "\\-",
  "'": "\\(aq",
  '"': "\\(dq",
  "~": "\\(ti",
  "^": "\\(ha",
};

/** Without these escapes roff prints curly quotes and dashes, which break a command that is copied. */
function literal(text: string): string {
  const unicode = (character: string): string =>
    `\\[u${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
  return text.replace(/[\\\-'"~^]|[^ -~]/gu, (character) => GLYPHS[character] ?? unicode(character));
}
